package integrity

import (
	"bytes"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// structure spells out the blocks and statement ends that a language leaves to
// layout, and pairs the brackets, so that one rule serves every language.
func structure(language syntax.Language, content []byte, tokens []syntax.Token) code {
	c := make(code, 0, len(tokens)+len(tokens)/3)
	if language == syntax.Python {
		c = appendIndented(c, content, tokens)
	} else {
		for i, t := range tokens {
			c = append(c, token{Token: t})
			if language != syntax.Rust && i+1 < len(tokens) && endsStatement(language, t, tokens[i+1]) {
				c = append(c, implied(";", tokens[i+1]))
			}
		}
	}
	pairBrackets(c)
	return c
}

func implied(text string, at syntax.Token) token {
	return token{Token: syntax.Token{Kind: syntax.Symbol, Text: text, Offset: at.Offset, Line: at.Line}}
}

func startsLine(previous, t syntax.Token) bool {
	return t.Line > previous.Line && t.Line > previous.Line+strings.Count(previous.Text, "\n")
}

func endsStatement(language syntax.Language, t, next syntax.Token) bool {
	if !startsLine(t, next) || t.Text == "else" || t.Kind == syntax.Symbol && !oneOf(t.Text, ")", "]", "}", "++", "--") {
		return false
	}
	return language == syntax.Go || next.Kind != syntax.Symbol && !oneOf(next.Text, "throws", "where", "extends", "implements")
}

func appendIndented(c code, content []byte, tokens []syntax.Token) code {
	var indents []int
	for len(tokens) > 0 {
		line := tokens[:logicalLineLength(tokens)]
		tokens = tokens[len(line):]
		indent := line[0].Offset - bytes.LastIndexByte(content[:line[0].Offset], '\n')
		for ; len(indents) > 0 && indent <= indents[len(indents)-1]; indents = indents[:len(indents)-1] {
			c = append(c, implied("}", line[0]))
		}
		colon := blockColon(line)
		for i, t := range line {
			if i == colon {
				t.Text, indents = "{", append(indents, indent)
			}
			if t.Text != `\` {
				c = append(c, token{Token: t})
			}
		}
		if colon != len(line)-1 {
			c = append(c, implied(";", line[len(line)-1]))
		}
	}
	for range indents {
		c = append(c, implied("}", syntax.Token{Offset: len(content), Line: c[len(c)-1].Line}))
	}
	return c
}

func depthChange(t syntax.Token) int {
	if t.Kind != syntax.Symbol {
		return 0
	}
	switch t.Text[0] {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

func logicalLineLength(tokens []syntax.Token) int {
	depth := 0
	for i, t := range tokens {
		if depth += depthChange(t); depth <= 0 && t.Text != `\` && i+1 < len(tokens) && startsLine(t, tokens[i+1]) {
			return i + 1
		}
	}
	return len(tokens)
}

func blockColon(line []syntax.Token) int {
	if !oneOf(line[0].Text, "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with", "async", "match", "case") {
		return -1
	}
	depth := 0
	for i, t := range line {
		if depth += depthChange(t); depth == 0 && t.Text == ":" {
			return i
		}
	}
	return -1
}

func pairBrackets(c code) {
	var open []int
	for i := range c {
		change := depthChange(c[i].Token)
		if change < 0 && len(open) > 0 {
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			c[opener].reach, c[i].reach = int32(i-opener), int32(opener-i)
		}
		if len(open) > 0 {
			c[i].up = int32(i - open[len(open)-1])
		}
		if change > 0 {
			open = append(open, i)
		}
	}
}
