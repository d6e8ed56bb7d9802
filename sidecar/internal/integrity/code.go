package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// token knows its place among brackets by distance, so that any slice of code reads alike.
type token struct {
	syntax.Token
	// reach is the distance to the partner of a bracket, negative for a closer.
	reach int32
	// up is the distance back to the bracket that encloses the token; 0 at the top level.
	up int32
}

// code is a run of tokens in which every language has braces and semicolons.
type code []token

// longestStatement bounds the search for a statement's ends, which keeps the rules linear.
const longestStatement = 400

// at is "" outside the code.
func (c code) at(i int) string {
	if i < 0 || i >= len(c) {
		return ""
	}
	return c[i].Text
}

func (c code) isKind(i int, kind syntax.Kind) bool { return i >= 0 && i < len(c) && c[i].Kind == kind }

// reads reports whether the texts stand in order from i on.
func (c code) reads(i int, texts ...string) bool {
	for n, text := range texts {
		if c.at(i+n) != text {
			return false
		}
	}
	return true
}

func (c code) has(texts ...string) bool {
	for i := range c {
		if oneOf(c[i].Text, texts...) {
			return true
		}
	}
	return false
}

// next is the index after the token at i, or after the brackets that it opens.
func (c code) next(i int) int {
	if i >= len(c) {
		return len(c)
	}
	return min(len(c), i+max(0, int(c[i].reach))+1)
}

// inside is what the bracket at i encloses.
func (c code) inside(i int) code {
	if i < 0 || i >= len(c) || c[i].reach <= 0 {
		return nil
	}
	return c[i+1 : min(len(c), i+int(c[i].reach))]
}

// parent is the bracket that encloses the token at i, or -1.
func (c code) parent(i int) int {
	if i < 0 || i >= len(c) || c[i].up == 0 {
		return -1
	}
	return max(-1, i-int(c[i].up))
}

// find is the first of the texts outside brackets from i on. It stops at the end of the enclosing brackets.
func (c code) find(i int, texts ...string) int {
	for steps := 0; i < len(c) && c[i].reach >= 0 && !oneOf(c[i].Text, texts...) && steps < longestStatement; steps++ {
		i = c.next(i)
	}
	return min(i, len(c))
}

// until is the code from i up to where find stops.
func (c code) until(i int, texts ...string) code { return c[min(i, len(c)):c.find(i, texts...)] }

// since is the code before i, back to one of the texts or to the enclosing bracket.
func (c code) since(i int, texts ...string) code {
	from := i
	for steps := 0; from > 0 && c[from-1].reach <= 0 && !oneOf(c[from-1].Text, texts...) && steps < longestStatement; steps++ {
		from = max(0, from-1+int(c[from-1].reach))
	}
	return c[from:i]
}

// split cuts at the separators outside brackets and drops empty parts.
func (c code) split(separators ...string) []code {
	var parts []code
	from := 0
	for i := 0; i < len(c); i = c.next(i) {
		if oneOf(c[i].Text, separators...) {
			if i > from {
				parts = append(parts, c[from:i])
			}
			from = i + 1
		}
	}
	if from < len(c) {
		parts = append(parts, c[from:])
	}
	return parts
}

// bare strips enclosing parentheses.
func (c code) bare() code {
	for c.at(0) == "(" && int(c[0].reach) == len(c)-1 && len(c) > 1 {
		c = c.inside(0)
	}
	return c
}

func (c code) statementBounds(i int) (from, to int) {
	ends := func(at int) bool { return oneOf(c[at].Text, ";", "{", "}") }
	for from = i; from > 0 && i-from < longestStatement && !ends(from-1); {
		from--
	}
	for to = i; to < len(c) && to-i < longestStatement && !ends(to); {
		to++
	}
	return from, to
}

func (c code) statementAround(i int) code {
	from, to := c.statementBounds(i)
	return c[from:to]
}

func (c code) guardedAround(i int) code {
	from, to := c.statementBounds(i)
	if c.at(to) == "{" {
		to = c.next(to)
	}
	return c[from:to]
}

// header is the statement that opens the block at i.
func (c code) header(i int) code {
	if i < 0 {
		return nil
	}
	return c.since(i, ";", "}")
}

// hasString reports whether the value of any string satisfies the test.
func (c code) hasString(test func(value string) bool) bool {
	return slices.ContainsFunc(c, func(t token) bool { return t.Kind == syntax.String && test(unquote(t.Text)) })
}

// String leaves out what formatters change: spacing, quotes, commas and semicolons.
func (c code) String() string {
	var text strings.Builder
	for i, t := range c {
		if t.Text == ";" || t.Text == "," && c.isKind(i+1, syntax.Symbol) && c[i+1].reach < 0 {
			continue
		}
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		if t.Kind == syntax.String {
			text.WriteString(`"` + unquote(t.Text) + `"`)
		} else {
			text.WriteString(t.Text)
		}
	}
	return text.String()
}
