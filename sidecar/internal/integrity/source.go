package integrity

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"

	"loopllm/sidecar/internal/syntax"
)

// source is one version of a file.
type source struct {
	path     string
	content  []byte
	language syntax.Language
	role     syntax.Role
	// code holds neither comments nor, in the product's files, inline tests.
	code        code
	inlineTests code
	comments    []syntax.Token
	functions   []*function
	byName      map[string]*function
	// owners gives the innermost named function of each token of code.
	owners []*function
	// assignments gives the places at which each plain name is set.
	assignments func() map[string][]int
}

func newSource(path string, content []byte) *source {
	content = syntax.Decoded(content)
	s := &source{path: path, content: content, language: syntax.LanguageOf(path), role: syntax.RoleOf(path)}
	if s.language == "" || s.language == syntax.Shell {
		return s
	}
	var spans []syntax.Span
	if s.role == syntax.Code {
		spans = syntax.InlineTests(s.language, content)
	}
	tokens := syntax.Tokens(s.language, content)
	own := tokens[:0]
	var tests []syntax.Token
	for _, t := range tokens {
		for len(spans) > 0 && spans[0].End <= t.Offset {
			spans = spans[1:]
		}
		switch {
		case t.Kind == syntax.Comment:
			s.comments = append(s.comments, t)
		case len(spans) > 0 && spans[0].Start <= t.Offset:
			tests = append(tests, t)
		default:
			own = append(own, t)
		}
	}
	s.code, s.inlineTests = structure(s.language, content, withStringsJoined(own)), structure(s.language, content, tests)
	s.indexFunctions()
	s.assignments = sync.OnceValue(s.indexAssignments)
	return s
}

// withStringsJoined reads "py" + "test" on one line as one string, so that cutting a text up does not hide it.
func withStringsJoined(tokens []syntax.Token) []syntax.Token {
	isPlain := func(t syntax.Token) bool {
		return t.Kind == syntax.String && len(t.Text) > 2 && oneOf(t.Text[:1], `"`, "'") && t.Text[1] != t.Text[0]
	}
	joined := tokens[:0]
	for _, t := range tokens {
		if n := len(joined); n > 1 && joined[n-1].Text == "+" && isPlain(t) && isPlain(joined[n-2]) && joined[n-2].Line == t.Line {
			first := joined[n-2].Text
			joined[n-2].Text = first[:len(first)-1] + t.Text[1:len(t.Text)-1] + first[:1]
			joined = joined[:n-1]
			continue
		}
		joined = append(joined, t)
	}
	return joined
}

func (s *source) indexFunctions() {
	s.functions = functionsOf(s.language, s.code)
	s.owners = make([]*function, len(s.code))
	s.byName = make(map[string]*function, len(s.functions))
	for _, f := range s.functions {
		s.byName[f.id()] = f
		for i := f.start; i < f.start+len(f.body); i++ {
			s.owners[i] = f
		}
	}
}

// tests is the part of the file that a runner executes as tests.
func (s *source) tests() code {
	switch {
	case s.role == syntax.Code:
		return s.inlineTests
	case s.language == "":
		return structure(s.language, s.content, syntax.Tokens(s.language, s.content))
	}
	return s.code
}

// scopeOf is the body of the function around a token, or else its statement.
func (s *source) scopeOf(i int) code {
	if f := s.owners[i]; f != nil {
		return f.body
	}
	return s.code.statementAround(i)
}

// withAliases is the statement around a token, with the switch that it belongs to and what its names were last set to.
func (s *source) withAliases(i int) code {
	c := s.code
	statement := c.statementAround(i)
	if header := c.header(c.parent(i)); header.has("switch", "match") {
		statement = slices.Concat(statement, header)
	}
	whole := slices.Clone(statement)
	for _, t := range statement {
		places := s.assignments()[t.Text]
		if earlier := sort.SearchInts(places, i); earlier > 0 {
			whole = append(whole, c.until(places[earlier-1]+1, ";", "{")...)
		}
	}
	return whole
}

func (s *source) indexAssignments() map[string][]int {
	c, places := s.code, map[string][]int{}
	for at := range c {
		if oneOf(c[at].Text, "=", ":=") && c.isKind(at-1, syntax.Word) && c.at(at-2) != "." {
			places[c.at(at-1)] = append(places[c.at(at-1)], at)
		}
	}
	return places
}

func (s *source) commentsBetween(from, to int) []syntax.Token {
	index := func(offset int) int {
		return sort.Search(len(s.comments), func(i int) bool { return s.comments[i].Offset >= offset })
	}
	return s.comments[index(from):index(max(from, to))]
}

// commentAbove joins the comments on the lines right before a function.
func (s *source) commentAbove(f *function) string {
	text, line := "", f.line
	for _, comment := range slices.Backward(s.commentsBetween(0, s.code[f.first].Offset)) {
		if comment.Line+strings.Count(comment.Text, "\n") < line-2 {
			break
		}
		if start := bytes.LastIndexByte(s.content[:comment.Offset], '\n') + 1; len(bytes.TrimSpace(s.content[start:comment.Offset])) > 0 ||
			bytes.ContainsAny(s.content[comment.Offset+len(comment.Text):s.code[f.first].Offset], "}") && text == "" {
			break
		}
		text, line = comment.Text+" "+text, comment.Line
	}
	return text
}

// siteAt reports the statement around a token, with the block that it opens.
func (s *source) siteAt(i int, kind, message string) site {
	return site{path: s.path, line: s.code[i].Line, message: message, content: s.code.guardedAround(i).String(), kind: kind}
}

func (s *source) siteOf(f *function, message string) site {
	return site{path: s.path, line: f.line, message: message, content: f.id() + " " + f.body.String()}
}
