package replay

import (
	"bytes"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// source is one version of a file, as tokens without comments. Its methods take
// token indexes, and an index out of range is an empty token.
type source struct {
	path     string
	content  []byte
	language syntax.Language
	tokens   []syntax.Token
	// partner is the matching bracket of a bracket; around is the open bracket that encloses a token.
	partner, around []int
	declarations    []declaration
}

// span is a range of token indexes, both ends included.
type span struct{ first, last int }

func parse(file string, content []byte) *source {
	s := &source{path: file, content: content, language: syntax.LanguageOf(file)}
	if s.language == "" {
		return s
	}
	s.tokens = syntax.CodeTokens(s.language, content)
	s.partner, s.around = make([]int, len(s.tokens)), make([]int, len(s.tokens))
	open := -1
	for at, token := range s.tokens {
		s.partner[at], s.around[at] = at, open
		switch token.Text {
		case "(", "[", "{":
			s.partner[at], open = len(s.tokens)-1, at
		case ")", "]", "}":
			if open >= 0 {
				s.partner[at], s.partner[open] = open, at
				open = s.around[open]
				s.around[at] = open
			}
		}
	}
	s.declarations = s.findDeclarations()
	return s
}

func (s *source) has(at int) bool { return at >= 0 && at < len(s.tokens) }

func (s *source) text(at int) string {
	if !s.has(at) {
		return ""
	}
	return s.tokens[at].Text
}

func (s *source) is(at int, choices ...string) bool { return slices.Contains(choices, s.text(at)) }

func (s *source) isWord(at int) bool { return s.has(at) && s.tokens[at].Kind == syntax.Word }

func (s *source) isString(at int) bool { return s.has(at) && s.tokens[at].Kind == syntax.String }

// isMember reports whether a word is reached through another name.
func (s *source) isMember(at int) bool { return s.is(at-1, ".", "::") }

func (s *source) start(at int) int { return s.tokens[at].Offset }

func (s *source) end(at int) int { return s.tokens[at].Offset + len(s.tokens[at].Text) }

func (s *source) slice(first, last int) string { return string(s.content[s.start(first):s.end(last)]) }

// joined is the tokens' text with the layout left out.
func (s *source) joined(first, last int) string {
	var text strings.Builder
	for at := first; at <= last; at++ {
		text.WriteString(s.text(at))
	}
	return text.String()
}

// skip is the bracket that closes the one at an index, or the index itself.
func (s *source) skip(at int) int {
	if !s.has(at) {
		return at
	}
	return max(at, s.partner[at])
}

func (s *source) startsLine(at int) bool {
	return at == 0 || s.has(at) && bytes.IndexByte(s.content[s.end(at-1):s.start(at)], '\n') >= 0
}

func (s *source) indent(at int) string {
	return string(s.content[bytes.LastIndexByte(s.content[:s.start(at)], '\n')+1 : s.start(at)])
}

// statementEnd is the last token before a semicolon, a line break or the enclosing bracket's end.
func (s *source) statementEnd(at int) int {
	for {
		at = s.skip(at)
		continues := s.is(at, "=", "=>", ".", "\\") || s.is(at+1, ".", "{")
		if !s.has(at+1) || s.is(at+1, ";", ")", "]", "}") || s.startsLine(at+1) && !continues {
			return at
		}
		at++
	}
}

// chainEnd is the last word of a.b.c or a::b::c.
func (s *source) chainEnd(at int) int {
	for s.isWord(at+2) && s.isMember(at+2) {
		at += 2
	}
	return at
}

// callee is the name called by the parentheses that directly hold a token, as an index.
func (s *source) callee(at int) int {
	open := s.around[at]
	switch {
	case !s.is(open, "("):
		return -1
	case s.is(open-1, "!"):
		return open - 2
	}
	return open - 1
}

// items splits what a bracket holds at its commas.
func (s *source) items(open int) []span {
	var items []span
	first := open + 1
	for at := first; at <= s.skip(open); at = s.skip(at) + 1 {
		if s.is(at, ",") || at == s.skip(open) {
			if at > first {
				items = append(items, span{first, at - 1})
			}
			first = at + 1
		}
	}
	return items
}

// unquoted is a string literal without its prefix and quotes.
func unquoted(literal string) string {
	if quote := strings.IndexAny(literal, "\"'`"); quote >= 0 && literal[0] != '/' {
		return strings.Trim(strings.TrimRight(literal[quote:], "#"), literal[quote:quote+1])
	}
	return literal
}

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
