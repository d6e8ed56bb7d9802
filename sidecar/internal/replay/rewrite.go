package replay

import (
	"bytes"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// rewritten is the base's version of a file, following the code's renames and moves.
func (c *change) rewritten(f *file) []byte {
	if f.OldPath == "" || f.Opaque || f.role == syntax.Fixture || f.language() == "" {
		return f.Old
	}
	if f.rewritten == nil {
		s := f.old()
		if renamed := apply(f.Old, c.renamePatches(f)); !bytes.Equal(renamed, f.Old) {
			s = parse(f.OldPath, renamed)
		}
		f.rewritten = apply(s.content, append(c.fieldNamePatches(f, s), c.movePatches(f, s)...))
	}
	return f.rewritten
}

func (c *change) renamePatches(f *file) []patch {
	renames := c.renames()
	if len(renames) == 0 {
		return nil
	}
	s, now := f.old(), f.new()
	// Where the new test keeps the old name, that is another symbol's.
	kept, keptUses := map[string]bool{}, map[string]bool{}
	for at := range now.tokens {
		if name := now.text(at); renames[name] != "" || renames[name+"="] != "" {
			kept[name], keptUses[now.use(at, renames)] = true, true
		}
	}
	var patches []patch
	for at, token := range s.tokens {
		renamed := s.renamedAt(at, renames)
		if renamed != token.Text && (!kept[token.Text] || !keptUses[s.use(at, renames)]) {
			patches = append(patches, s.replace(at, at, renamed))
		}
	}
	for _, word := range s.exampleWords() {
		if renamed := renames[word.text]; renamed != "" {
			patches = append(patches, patch{word.start, word.end, renamed})
		}
	}
	return patches
}

func (c *change) movePatches(f *file, s *source) []patch {
	switch s.language {
	case syntax.Go:
		return c.goMovePatches(f, s)
	case syntax.Python:
		return c.pythonMovePatches(f, s)
	case syntax.JavaScript:
		return c.javaScriptMovePatches(f, s)
	case syntax.Rust:
		return c.rustMovePatches(f, s)
	}
	return nil
}

// use tells apart the roles that one name plays: a.x, b.x, x(), x=… and a plain x.
func (s *source) use(at int, renames map[string]string) string {
	switch {
	case s.isMember(at):
		return renamedIn(renames, s.text(at-2)) + "." + s.text(at)
	case s.is(at+1, "("), s.is(at+1, "=", ":") && s.is(at-1, "(", "{", ","):
		return s.text(at) + s.text(at+1)
	case s.is(at-1, "import"), s.is(s.around[at]-1, "import"):
		return "import " + s.text(at)
	}
	return s.text(at)
}

func (s *source) renamedAt(at int, renames map[string]string) string {
	text := s.text(at)
	switch {
	case s.namesSymbol(at):
		names := strings.Split(unquoted(text), ".")
		for i, name := range names {
			names[i] = renamedIn(renames, name)
		}
		return strings.Replace(text, unquoted(text), strings.Join(names, "."), 1)
	case !s.isWord(at), s.isMember(at) && s.is(at-2, "t", "assert", "require", "pytest", "it", "test", "describe", "to", "not", "be"):
		return text
	case s.is(at+1, "=") && s.is(s.around[at], "(") && renames[text+"="] != "":
		return renames[text+"="]
	case s.language == syntax.Go && s.is(at-1, "func") && strings.HasPrefix(text, "Example"):
		// go vet refuses an example that is named after nothing.
		names := strings.Split(strings.TrimPrefix(text, "Example"), "_")
		for i, name := range names {
			names[i] = renamedIn(renames, name)
		}
		return "Example" + strings.Join(names, "_")
	}
	return renamedIn(renames, text)
}

// namesSymbol reports whether a string is the target of a mock, and not a value.
func (s *source) namesSymbol(at int) bool {
	if !s.isString(at) {
		return false
	}
	callee, first := s.callee(at), s.around[at]+1
	if s.is(callee, "patch", "import_module", "setattr") && at == first {
		return true
	}
	return s.is(callee, "object", "setattr", "getattr", "hasattr", "spyOn", "spy", "stub", "method") && at == s.chainEnd(first)+2
}
