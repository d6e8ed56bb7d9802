package tested

import (
	"fmt"
	"slices"
	"strconv"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

// Boundaries lists the new conditions on lines that lack a test, and the new limits that no changed test comes near.
func (t Tests) Boundaries(f *changeset.File, lacksTest func(line int) bool) (found []schema.Boundary) {
	code := f.After.Code()
	for i := 1; i+1 < len(code); i++ {
		line := code[i].Line
		if !f.After.Changed(line) || len(found) > 0 && found[len(found)-1].Line == line {
			continue
		}
		if kind, hint, limit := edgeAt(code, i); kind != "" && (lacksTest(line) || limit > 1 && !t.near(limit)) {
			found = append(found, schema.Boundary{Path: f.Path, Line: line, Kind: kind, Hint: hint})
		}
	}
	return found
}

func (t Tests) near(limit int) bool {
	return slices.ContainsFunc([]int{limit - 1, limit, limit + 1}, func(n int) bool { return t.byWord[strconv.Itoa(n)] != "" })
}

func edgeAt(code []syntax.Token, i int) (kind, hint string, limit int) {
	operator, next := code[i], code[i+1]
	// Spaces tell a comparison from a type's brackets.
	orders := oneOf(operator.Text, "<=", ">=") || oneOf(operator.Text, "<", ">") &&
		next.Offset > operator.Offset+1 && code[i-1].Offset+len(code[i-1].Text) < operator.Offset
	equals := oneOf(operator.Text, "==", "!=", "===", "!==", "is", "not")
	number, notNumber := strconv.Atoi(next.Text)
	switch {
	case (orders || equals) && notNumber == nil && number <= 1 && measures(code, i), oneOf(operator.Text, "is_empty", "isEmpty"):
		return "empty", "Try no items, and exactly one.", 0
	case equals && oneOf(next.Text, "nil", "null", "None", "undefined") && code[i-1].Text != "err":
		return "null", "Try it with the value missing.", 0
	case oneOf(operator.Text, "-", "+") && next.Text == "1" && i+2 < len(code) && oneOf(code[i+2].Text, "]", ":"):
		return "index", "Try the first and the last position, and no items.", 0
	case orders && notNumber == nil:
		return "limit", fmt.Sprintf("Try %d, %d and %d.", number-1, number, number+1), number
	case orders:
		return "limit", "Try both sides equal, and one apart.", 0
	}
	return "", "", 0
}

// measures reports a length on the left of an operator.
func measures(code []syntax.Token, i int) bool {
	return slices.ContainsFunc(code[max(0, i-6):i], func(token syntax.Token) bool {
		return token.Line == code[i].Line && oneOf(token.Text, "len", "length", "size", "Count", "Length")
	})
}

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
