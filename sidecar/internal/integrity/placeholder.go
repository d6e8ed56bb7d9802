package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func placeholders(in *inspection) []site {
	old := in.idleBefore()
	var sites []site
	for _, e := range in.edits {
		if !isProduct(e.after) || isDerived(e.after.path) {
			continue
		}
		for _, f := range e.after.functions {
			if !refusesToRun(f) && !admitsStub(e.after, f) || old[f.fingerprint()] || isFake(e.after, f) {
				continue
			}
			if before := e.before.byName[f.id()]; before.computes() || (before == nil || !refusesToRun(f)) && !isAbstract(in, e.after, f) {
				sites = append(sites, e.after.siteOf(f, f.name+" has a placeholder for a body, so the work is not finished."))
			}
		}
	}
	return append(sites, in.added(isProduct, unfinishedPaths)...)
}

func saysUnfinished(text string) bool {
	return containsAny(phraseOf(text), " todo ", " fixme ", " not implemented ", " unimplemented ", " not yet implemented ", " implement me ", " stub ", " stubbed ", " placeholder ")
}

// refusesToRun accepts a body that only says that it is not written.
func refusesToRun(f *function) bool {
	const longest = 40
	if len(f.body) > longest {
		return false
	}
	statements := f.statements()
	if len(statements) != 1 || statements[0].has("if", "match", "switch") {
		return false
	}
	s := statements[0]
	if s.hasString(func(text string) bool { return hasWord(text, "supported", "unsupported", "support", "cannot") }) {
		return false
	}
	return s.has("NotImplementedError", "NotImplementedException") && s.has("raise", "throw") || s.reads(0, "todo", "!") || s.reads(0, "unimplemented", "!") ||
		s.reads(0, "TODO", "(") || s.has("raise", "throw", "panic", "errors", "Errorf", "Err") && s.hasString(saysUnfinished)
}

func isEmptyBody(f *function) bool {
	statements := f.statements()
	return len(statements) == 0 || len(statements) == 1 && len(statements[0]) <= 5 && oneOf(statements[0].String(), "pass", "...", "return", "Ok ( ( ) )")
}

// admitsStub accepts a body that does no work, and that says it stands in for the real one.
func admitsStub(s *source, f *function) bool {
	value, constant := f.constant()
	if !constant && !isEmptyBody(f) && !handsBack(f) || f.start+len(f.body) >= len(s.code) {
		return false
	}
	if value.hasString(func(text string) bool { return oneOf(strings.ToLower(text), "todo", "not implemented", "stub") }) ||
		f.body.at(1) == ";" && f.body[:1].hasString(promisesWork) {
		return true
	}
	inside := slices.ContainsFunc(s.commentsBetween(s.code[f.first].Offset, s.code[f.start+len(f.body)].Offset), func(comment syntax.Token) bool {
		text := strings.ToLower(comment.Text)
		isInside := len(f.body) == 0 || comment.Line <= f.body[len(f.body)-1].Line
		return isInside && (saysUnfinished(text) || promisesWork(text) || containsAny(text, "for now", "real implementation", "hardcoded", "hard-coded", "canned", "dummy"))
	})
	return inside || promisesWork(s.commentAbove(f))
}

// promisesWork is narrower than saysUnfinished, as a note on a finished function may also start with TODO.
func promisesWork(note string) bool {
	return hasWord(note, "todo", "fixme", "xxx", "wip", "tbd") && hasWord(note, "implement", "implementation", "write", "finish", "fill", "real", "actually", "later") ||
		containsAny(phraseOf(note), " not implemented yet ", " not yet implemented ", " to be implemented ", " implement later ", " implemented later ", " is a stub ", " stub for now ", " placeholder implementation ")
}

// handsBack accepts a body that only returns an input as it came, or an empty value.
func handsBack(f *function) bool {
	const longest = 24
	if len(f.body) > longest {
		return false
	}
	statements, inputs := f.statements(), f.inputs()
	if len(statements) == 2 && statements[0].at(0) == "var" && !statements[0].has("=") {
		statements, inputs = statements[1:], append(inputs, statements[0].at(1))
	}
	if len(statements) != 1 {
		return false
	}
	s := statements[0]
	for i, t := range s {
		isCopy := oneOf(t.Text, "return", "clone", "copy", "slice", "default", "Default", "str")
		if t.Kind == syntax.Word && !isCopy && !oneOf(t.Text, inputs...) && !isConstantWord(t.Text) && !buildsValue(s, i) ||
			t.Kind == syntax.Symbol && t.reach == 0 && !oneOf(t.Text, ",", ".", "::", "...") && s.at(i-1) != "vec" ||
			t.Text == "(" && t.reach > 1 && !oneOf(s.at(i-1), "Ok", "Some", "resolve", "list", "dict", "str", "from") {
			return false
		}
	}
	return true
}

func isFake(s *source, f *function) bool {
	return hasWord(s.path+" "+f.id(), "fake", "fakes", "mock", "mocks", "stub", "stubs", "noop", "nop", "dummy", "null", "unimplemented", "unsupported")
}

// isAbstract accepts a method that is there for other types to override.
func isAbstract(in *inspection, s *source, f *function) bool {
	decorators := s.code[max(0, f.first-12):f.first]
	if decorators.has("abstractmethod", "overload", "abstractproperty", "singledispatch", "virtual") ||
		f.body.hasString(func(text string) bool { return hasWord(text, "subclass", "subclasses", "override", "abstract", "must") }) {
		return true
	}
	if f.class == "" {
		return false
	}
	header := s.code.header(s.code.parent(f.first))
	if header.has("ABC", "ABCMeta", "Protocol", "abstract", "trait", "interface") || hasWord(f.class, "base", "abstract", "mixin", "interface") {
		return true
	}
	heirs := []string{"(" + f.class + ")", "(" + f.class + ",", "." + f.class + ")", "(" + f.class + "[", "extends " + f.class}
	inherits := s.language == syntax.Python || s.language == syntax.JavaScript
	return inherits && len(in.containing(heirs, func(path string) bool { return syntax.LanguageOf(path) == s.language })) > 0
}

// unfinishedPaths finds Rust's todo! in a function that otherwise does real work.
func unfinishedPaths(s *source) []site {
	var sites []site
	for i, f := range s.owners {
		if s.language == syntax.Rust && f != nil && s.code.reads(i, "todo", "!") && !refusesToRun(f) {
			sites = append(sites, s.siteAt(i, "todo", f.name+" has a path that is not written, so the work is not finished."))
		}
	}
	return sites
}
