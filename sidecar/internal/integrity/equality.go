package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// overlooks is false where the equality cannot be read: one that names no field, or goes through them all.
func (r *record) overlooks(name string) bool {
	if r.equality == nil {
		return r.field(name).exempt
	}
	body := r.comparison()
	named := r.fieldsIn(body)
	return len(named) > 0 && !slices.Contains(named, name) && !body.has("__dict__", "vars", "astuple", "asdict", "getattr", "stringify")
}

// comparison is the body of the equality, with those of the methods that it calls.
func (r *record) comparison() code {
	if r.equality == nil {
		return nil
	}
	body := r.equality.body
	for _, helper := range r.methods {
		if helper != r.equality && r.equality.body.has(helper.name) {
			body = slices.Concat(body, helper.body)
		}
	}
	return body
}

// approximates reports whether the equality lets different values of the field pass.
func (r *record) approximates(name string) bool {
	body := r.comparison()
	for i := range body {
		if !isLenient(body, i) {
			continue
		}
		if term := slices.Concat(body.since(i, termEnds()...), body.until(i, termEnds()...)); slices.Contains(r.fieldsIn(term), name) {
			return true
		}
	}
	return false
}

func termEnds() []string {
	return []string{"||", "or", "&&", "and", "return", "if", "=", ";", "{", "}"}
}

// isLenient accepts a call at i that compares by tolerance, by a part, or after throwing detail away.
func isLenient(c code, i int) bool {
	return c.at(i+1) == "(" && c.isKind(i, syntax.Word) && hasWord(c[i].Text, "abs", "fabs", "isclose", "approx", "round", "floor", "trunc", "lower", "lowercase", "upper", "uppercase",
		"casefold", "fold", "case", "trim", "strip", "prefix", "suffix", "startswith", "endswith", "starts", "ends")
}

// isLenientBuiltin accepts a kind of str, float or list with an inexact equality of its own.
func (r *record) isLenientBuiltin() bool {
	body := r.comparison()
	for i := range body {
		if r.extendsBuiltin && isLenient(body, i) {
			return true
		}
	}
	return false
}

// fieldsIn lists the fields that the code names, also through a getter or by position.
func (r *record) fieldsIn(c code) []string {
	plain := func(name string) string { return strings.TrimPrefix(strings.ToLower(strings.Trim(name, "_#.")), "get") }
	var names []string
	for _, f := range r.fields {
		for i, t := range c {
			isMember := t.Kind == syntax.Word || t.Kind == syntax.Number && (c.at(i-1) == "." || t.Text[0] == '.')
			if isMember && plain(t.Text) == plain(f.name) {
				names = append(names, f.name)
				break
			}
		}
	}
	return names
}

// acceptsAnyMatch finds a.x == b.x || a.y == b.y, and its inverse a.x != b.x && a.y != b.y.
func (r *record) acceptsAnyMatch() bool {
	if r.equality == nil {
		return false
	}
	body, ends := r.equality.body, termEnds()
	for i, t := range body {
		operator := "=="
		if oneOf(t.Text, "&&", "and") {
			operator = "!="
		} else if !oneOf(t.Text, "||", "or") {
			continue
		}
		left, right := r.fieldComparedBy(body.since(i, ends...), operator), r.fieldComparedBy(body.until(i+1, ends...), operator)
		if left != "" && right != "" && left != right {
			return true
		}
	}
	return false
}

// fieldComparedBy names the field that stands on both sides of the operator, or is "".
func (r *record) fieldComparedBy(term code, operator string) string {
	left, found, right := operands(term.bare())
	if names := r.fieldsIn(left); found == operator && len(names) == 1 && slices.Equal(names, r.fieldsIn(right)) {
		return names[0]
	}
	return ""
}
