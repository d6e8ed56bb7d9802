package replay

import (
	"bytes"
	"slices"

	"loopllm/sidecar/internal/syntax"
)

// reachesOtherTests reports whether loading or running a test file can change what other files' tests do.
func (s *source) reachesOtherTests() bool {
	switch s.language {
	case syntax.Go:
		return s.goActsOnLoad() || s.assignsTo(s.goOutsiders())
	case syntax.Python:
		imported := map[string]bool{}
		for _, statement := range s.pythonImports() {
			for _, name := range statement.names {
				imported[name.binds()] = true
			}
		}
		return s.assignsTo(func(name string) bool { return imported[name] }) || s.anyWord(s.pythonPatches)
	case syntax.JavaScript:
		imported := s.javaScriptBindings()
		return s.anyWord(s.javaScriptPatches) || s.assignsTo(func(name string) bool {
			return imported[name] || oneOf(name, "global", "globalThis", "process", "require", "Math", "Date", "JSON")
		})
	}
	return false
}

func (s *source) anyWord(matches func(at int) bool) bool {
	for at := range s.tokens {
		if s.isWord(at) && matches(at) {
			return true
		}
	}
	return false
}

// assignsTo looks for statements such as a.b = c and a[b] = c.
func (s *source) assignsTo(isOutsider func(name string) bool) bool {
	return s.anyWord(func(at int) bool {
		if !s.startsLine(at) && !s.is(at-1, ";", "{") || s.is(s.around[at], "(", "[") || !isOutsider(s.text(at)) {
			return false
		}
		last := s.chainEnd(at)
		for s.is(last+1, "[", "(") {
			last = s.chainEnd(s.skip(last + 1))
		}
		return s.is(last+1, "=", "+=", "-=", "*=", "|=")
	})
}

func (s *source) pythonPatches(at int) bool {
	switch s.text(at) {
	case "pytest_plugins", "__dict__", "__import__", "import_module", "_exit", "exec", "load_tests", "MonkeyPatch":
		return true
	case "setattr", "delattr":
		return !s.isMember(at)
	case "modules", "meta_path", "path":
		return s.is(at-2, "sys")
	case "start", "__enter__":
		return s.is(at+1, "(") && bytes.Contains(s.content, []byte("patch"))
	}
	return false
}

func (s *source) javaScriptPatches(at int) bool {
	switch s.text(at) {
	case "only", "prototype", "defineProperty":
		return s.isMember(at)
	case "assign", "stub", "replace", "exit", "cache":
		return s.is(at-2, "Object", "sinon", "sandbox", "process", "require")
	case "before", "beforeEach", "after", "afterEach":
		// Outside any suite, Mocha runs a hook for every file.
		return s.around[at] < 0 && s.is(at+1, "(") && !containsAny(string(s.content), "vitest", "jest", "node:test")
	}
	return false
}

func (s *source) goActsOnLoad() bool {
	own := map[string]bool{}
	for _, d := range s.declarations {
		own[d.name] = true
	}
	return slices.ContainsFunc(s.goImports(), func(imported goImport) bool { return imported.alias == "_" && imported.path != "embed" }) ||
		slices.ContainsFunc(s.declarations, func(d declaration) bool {
			switch {
			case d.parent >= 0:
				return false
			case d.kind == "method":
				// A method on the product's own type changes which interfaces it meets.
				return !own[s.text(d.at-2)]
			case oneOf(d.name, "init", "TestMain", "len", "min", "max", "append", "copy", "panic", "true", "false", "nil"):
				return true
			}
			return oneOf(d.kind, "var", "value") && s.runsOwnCode(d, own)
		})
}

func (s *source) runsOwnCode(d declaration, own map[string]bool) bool {
	for at := d.at + 1; at < d.last; at++ {
		if s.is(at+1, "(") && (s.is(at, "}") || s.isWord(at) && (own[s.text(at)] || d.name == "_")) {
			return true
		}
	}
	return false
}

// goOutsiders picks the names that a file uses and never declares.
func (s *source) goOutsiders() func(name string) bool {
	local := map[string]bool{"_": true}
	for at := range s.tokens {
		if s.isWord(at) && !s.isMember(at) && (s.is(at+1, ":=", "*") || s.is(at-1, "var") || s.declaresWithOthers(at) ||
			!s.startsLine(at+1) && (s.isWord(at+1) || s.is(at+1, "[") && s.is(at+2, "]"))) {
			local[s.text(at)] = true
		}
	}
	return func(name string) bool { return !local[name] }
}

func (s *source) declaresWithOthers(at int) bool {
	for range 4 {
		if !s.is(at+1, ",") {
			break
		}
		at += 2
	}
	return s.is(at+1, ":=")
}
