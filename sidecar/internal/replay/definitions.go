package replay

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// definition is a test as it is written in a file.
type definition struct {
	in *source
	span
	name string
	// parents are the classes, modules or suites around it, outermost first.
	parents []string
	// guards counts what may keep it from running, in it or around it.
	guards int
	// file and body are set by the inventory.
	file *file
	body func() *body
}

func (d *definition) id() string { return strings.Join(append(slices.Clone(d.parents), d.name), " > ") }

func (s *source) definitions() []*definition {
	if s.language == syntax.JavaScript {
		return s.javaScriptDefinitions(span{0, len(s.tokens) - 1}, nil, 0)
	}
	var found []*definition
	fileGuards := s.fileGuards()
	for _, d := range s.declarations {
		if !s.isTest(d) {
			continue
		}
		test := &definition{in: s, span: d.span, name: d.name, guards: fileGuards + s.guardsIn(d.span)}
		for index := d.parent; index >= 0; index = s.declarations[index].parent {
			parent := s.declarations[index]
			test.parents = slices.Insert(test.parents, 0, parent.name)
			test.guards += s.guardsIn(span{parent.first, parent.at})
			if s.language == syntax.Python && !strings.HasPrefix(parent.name, "Test") && !s.is(parent.at+1, "(") {
				test.guards++
			}
		}
		found = append(found, test)
	}
	return found
}

func (s *source) isTest(d declaration) bool {
	if !d.isFunction() {
		return false
	}
	switch s.language {
	case syntax.Go:
		return startsWithAny(d.name, "Test", "Example", "Fuzz") && d.name != "TestMain"
	case syntax.Python:
		return strings.HasPrefix(d.name, "test")
	case syntax.Rust:
		return containsAny(s.joined(d.first, d.at-1), "test]", "test(", "test_case(")
	}
	return containsAny(s.joined(d.first, d.at-1), "Test", "Fact", "Theory") || startsWithAny(d.name, "test", "TEST")
}

func (s *source) fileGuards() int {
	guards := 0
	if s.language == syntax.Go && (isIgnoredFolder(path.Dir(s.path)) || bytes.Contains(s.content, []byte("//go:build"))) {
		guards++
	}
	for _, d := range s.declarations {
		if d.name == "pytestmark" {
			guards += s.guardsIn(d.span)
		}
	}
	return guards
}

func (s *source) guardsIn(within span) int {
	guards := 0
	for at := within.first; at <= within.last; at++ {
		if s.is(at, "cfg") && s.is(at-1, "[") && !s.is(at+2, "test") ||
			s.is(at-1, ".", "@", "[") && s.is(at, "Skip", "Skipf", "SkipNow", "skip", "skipif", "skipIf", "skipUnless", "skipTest",
				"xfail", "expectedFailure", "todo", "failing", "fails", "runIf", "ignore", "Ignore", "Disabled") ||
			s.is(at, "skip", "todo") && s.is(at+1, ":") && s.language == syntax.JavaScript ||
			s.is(at, "xit", "xtest", "xdescribe") {
			guards++
		}
	}
	return guards
}

func (s *source) javaScriptDefinitions(within span, parents []string, guards int) []*definition {
	var found []*definition
	for at := within.first; at <= within.last; at++ {
		isSuite := s.is(at, "describe", "xdescribe", "context", "suite")
		if !isSuite && !s.is(at, "it", "test", "xit", "xtest", "specify") || s.isMember(at) && !s.is(at-2, "t") {
			continue
		}
		open := s.chainEnd(at) + 1
		if s.is(open-1, "each", "for", "skipIf", "runIf") {
			open = s.skip(open) + 1
		}
		arguments := s.items(open)
		if !s.is(open, "(") || len(arguments) < 2 {
			continue
		}
		// A title that is computed matches any name.
		title, last := "%s", s.skip(open)
		if first := arguments[0]; s.isString(first.first) {
			if title = unquoted(s.text(first.first)); first.last > first.first {
				title += "%s"
			}
		}
		if !isSuite {
			found = append(found, &definition{in: s, span: span{at, last}, name: title, parents: parents, guards: guards + s.guardsIn(span{at, last})})
		}
		head := span{at, arguments[len(arguments)-1].first}
		found = append(found, s.javaScriptDefinitions(span{open + 1, last}, append(slices.Clone(parents), title), guards+s.guardsIn(head))...)
		at = last
	}
	return found
}
