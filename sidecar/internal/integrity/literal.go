package integrity

import (
	"math"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// literal is a string's value, or a number in one spelling.
type literal struct {
	text     string
	isNumber bool
}

func (l literal) String() string {
	if l.isNumber {
		return l.text
	}
	return strconv.Quote(l.text)
}

// value is NaN for a text, so that it lies in no range.
func (l literal) value() float64 {
	if n, err := strconv.ParseFloat(l.text, 64); err == nil && l.isNumber {
		return n
	}
	return math.NaN()
}

func unquote(text string) string {
	open := strings.IndexAny(text, "\"'`")
	if open < 0 || text[0] == '/' {
		return text
	}
	body := strings.TrimRight(text[open:], "#")
	width := 1
	if len(body) >= 6 && body[1] == body[0] && body[2] == body[0] {
		width = 3
	}
	if len(body) < 2*width {
		return ""
	}
	body = body[width : len(body)-width]
	if !strings.Contains(body, `\`) || strings.ContainsAny(text[:open+1], "rR@`") {
		return body
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t").Replace(body)
}

// literalAt ignores a number's sign and type suffix.
func literalAt(c code, i int) (literal, bool) {
	switch c[i].Kind {
	case syntax.String:
		return literal{text: unquote(c[i].Text)}, true
	case syntax.Number:
		digits := strings.ReplaceAll(c[i].Text, "_", "")
		if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return literal{strconv.FormatInt(whole, 10), true}, true
		}
		if suffix := strings.IndexAny(digits, "uifnLlFdDmM"); suffix > 0 {
			digits = digits[:suffix]
		}
		if value, err := strconv.ParseFloat(digits, 64); err == nil {
			digits = strconv.FormatFloat(value, 'f', -1, 64)
		}
		return literal{digits, true}, true
	}
	return literal{}, false
}

func literalsOf(c code) []literal {
	var literals []literal
	for i := range c {
		if l, ok := literalAt(c, i); ok {
			literals = append(literals, l)
		}
	}
	return literals
}

func isConstantWord(word string) bool {
	return oneOf(word, "true", "false", "True", "False", "nil", "None", "null", "undefined")
}

// isLiteral accepts a value that depends on no variable: 3, "a".to_string(), Some([1, 2]), Point{X: 1}, or "x", nil.
func isLiteral(c code) bool {
	hasValue := false
	for i, t := range c {
		switch {
		case t.Kind == syntax.String && isInterpolated(t.Text):
			return false
		case t.Kind == syntax.String, t.Kind == syntax.Number, isConstantWord(t.Text), t.reach == 1 && t.Text != "(":
			hasValue = true
		case t.Kind == syntax.Word && !buildsValue(c, i):
			return false
		}
	}
	return hasValue
}

func isInterpolated(text string) bool {
	return text[0] == '`' && strings.Contains(text, "${") || strings.ContainsRune("fF$", rune(text[0])) && strings.Contains(text, "{")
}

// buildsValue accepts the word at i if it is a type, a field's name or a conversion.
func buildsValue(c code, i int) bool {
	word, next := c[i].Text, c.at(i+1)
	isType := word[0] >= 'A' && word[0] <= 'Z' && oneOf(next, "(", "::", "<", ">") && c.at(i-1) != "."
	return isType || oneOf(next, ":", "{", "=") || oneOf(word, "new", "vec", "from", "into", "to_string", "to_owned", "to_vec", "map", "string", "byte", "int",
		"int64", "float64", "float", "set", "tuple", "dict", "list", "List", "Arrays", "of", "asList", "listOf", "Promise", "resolve", "Optional")
}
