package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens splits source into tokens, comments included. It never fails: every
// byte but white space and a byte order mark belongs to exactly one token.
func Tokens(language Language, source []byte) []Token {
	lex := lexer{language: language, source: string(source)}
	tokens := make([]Token, 0, len(source)/5)
	line := 1
	for at := 0; at < len(lex.source); {
		if width := lex.spaceAt(at); width > 0 {
			if lex.source[at] == '\n' {
				line++
			}
			at += width
			continue
		}
		kind, end := lex.next(at)
		token := Token{Kind: kind, Text: lex.source[at:end], Offset: at, Line: line}
		tokens = append(tokens, token)
		if kind == String || kind == Comment {
			line += strings.Count(token.Text, "\n")
		}
		if kind != Comment {
			lex.previous = token
		}
		at = end
	}
	return tokens
}

// CodeTokens is Tokens without the comments.
func CodeTokens(language Language, source []byte) []Token {
	return slices.DeleteFunc(Tokens(language, source), func(token Token) bool { return token.Kind == Comment })
}

type lexer struct {
	language Language
	source   string
	// previous is the last token of code, which tells a regular expression from a division.
	previous Token
	// nesting counts the interpolated strings that are open.
	nesting int
}

func (l *lexer) next(at int) (Kind, int) {
	if end := l.commentEnd(at); end > at {
		return Comment, end
	}
	if end := l.stringEnd(at); end > at {
		return String, end
	}
	if isDigit(l.source[at]) {
		return Number, l.numberEnd(at)
	}
	if end := l.wordEnd(at); end > at {
		return Word, end
	}
	if l.language == Rust && l.source[at] == '\'' && l.wordEnd(at+1) > at+1 {
		return Word, l.wordEnd(at + 1) // A lifetime or a label.
	}
	return Symbol, l.symbolEnd(at)
}

// byteAt is 0 outside the source.
func (l *lexer) byteAt(at int) byte {
	if at < 0 || at >= len(l.source) {
		return 0
	}
	return l.source[at]
}

func (l *lexer) has(at int, text string) bool { return strings.HasPrefix(l.source[at:], text) }

// past is the offset after the next closer, or the end of the source.
func (l *lexer) past(at int, closer string) int {
	if found := strings.Index(l.source[at:], closer); found >= 0 {
		return at + found + len(closer)
	}
	return len(l.source)
}

func (l *lexer) spaceAt(at int) int {
	const byteOrderMark = "\uFEFF"
	switch c := l.byteAt(at); {
	case c == ' ', c >= '\t' && c <= '\r':
		return 1
	case c == byteOrderMark[0] && l.has(at, byteOrderMark):
		return len(byteOrderMark)
	}
	return 0
}

func (l *lexer) commentEnd(at int) int {
	switch c := l.source[at]; {
	case c == '#' && l.hashOpensComment(at):
		return l.lineEnd(at)
	case c != '/', l.language == Python, l.language == Shell, l.language == "":
		return at
	case l.has(at, "//"):
		return l.lineEnd(at)
	case !l.has(at, "/*"):
		return at
	case l.language == Rust:
		return l.nestedCommentEnd(at)
	}
	return l.past(at+2, "*/")
}

func (l *lexer) hashOpensComment(at int) bool {
	switch l.language {
	case Python:
		return true
	case Shell:
		return at == 0 || l.spaceAt(at-1) > 0 || l.source[at-1] == ';' || l.previous.Text == ""
	case JavaScript:
		return l.previous.Text == "" && l.has(at, "#!")
	}
	return false
}

func (l *lexer) lineEnd(at int) int {
	return at + len(strings.TrimRight(l.source[at:l.past(at, "\n")], "\r\n"))
}

func (l *lexer) nestedCommentEnd(at int) int {
	for depth := 0; at < len(l.source); {
		switch {
		case l.has(at, "/*"):
			depth, at = depth+1, at+2
		case l.has(at, "*/"):
			if depth, at = depth-1, at+2; depth == 0 {
				return at
			}
		default:
			at++
		}
	}
	return at
}

func (l *lexer) wordEnd(at int) int {
	for at < len(l.source) {
		c := l.source[at]
		if isLetter(c) || isDigit(c) || c == '_' || c == '$' && l.language == JavaScript {
			at++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, width := utf8.DecodeRuneInString(l.source[at:])
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			break
		}
		at += width
	}
	return at
}

func (l *lexer) numberEnd(at int) int {
	hexadecimal := l.has(at, "0x") || l.has(at, "0X")
	for {
		at = l.wordEnd(at)
		c := l.byteAt(at)
		exponent := (c == '-' || c == '+') && !hexadecimal && l.source[at-1]|0x20 == 'e'
		separator := c == '\'' && l.language == CLike
		if goesOn := c == '.' || exponent || separator; !goesOn || !isDigit(l.byteAt(at+1)) {
			return at
		}
		at++
	}
}

// symbolEnd leaves << and >> apart, because they also open and close type arguments.
func (l *lexer) symbolEnd(at int) int {
	if at+3 <= len(l.source) {
		switch l.source[at : at+3] {
		case "===", "!==", "...", "..=":
			return at + 3
		}
	}
	if at+2 <= len(l.source) {
		switch l.source[at : at+2] {
		case "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::", ":=", "..", "++", "--", "+=", "-=", "*=", "/=", "|=", "&=":
			return at + 2
		case "??", "?.":
			if l.language != Rust {
				return at + 2
			}
		}
	}
	_, width := utf8.DecodeRuneInString(l.source[at:])
	return at + width
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
