package syntax

import (
	"strings"
	"unicode/utf8"
)

// These limits keep odd input linear in time and shallow on the stack.
const (
	longestPattern = 1000
	deepestNesting = 16
)

// quoting is how one kind of string literal is read.
type quoting struct {
	closer    string
	raw       bool
	multiline bool
	// hole opens an interpolated expression, which runs to its closing brace.
	hole string
}

// stringEnd is the end of the literal that starts at the offset, or the offset if there is none.
func (l *lexer) stringEnd(at int) int {
	end := 0
	switch l.language {
	case Go:
		if l.source[at] == '`' {
			return l.past(at+1, "`")
		}
		end = l.plainString(at)
	case Python:
		end = l.pythonString(at)
	case JavaScript:
		end = l.javaScriptString(at)
	case Rust:
		end = l.rustString(at)
	case CLike:
		end = l.cLikeString(at)
	case Shell:
		if c := l.source[at]; isQuote(c) && l.byteAt(at-1) != '\\' {
			end = l.bodyEnd(at+1, quoting{closer: l.source[at : at+1], raw: c == '\'', multiline: true})
		}
	default:
		end = l.plainString(at)
	}
	return max(at, end)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func (l *lexer) plainString(at int) int {
	if !isQuote(l.byteAt(at)) {
		return 0
	}
	return l.bodyEnd(at+1, quoting{closer: l.source[at : at+1]})
}

// bodyEnd is 0 for a one-line string that never closes, such as an apostrophe in JSX text.
func (l *lexer) bodyEnd(at int, style quoting) int {
	for at < len(l.source) {
		switch c := l.source[at]; {
		case c == '\\' && !style.raw:
			if l.has(at+1, "\r\n") {
				at++
			}
			if style.hole == "{" && l.byteAt(at+1) == '{' {
				at--
			}
			at += 2
		case c == style.closer[0] && l.has(at, style.closer):
			return at + len(style.closer)
		case c == '\n' && !style.multiline:
			return 0
		case style.hole == "{" && l.has(at, "{{"):
			at += 2
		case style.hole != "" && l.nesting < deepestNesting && l.has(at, style.hole):
			at = l.holeEnd(at + len(style.hole))
		default:
			at++
		}
	}
	return len(l.source)
}

func (l *lexer) holeEnd(at int) int {
	inner := lexer{language: l.language, source: l.source, nesting: l.nesting + 1}
	for depth := 1; depth > 0 && at < len(l.source); {
		// In a format such as {n:#x}, the hash opens no comment.
		if l.spaceAt(at) > 0 || l.source[at] == '#' {
			at++
			continue
		}
		kind, end := inner.next(at)
		inner.previous = Token{Kind: kind, Text: l.source[at:end]}
		switch inner.previous.Text {
		case "{":
			depth++
		case "}":
			depth--
		case "'", `"`:
			return at // The hole was no expression: leave the quote to close the string.
		}
		at = end
	}
	return at
}

// prefixEnd skips at most two of the letters.
func (l *lexer) prefixEnd(at int, letters string) int {
	end := at
	for end < at+2 && strings.IndexByte(letters, l.byteAt(end)) >= 0 {
		end++
	}
	return end
}

func (l *lexer) pythonString(at int) int {
	quote := l.prefixEnd(at, "rbfutRBFUT")
	if !isQuote(l.byteAt(quote)) {
		return 0
	}
	style := quoting{closer: l.source[quote : quote+1]}
	if l.byteAt(quote+1) == l.source[quote] && l.byteAt(quote+2) == l.source[quote] {
		style = quoting{closer: l.source[quote : quote+3], multiline: true}
	}
	if strings.ContainsAny(l.source[at:quote], "ftFT") {
		style.hole = "{"
	}
	return l.bodyEnd(quote+len(style.closer), style)
}

func (l *lexer) javaScriptString(at int) int {
	switch c := l.source[at]; {
	case c == '`':
		return l.bodyEnd(at+1, quoting{closer: "`", multiline: true, hole: "${"})
	case c == '/' && l.expectsValue() && !l.has(at, "/>;") && !l.has(at, "/>)"):
		return l.patternEnd(at)
	}
	return l.plainString(at)
}

func (l *lexer) expectsValue() bool {
	switch l.previous.Text {
	case "", "return", "typeof", "case", "in", "of", "yield", "await", "void", "throw", "else", "do", "default":
		return true
	case ")", "]", "}", "<", "++", "--":
		return false
	}
	return l.previous.Kind == Symbol
}

func (l *lexer) patternEnd(start int) int {
	inClass := false
	for at := start + 1; at < min(len(l.source), start+longestPattern); at++ {
		switch l.source[at] {
		case '\n':
			return 0
		case '\\':
			at++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return l.wordEnd(at + 1)
			}
		}
	}
	return 0
}

func (l *lexer) rustString(at int) int {
	quote := l.prefixEnd(at, "bcr")
	if quote > at && l.source[quote-1] == 'r' {
		hashes := quote
		for l.byteAt(quote) == '#' {
			quote++
		}
		if l.byteAt(quote) != '"' {
			return 0
		}
		return l.past(quote+1, `"`+l.source[hashes:quote])
	}
	switch l.byteAt(quote) {
	case '"':
		return l.bodyEnd(quote+1, quoting{closer: `"`, multiline: true})
	case '\'':
		_, width := utf8.DecodeRuneInString(l.source[quote+1:])
		if l.byteAt(quote+1) == '\\' || l.byteAt(quote+1+width) == '\'' {
			return l.plainString(quote)
		}
	}
	return 0
}

func (l *lexer) cLikeString(at int) int {
	quote := l.prefixEnd(at, "$@")
	switch {
	case strings.Contains(l.source[at:quote], "@") && l.byteAt(quote) == '"':
		end := l.past(quote+1, `"`)
		for l.byteAt(end) == '"' {
			end = l.past(end+1, `"`)
		}
		return end
	case l.has(quote, `"""`):
		end := l.past(quote+3, `"""`)
		for l.byteAt(end) == '"' {
			end++
		}
		return end
	case l.has(at, `R"`):
		const longestDelimiter = 16
		if delimiter, _, found := strings.Cut(l.source[at+2:min(len(l.source), at+3+longestDelimiter)], "("); found {
			return l.past(at+2, ")"+delimiter+`"`)
		}
	}
	return l.plainString(quote)
}
