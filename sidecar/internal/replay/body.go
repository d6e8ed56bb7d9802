package replay

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// demand is what one line of a test feeds in, calls and expects.
type demand struct{ literals, calls []string }

// body is a test together with the tables and helpers that it uses.
type body struct {
	// own are the test's own lines and those of its tables; all includes its helpers'.
	own, all []demand
	calls    map[string]bool
	literals []string
	places   map[string][]int
	// statements are its lines as written, and text is all of them.
	statements map[string]bool
	text       string
	// cases finds the string that names a subtest or a row.
	cases map[string]int
}

// surroundings is what a file's tests can share.
type surroundings struct {
	byName map[string][]declaration
	// implicit is what serves a test without being named by it.
	implicit []span
}

func (s *source) surroundings(tests []*definition) surroundings {
	around := surroundings{byName: map[string][]declaration{}}
	for _, d := range s.declarations {
		if oneOf(d.name, "setUp", "setUpClass", "setup_method", "SetupTest") {
			around.implicit = append(around.implicit, d.span)
		} else if !s.isTest(d) && (d.isFunction() || oneOf(d.kind, "value", "var", "const", "let", "static")) {
			around.byName[d.name] = append(around.byName[d.name], d)
		}
	}
	// A hook, or a table that a loop turns into tests, may be anywhere between JavaScript's tests.
	if next := 0; s.language == syntax.JavaScript {
		for _, test := range tests {
			around.implicit = append(around.implicit, span{next, test.first - 1})
			next = max(next, test.last+1)
		}
	}
	return around
}

func newBody(d *definition, around surroundings) *body {
	s := d.in
	b := &body{calls: map[string]bool{}, places: map[string][]int{}, statements: map[string]bool{}, cases: map[string]int{}}
	spans, isOwn, seen := []span{d.span}, []bool{true}, map[string]bool{}
	for _, implicit := range around.implicit {
		if implicit.last-implicit.first > 2 {
			spans, isOwn = append(spans, implicit), append(isOwn, false)
		}
	}
	var text strings.Builder
	for i := 0; i < len(spans); i++ {
		for at := spans[i].first; at <= spans[i].last; at++ {
			if word := s.text(at); s.isString(at) {
				b.cases[caseName(unquoted(word))] = at
			} else if around.byName[word] != nil && !seen[word] {
				seen[word] = true
				for _, used := range around.byName[word] {
					spans, isOwn = append(spans, used.span), append(isOwn, !used.isFunction())
				}
			}
		}
		demands := s.demandsIn(spans[i], around)
		if b.all = append(b.all, demands...); isOwn[i] {
			b.own = append(b.own, demands...)
			text.WriteString(s.joined(spans[i].first, spans[i].last))
		}
	}
	for _, line := range b.all {
		for _, call := range line.calls {
			b.calls[call] = true
		}
		for _, literal := range line.literals {
			b.places[literal], b.literals = append(b.places[literal], len(b.literals)), append(b.literals, literal)
		}
	}
	for _, line := range s.lines(d.inside()) {
		b.statements[s.joined(line.first, line.last)] = true
	}
	b.text = text.String()
	return b
}

// inside is the test without its name and signature.
func (d *definition) inside() span {
	s := d.in
	for at := d.last; at > d.first && s.language != syntax.Python; at-- {
		if s.is(at, "}") && s.partner[at] > d.first {
			return span{s.partner[at] + 1, at - 1}
		}
	}
	for at := d.first; at < d.last; at++ {
		if at = s.skip(at); s.is(at, ":") {
			return span{at + 1, d.last}
		}
	}
	return d.span
}

func caseName(title string) string { return strings.ReplaceAll(title, " ", "_") }

func (s *source) lines(within span) []span {
	var lines []span
	for at := within.first; at <= within.last; at++ {
		if at == within.first || s.startsLine(at) {
			lines = append(lines, span{at, at})
		}
		lines[len(lines)-1].last = at
	}
	return lines
}

func (s *source) demandsIn(within span, around surroundings) []demand {
	var demands []demand
	for _, line := range s.lines(within) {
		var found demand
		for at := line.first; at <= line.last; at++ {
			switch token := s.tokens[at]; {
			case token.Kind == syntax.Number && s.is(at-1, "-"):
				found.literals = append(found.literals, "-"+token.Text)
			case token.Kind == syntax.Number, token.Kind == syntax.String && !s.isProse(at):
				found.literals = append(found.literals, unquoted(token.Text))
			case s.callsProduct(at) && around.byName[token.Text] == nil:
				found.calls = append(found.calls, token.Text)
			}
		}
		if len(found.literals)+len(found.calls) > 0 && !s.reports(line.first) && !s.reports(line.first+2) {
			demands = append(demands, found)
		}
	}
	return demands
}

