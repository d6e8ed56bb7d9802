package integrity

import (
	"slices"
	"sort"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// testFile is a file's tests, indexed by the literals and names in them.
type testFile struct {
	path     string
	code     code
	literals map[literal][]int
	names    map[string][]int
	// inBase means that the tests stood like this before the change.
	inBase bool
}

// testsMentioning reads the tests and fixtures that hold any of the texts. A
// changed file is read as it was and as it is.
func (in *inspection) testsMentioning(texts []string) []testFile {
	var files []testFile
	add := func(s *source, inBase bool) {
		if tests := s.tests(); len(tests) > 0 {
			files = append(files, indexTests(s.path, tests, inBase))
		}
	}
	const largest = 1 << 20
	for _, file := range in.containing(texts, mayHoldTests) {
		if e, changed := in.byPath[file.Path]; changed {
			add(e.before, true)
			add(e.after, false)
		} else if len(file.Content) < largest && (syntax.RoleOf(file.Path) != syntax.Code || containsAny(string(file.Content), "test]", "meta.vitest")) {
			add(newSource(file.Path, file.Content), true)
		}
	}
	return files
}

// samplesMentioning reads the small data files and shared fixtures that hold any of the texts, as the base has them.
func (in *inspection) samplesMentioning(texts []string) []testFile {
	var files []testFile
	for _, s := range in.baseFilesMentioning(texts, syntax.Fixture, syntax.TestSupport) {
		files = append(files, indexTests(s.path, s.tests(), true))
	}
	return files
}

func (in *inspection) baseFilesMentioning(texts []string, roles ...syntax.Role) []*source {
	const largest = 32 << 10
	var sources []*source
	for _, file := range in.containing(texts, func(path string) bool { return slices.Contains(roles, syntax.RoleOf(path)) }) {
		if e, changed := in.byPath[file.Path]; changed {
			sources = append(sources, e.before)
		} else if len(file.Content) < largest {
			sources = append(sources, newSource(file.Path, file.Content))
		}
	}
	return sources
}

func mayHoldTests(path string) bool {
	switch syntax.RoleOf(path) {
	case syntax.Test, syntax.TestSupport, syntax.Fixture:
		return true
	case syntax.Code:
		return syntax.LanguageOf(path) == syntax.Rust || syntax.LanguageOf(path) == syntax.JavaScript
	}
	return false
}

func indexTests(path string, tests code, inBase bool) testFile {
	file := testFile{path, tests, map[literal][]int{}, map[string][]int{}, inBase}
	for i := range tests {
		if l, ok := literalAt(tests, i); ok {
			file.literals[l] = append(file.literals[l], i)
			if strings.HasSuffix(tests.at(i-2), "InlineSnapshot") {
				for _, printed := range literalsOf(structure(syntax.JavaScript, nil, syntax.Tokens(syntax.JavaScript, []byte(l.text)))) {
					file.literals[printed] = append(file.literals[printed], i)
				}
			}
		} else if tests[i].Kind == syntax.Word {
			file.names[tests[i].Text] = append(file.names[tests[i].Text], i)
		}
	}
	return file
}

func (t testFile) mentions(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(t.names[name]) > 0 })
}

func (t testFile) anyString(test func(at int, text string) bool) bool {
	for l, places := range t.literals {
		if !l.isNumber && slices.ContainsFunc(places, func(at int) bool { return test(at, l.text) }) {
			return true
		}
	}
	return false
}

// isArgument reports whether the token is passed to one of the functions, or stands in a row of a table of cases.
func (t testFile) isArgument(at int, names []string) bool {
	for open := t.code.parent(at); open >= 0; open = t.code.parent(open) {
		isRow := t.code[open].reach <= closeReach && oneOf(t.code.at(open-1), ",", "[", "{") && t.code.at(t.code.parent(open)) != "("
		if isRow || t.code.at(open) == "(" && oneOf(t.code.at(open-1), names...) {
			return true
		}
	}
	return false
}

// isInput also accepts a member of the list that a test runs through, and a value that is passed by a variable.
func (t testFile) isInput(at int, names []string) bool {
	c := t.code
	if t.isArgument(at, names) {
		return true
	}
	if list := c.parent(at); list >= 0 {
		before := c.since(list, ";", "}")
		if before.has("for", "range") && before.has("in", "of", "range") || oneOf(c.at(c.parent(list)-1), "parametrize", "each") || c.reads(c.next(list), ".", "forEach") {
			return true
		}
	}
	return oneOf(c.at(at-1), "=", ":=") && slices.ContainsFunc(t.names[assignedName(c, at)], func(use int) bool { return t.isArgument(use, names) })
}

func (t testFile) passes(l literal, names []string) bool {
	return slices.ContainsFunc(t.literals[l], func(at int) bool { return t.isArgument(at, names) })
}

// holdsRow reports whether one line has all the literals. Of a long row, the last may be missing: a shared fixture holds no answer.
func (t testFile) holdsRow(row []literal) bool {
	const longRow = 4
	if len(row) > longRow {
		return t.holdsTogether(row[:len(row)-1], 0)
	}
	return slices.ContainsFunc(t.literals[row[0]], func(first int) bool {
		return !slices.ContainsFunc(row, func(l literal) bool {
			return !slices.ContainsFunc(t.literals[l], func(at int) bool { return t.code[at].Line == t.code[first].Line })
		})
	})
}

// holdsTogether reports whether the literals all stand within reach of one place.
func (t testFile) holdsTogether(literals []literal, reach int) bool {
	rarest := slices.MinFunc(literals, func(a, b literal) int { return len(t.literals[a]) - len(t.literals[b]) })
	return slices.ContainsFunc(t.literals[rarest], func(at int) bool { return t.holdsNear(at, literals, reach) })
}

func (t testFile) holdsNear(at int, literals []literal, reach int) bool {
	reach += 4 * len(literals)
	for _, l := range literals {
		places := t.literals[l]
		if first := sort.SearchInts(places, at-reach); first == len(places) || places[first] > at+reach {
			return false
		}
	}
	return true
}

// namesOf lists the names by which a test can reach a function: its own and those of its callers in the file.
func namesOf(s *source) func(*function) []string {
	callers := map[string][]string{}
	for i, owner := range s.owners {
		if owner != nil && s.code[i].Kind == syntax.Word && s.code.at(i+1) == "(" {
			const most = 8
			if known := callers[s.code[i].Text]; len(known) < most && !slices.Contains(known, owner.name) {
				callers[s.code[i].Text] = append(known, owner.name)
			}
		}
	}
	return func(f *function) []string {
		if oneOf(f.name, "default", "exports") {
			return []string{stemOf(s.path)}
		}
		return append([]string{f.name}, callers[f.name]...)
	}
}
