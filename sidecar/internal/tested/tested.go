// Package tested says which changed code has tests, and which of its edges are worth one.
// It is pure: it sees only the files that it is given.
package tested

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

// LogicLines lists the new lines of a source file that do something a test could see:
// not comments, layout, imports or plain declarations.
func LogicLines(f *changeset.File) (lines []int) {
	if f.Kind != changeset.Source || f.Added == 0 || !f.ChangesCode() {
		return nil
	}
	for _, token := range f.After.Code() {
		if !f.After.Changed(token.Line) || len(lines) > 0 && lines[len(lines)-1] == token.Line || !isLogic(token.Text) {
			continue
		}
		first, _, _ := strings.Cut(strings.TrimSpace(f.After.Lines[token.Line-1]), " ")
		if !slices.Contains([]string{"import", "from", "use", "using", "package", "#include", "type", "interface"}, first) {
			lines = append(lines, token.Line)
		}
	}
	return lines
}

func isLogic(token string) bool {
	switch token {
	case "(", "return", "if", "elif", "else", "for", "while", "match", "switch", "case", "except", "raise", "throw", "yield", "break", "continue", "=>",
		"and", "or", "not", "assert", "await", "del", "delete", "++", "--", "??",
		"+", "-", "*", "/", "%", "+=", "-=", "*=", "/=", "==", "!=", "===", "!==", "<=", ">=", "&&", "||":
		return true
	}
	return false
}

// Tests are those that a change adds to.
type Tests struct {
	// Files are in the change's order.
	Files  []*changeset.File
	byStem map[string]string
	// byWord holds each word and number on their new lines, and each part of a path that they name.
	byWord map[string]string
}

// Changed collects the tests that a change adds to.
func Changed(files []*changeset.File) Tests {
	tests := Tests{byStem: map[string]string{}, byWord: map[string]string{}}
	for _, f := range files {
		if !f.AddsTests() {
			continue
		}
		tests.Files = append(tests.Files, f)
		tokens := f.After.InlineTests()
		if f.Kind == changeset.Test {
			tokens, tests.byStem[placeOf(f.Path)] = f.After.Code(), f.Path
		}
		for _, token := range tokens {
			if token.Kind == syntax.String && strings.Contains(token.Text, "./") {
				tests.byWord[changeset.Stem(strings.Trim(token.Text, "\"'`"))] = f.Path
			} else if f.After.Changed(token.Line) && (token.Kind == syntax.Word || token.Kind == syntax.Number) {
				tests.byWord[token.Text] = f.Path
			}
		}
	}
	return tests
}

// placeOf is what a file and its test have in common. A Go test serves its whole package.
func placeOf(file string) string {
	stem, language := changeset.Stem(file), syntax.LanguageOf(file)
	if path.Ext(file) == ".vue" || path.Ext(file) == ".svelte" {
		language = syntax.JavaScript
	}
	if language == syntax.Go {
		return path.Dir(file) + "/"
	} else if slices.Contains([]string{"index", "init", "mod", "lib"}, stem) {
		stem = changeset.Stem(path.Dir(file))
	}
	return stem + " " + string(language)
}

// For returns a changed test that is named after the file, or names it or a function that changed in it.
func (t Tests) For(f *changeset.File) string {
	if f.AddsTests() {
		return f.Path
	}
	if test := t.byStem[placeOf(f.Path)]; test != "" {
		return test
	}
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	for _, name := range append(changedFunctions(f.After), stem, changeset.Stem(f.Path)) {
		if test := t.byWord[name]; test != "" {
			return test
		}
	}
	return ""
}

// changedFunctions names the last function and type that were declared before each changed line.
func changedFunctions(v *changeset.Version) (names []string) {
	code := v.Code()
	var pending []string
	for i, token := range code {
		switch token.Text {
		case "def", "func", "fn", "function", "fun", "class", "struct", "impl":
			pending = append(pending[max(0, len(pending)-1):], declared(code[i+1:]))
		}
		if v.Changed(token.Line) {
			names, pending = append(names, pending...), nil
		}
	}
	return names
}

// declared is the name after a keyword, past a Go method's receiver.
func declared(rest []syntax.Token) string {
	rest = rest[:min(len(rest), 12)]
	if len(rest) > 0 && rest[0].Text == "(" {
		rest = rest[slices.IndexFunc(rest, func(token syntax.Token) bool { return token.Text == ")" })+1:]
	}
	if len(rest) == 0 || rest[0].Kind != syntax.Word {
		return ""
	}
	return rest[0].Text
}

// Existing returns a function that finds, among a tree's files, a test that is named after a file.
func Existing(paths []string) func(file string) string {
	byPlace := map[string]string{}
	for _, each := range paths {
		if changeset.ContainsAny(each, "test", "Test", "spec") && syntax.RoleOf(each) == syntax.Test {
			byPlace[placeOf(each)] = each
		}
	}
	return func(file string) string { return byPlace[placeOf(file)] }
}