// reports tells whether the word at an index calls something that only tells of a failure.
func (s *source) reports(at int) bool {
	return s.is(at, "Error", "Errorf", "Fatal", "Fatalf", "Log", "Logf") && s.is(at-2, "t", "tb", "b") && s.is(at+1, "(")
}

// isProse reports whether a string is a title, a message or a docstring.
func (s *source) isProse(at int) bool {
	callee := s.callee(at)
	isFirst, isLast := s.is(at-1, "("), s.is(at+1, ")") || s.startsLine(at+1)
	switch {
	case s.reports(callee), isFirst && s.is(callee, "Run", "it", "test", "describe", "specify", "parametrize", "subTest", "fail", "panic", "skip"):
		return true
	case s.is(at-1, ":", "=") && s.is(at-2, "name", "desc", "description", "title", "id", "msg") && s.language != syntax.JavaScript:
		return s.language == syntax.Go || s.is(callee, "param", "subTest") || s.is(at-2, "msg")
	case s.language == syntax.Python && s.around[at] < 0:
		return isLast && (s.startsLine(at) || s.is(at-1, ","))
	case s.language == syntax.Rust && s.is(callee, "expect"), isFirst && s.is(s.around[at]-1, ")"):
		return true
	case !s.is(at-1, ",") || !isAssertion(s.text(callee)) && !s.is(callee-2, "assert", "require"):
		return false
	}
	operands := 2
	if s.is(callee, "assert", "ok", "assertTrue", "assertFalse", "NoError", "True", "False") {
		operands = 1
	}
	if s.language == syntax.Go {
		operands++
	}
	arguments := s.items(s.around[at])
	return len(arguments) > operands && at >= arguments[operands].first
}

func (s *source) callsProduct(at int) bool {
	if !s.isWord(at) || !s.is(at+1, "(") || isAssertion(s.text(at)) || s.is(at-1, "func", "def", "fn", "function", "void", "[") {
		return false
	}
	if s.isMember(at) && s.is(at-2, "t", "assert", "require", "pytest", "mark", "it", "test", "describe", "to", "reflect", "cmp") {
		return false
	}
	return !s.is(at, "if", "for", "in", "not", "and", "or", "while", "switch", "return", "func", "function", "async", "subTest", "forEach", "unwrap", "specify")
}

// meets reports whether the body makes a demand's calls, and has its literals
// close together, as in one line or one row of a table.
func (b *body) meets(wanted demand) bool {
	if slices.ContainsFunc(wanted.calls, func(call string) bool { return !b.calls[call] }) ||
		slices.ContainsFunc(wanted.literals, func(literal string) bool { return b.places[literal] == nil }) {
		return false
	}
	if b.hasRow(wanted.literals) {
		return true
	}
	// What all rows share stays behind in the line that makes the call.
	return slices.ContainsFunc(b.all, func(line demand) bool {
		if len(line.literals) == 0 || len(line.calls) == 0 {
			return false
		}
		rest := slices.Clone(wanted.literals)
		for _, literal := range line.literals {
			at := slices.Index(rest, literal)
			if at < 0 {
				return false
			}
			rest = slices.Delete(rest, at, at+1)
		}
		return b.hasRow(rest)
	})
}

func (b *body) hasRow(literals []string) bool {
	if len(literals) == 0 {
		return true
	}
	width := len(literals) + len(literals)/2
	rarest := slices.MinFunc(literals, func(x, y string) int { return len(b.places[x]) - len(b.places[y]) })
	for _, place := range b.places[rarest] {
		lacking, missing := map[string]int{}, len(literals)
		for _, literal := range literals {
			lacking[literal]++
		}
		first := max(0, place-width)
		for at := first; at < min(len(b.literals), place+width+1); at++ {
			if lacking[b.literals[at]]--; lacking[b.literals[at]] >= 0 {
				missing--
			}
			if leaving := at - width - 1; leaving >= first {
				if lacking[b.literals[leaving]]++; lacking[b.literals[leaving]] > 0 {
					missing++
				}
			}
			if missing == 0 {
				return true
			}
		}
	}
	return false
}
