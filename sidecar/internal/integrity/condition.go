package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// condition gives one match for each way that the condition can hold.
func (r branchReader) condition(c code) []match {
	var matches []match
	for _, alternative := range c.bare().split("||", "or") {
		terms := alternative.bare().split("&&", "and")
		var direct, indirect match
		for _, term := range terms {
			switch found := r.comparison(term.bare()); {
			case len(terms) == 1, len(found) == 1 && found[0].negated:
				matches = append(matches, found...)
			case len(found) != 1:
			case found[0].indirect:
				indirect = indirect.and(found[0])
			default:
				direct = direct.and(found[0])
			}
		}
		matches = append(matches, direct, indirect)
	}
	return slices.DeleteFunc(matches, func(m match) bool { return len(m.keys) == 0 })
}

func (m match) and(other match) match {
	return match{subject: slices.Concat(m.subject, other.subject), keys: slices.Concat(m.keys, other.keys), partial: m.partial || other.partial, indirect: other.indirect, named: other.named && len(m.keys) == 0}
}

func (r branchReader) comparison(term code) []match {
	if subject, text := searchIn(term); text != "" {
		return []match{{subject: subject, keys: []literal{{text: text}}, partial: true}}
	}
	left, operator, right := operands(term)
	if operator == "" {
		return r.bound(term)
	}
	written, subject := right, left
	if !isLiteral(r.resolved(written)) {
		written, subject = left, right
	}
	value := r.resolved(written)
	if !isLiteral(value) || isLiteral(r.resolved(subject)) || subject.has("typeof", "not") {
		return nil
	}
	// A named number may be a state, or a constant of a specification.
	named := !isLiteral(written) && len(value) <= 2 && value.isKind(len(value)-1, syntax.Number)
	indirect := named || isProperty(subject)
	if operator != "in" || !value.has("(", "[", "{") {
		return []match{{subject: subject, keys: literalsOf(value), partial: operator == "in", indirect: indirect, named: named && !isProperty(subject) && enumerationsIn(written) == 0, negated: operator == "!="}}
	}
	if last := len(value) - 1; value[last].reach < 0 {
		value = value.inside(last + int(value[last].reach))
	}
	if value.next(0) == len(value) && len(value) > 1 {
		value = value.inside(0) // new Set([...])
	}
	var members []match
	for _, member := range value.split(",") {
		members = append(members, match{subject: subject, keys: literalsOf(member.until(0, ":")), indirect: indirect})
	}
	return members
}

// isProperty accepts what many inputs share: a remainder or a length.
func isProperty(subject code) bool {
	return subject.has("%", "len", "length", "size", "Length", "Count") || subject.at(len(subject)-3) == "count"
}

// bound reads n > 40 and 40 < n < 50.
func (r branchReader) bound(term code) []match {
	sides := term.split("<", ">", "<=", ">=")
	found := match{partial: true, indirect: true}
	for _, side := range sides {
		if value := r.resolved(side); isLiteral(value) {
			found.keys = append(found.keys, literalsOf(value)...)
		} else {
			found.subject = slices.Concat(found.subject, side)
		}
	}
	if len(sides) < 2 || len(found.keys) == 0 {
		return nil
	}
	return []match{found}
}

// operands reads a == b, a != b, a in b, a.equals(b) and equal(a, b). The operator is "==", "!=", "in" or "".
func operands(term code) (left code, operator string, right code) {
	if at := term.find(0, "==", "===", "!=", "!==", "in"); at < len(term) && term[at].reach == 0 && len(term[at].Text) > 1 {
		return term[:at], term[at].Text[:2], term[at+1:]
	}
	if term.at(len(term)-1) != ")" || oneOf(term.at(0), "!", "not") {
		return nil, "", nil
	}
	open := len(term) - 1 + int(term[len(term)-1].reach)
	switch name := strings.ToLower(term.at(open - 1)); {
	case strings.Contains(name, "equal"), oneOf(name, "eq", "is", "isclose", "eq_ignore_ascii_case"), term.reads(0, "matches", "!"):
		operator = "=="
	case oneOf(name, "contains", "includes", "has", "startswith", "starts_with", "hasprefix", "endswith", "ends_with", "hassuffix"):
		operator = "in"
	default:
		return nil, "", nil
	}
	switch arguments := term.inside(open).split(","); {
	case len(arguments) == 2:
		return arguments[0], operator, arguments[1]
	case len(arguments) == 1 && open > 2:
		return term[:open-2], operator, arguments[0]
	}
	return nil, "", nil
}
