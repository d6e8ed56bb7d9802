// Package changeset is a change as a reviewer sees it: files of a kind, and the lines that differ.
package changeset

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/syntax"
)

// Hunk is a run of lines that took the place of others.
type Hunk struct{ OldLine, Removed, Line, Added int }

// File is one changed file.
type File struct {
	syntax.Edit
	// Name is its path, or the old one if it was deleted.
	Name           string
	Kind           Kind
	Hunks          []Hunk
	Added, Removed int
	// Before and After have no lines on the side that does not exist, nor for a binary or opaque file.
	Before, After *Version
}

// Version is a file's text on one side of the change.
type Version struct {
	Language syntax.Language
	// Lines keep a carriage return, but not the line feed.
	Lines   []string
	changed []bool
	// Code and Comments leave out the tests that live inside a source file. Docstrings are comments.
	Code, Comments, InlineTests func() []syntax.Token
}

// NewFile joins an edit to its hunks.
func NewFile(edit syntax.Edit, hunks []Hunk) *File {
	f := &File{Edit: edit, Name: cmp.Or(edit.Path, edit.OldPath), Hunks: hunks}
	f.Before, f.After = newVersion(edit.OldPath, edit.Old), newVersion(edit.Path, edit.New)
	for _, hunk := range hunks {
		f.Added, f.Removed = f.Added+hunk.Added, f.Removed+hunk.Removed
		f.Before.mark(hunk.OldLine, hunk.Removed)
		f.After.mark(hunk.Line, hunk.Added)
	}
	f.Kind = kindOf(f)
	return f
}

func newVersion(path string, content []byte) *Version {
	v := &Version{Language: syntax.LanguageOf(path)}
	if bytes.IndexByte(content, 0) >= 0 {
		content = nil
	}
	if len(content) > 0 {
		v.Lines = strings.Split(strings.TrimSuffix(strings.TrimPrefix(string(content), "\uFEFF"), "\n"), "\n")
	}
	v.changed = make([]bool, len(v.Lines)+1)
	parts := sync.OnceValue(func() [3][]syntax.Token { return split(path, content) })
	part := func(i int) func() []syntax.Token { return func() []syntax.Token { return parts()[i] } }
	v.Code, v.Comments, v.InlineTests = part(0), part(1), part(2)
	return v
}

func split(path string, content []byte) [3][]syntax.Token {
	language := syntax.LanguageOf(path)
	var spans []syntax.Span
	if syntax.RoleOf(path) == syntax.Code {
		spans = syntax.InlineTests(language, content)
	}
	tokens := syntax.Tokens(cmp.Or(language, syntax.Shell), content) // most of the other languages comment with #
	code := tokens[:0]
	var comments, tests []syntax.Token
	for _, token := range tokens {
		for len(spans) > 0 && spans[0].End <= token.Offset {
			spans = spans[1:]
		}
		startsLine := len(code) == 0 || code[len(code)-1].Line < token.Line
		switch {
		case token.Kind == syntax.Comment, language == syntax.Python && startsLine && strings.HasPrefix(strings.TrimPrefix(token.Text, "r"), `"""`):
			comments = append(comments, token)
		case len(spans) > 0 && spans[0].Start <= token.Offset:
			tests = append(tests, token)
		default:
			code = append(code, token)
		}
	}
	return [3][]syntax.Token{code, comments, tests}
}

func (v *Version) mark(first, count int) {
	for line := first; line < min(first+count, len(v.changed)); line++ {
		v.changed[line] = true
	}
}

// Changed reports whether the other side lacks a line.
func (v *Version) Changed(line int) bool { return line < len(v.changed) && v.changed[line] }

// ChangedLines yields those lines with their numbers.
func (v *Version) ChangedLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range v.Lines {
			if v.changed[i+1] && !yield(i+1, line) {
				return
			}
		}
	}
}

// ChangedHolds reports whether a changed line holds any of the texts. It is far cheaper than the tokens.
func (v *Version) ChangedHolds(texts ...string) bool {
	for _, line := range v.ChangedLines() {
		if ContainsAny(line, texts...) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether text holds any of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// ChangesCode is false for an edit to comments or layout alone.
func (f *File) ChangesCode() bool {
	return len(f.Hunks) > 0 && !sameCode(f.Before.Code(), f.After.Code())
}

// sameCode overlooks what formatters add, drop and swap.
func sameCode(before, after []syntax.Token) bool {
	optional := func(token syntax.Token) bool { return token.Text == "," || token.Text == ";" }
	for {
		switch {
		case len(before) > 0 && optional(before[0]):
			before = before[1:]
		case len(after) > 0 && optional(after[0]):
			after = after[1:]
		case len(before) == 0 || len(after) == 0:
			return len(before) == len(after)
		case before[0].Text != after[0].Text && strings.Trim(before[0].Text, `"'`) != strings.Trim(after[0].Text, `"'`):
			return false
		default:
			before, after = before[1:], after[1:]
		}
	}
}

// AddsTests reports new test code or test data. Deleting a test, or commenting on one, is none.
func (f *File) AddsTests() bool {
	switch f.Kind {
	case Test:
		return f.Added > 0 && f.ChangesCode() && slices.ContainsFunc(f.After.Code(), f.After.Touches)
	case Fixture:
		return f.Added > 0 || f.OldPath == ""
	case Source:
		return slices.ContainsFunc(f.After.InlineTests(), f.After.Touches) || slices.ContainsFunc(f.After.Comments(), f.After.isNewDocTest)
	}
	return false
}

func (v *Version) isNewDocTest(comment syntax.Token) bool {
	return (v.Language == syntax.Python && strings.Contains(comment.Text, ">>> ") || v.Language == syntax.Rust && strings.Contains(comment.Text, " assert")) &&
		v.Touches(comment)
}

// Touches reports whether any line of a token is changed.
func (v *Version) Touches(token syntax.Token) bool {
	end := min(token.Line+strings.Count(token.Text, "\n")+1, len(v.changed))
	return slices.Contains(v.changed[min(token.Line, end):end], true)
}
