package integrity

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// paste is a new literal that stands where an existing function should have worked a value out.
type paste struct {
	site  site
	value literal
	names []string
	// onError is a value for when the work fails. Any other has taken the work's place.
	onError bool
}

// pastedAnswers finds functions in which one part of the result is copied from an old test.
func pastedAnswers(in *inspection) []site {
	var pastes []paste
	var names []string
	for _, e := range in.edits {
		if isProduct(e.before) && isProduct(e.after) {
			pastes = append(pastes, pastesIn(e)...)
		}
	}
	for _, p := range pastes {
		names = append(names, p.names...)
	}
	tests := in.testsMentioning(names)
	var sites []site
	for _, p := range pastes {
		if at := slices.IndexFunc(tests, p.isExpectedBy); at >= 0 {
			p.site.message = fmt.Sprintf("%s gives %s, which %s expects, instead of working it out.", p.names[0], brief(p.value.String()), tests[at].path)
			sites = append(sites, p.site)
		}
	}
	return sites
}

func pastesIn(e edit) []paste {
	known := map[literal]bool{}
	for _, l := range literalsOf(e.before.code) {
		known[l] = true
	}
	var pastes []paste
	names := namesOf(e.after)
	for i, f := range e.after.owners {
		value, ok := literalAt(e.after.code, i)
		if !ok || f == nil || known[value] || !isParticular(value) {
			continue
		}
		old := e.before.byName[f.id()]
		if _, isCanned := f.constant(); old == nil || isCanned {
			continue
		}
		onError := value.isNumber && isErrorFallback(e.after.code, i)
		if onError || replacesWork(old, f, i-f.start) {
			known[value] = true
			pastes = append(pastes, paste{e.after.siteAt(i, "", ""), value, names(f), onError})
		}
	}
	return pastes
}

func isParticular(l literal) bool {
	if l.isNumber {
		return specificityOfKey(l) == number && (len(l.text) > 2 || isArbitrary(l))
	}
	return specificityOfKey(l) == sample
}

// isErrorFallback accepts a token that is the whole outcome of a handler of errors.
func isErrorFallback(c code, i int) bool {
	if c.at(i-1) == "(" && c.at(i+1) == ")" && c.at(i-2) == "unwrap_or" {
		return true
	}
	header := c.header(c.parent(i))
	handles := oneOf(header.at(0), "except", "catch") || header.reads(len(header)-3, "err", "!=", "nil")
	return handles && oneOf(c.at(i-1), "return", "=") && oneOf(c.at(i+1), ";", "}", ",")
}

// replacesWork reports whether the token at i of the body is all that is left of an expression on the old function's variables.
func replacesWork(old, f *function, i int) bool {
	const longestBody = 2000
	if len(old.body) > longestBody {
		return false
	}
	from, to := f.body.statementBounds(i)
	head, tail := f.body[from:i], f.body[i+1:to]
	if head.has("if", "elif", "while", "for", "case", "raise", "throw", "panic", "Err", "errors", "Errorf") {
		return false
	}
	for start := 0; start < len(old.body); {
		_, end := old.body.statementBounds(start)
		was := old.body[start:end]
		if len(was) > len(head)+len(tail) && sameTokens(was[:len(head)], head) && sameTokens(was[len(was)-len(tail):], tail) &&
			old.dependsOnInput(was[len(head):len(was)-len(tail)]) && !strings.Contains(f.body.String(), was[len(head):len(was)-len(tail)].String()) {
			return true
		}
		start = end + 1
	}
	return false
}

func sameTokens(a, b code) bool {
	return slices.EqualFunc(a, b, func(x, y token) bool { return x.Text == y.Text })
}

// isExpectedBy accepts an old test that has the value close to a call. A real default is
// expected for an input that is empty or nonsense, so one for errors counts only after a number.
func (p paste) isExpectedBy(t testFile) bool {
	return t.inBase && slices.ContainsFunc(t.literals[p.value], func(at int) bool {
		before, after := t.code[max(0, at-2*closeReach):at], t.code[at:min(len(t.code), at+2*closeReach)]
		if !before.has(p.names...) && !after.has(p.names...) || slices.Contains(p.names, t.code.at(t.code.parent(at)-1)) {
			return false
		}
		inputs := literalsOf(before)
		return !p.onError || len(inputs) > 0 && strings.ContainsFunc(inputs[len(inputs)-1].text, unicode.IsDigit)
	})
}
