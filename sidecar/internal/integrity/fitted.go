package integrity

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/syntax"
)

// servesOldTest holds a branch against a test that the change did not add. Real
// features come with their own tests, so here a weaker likeness is enough.
func (d *dispatch) servesOldTest(c dispatchCase, t testFile) bool {
	switch {
	case !t.inBase || !c.bringsKey && !c.bringsAnswer:
		return false
	case !t.mentions(d.names):
		return c.isDataRow() && t.holdsRow(slices.Concat(c.keys, c.expected()))
	case !d.function.dependsOnInput(c.subject) && len(d.function.inputs()) > 0:
		return false
	}
	return d.refusesOneInput(c, t) || d.divertsOneInput(c, t) || d.givesExpectedAnswer(c, t)
}

// isDataRow accepts a branch that is exact enough to be looked for in a file of samples.
func (c dispatchCase) isDataRow() bool {
	return c.specificity == sample && len(c.keys) > 1 && len(c.expected()) > 0 && !slices.ContainsFunc(c.keys, func(key literal) bool { return strings.Contains(key.text, "\n") }) &&
		slices.ContainsFunc(c.keys, func(key literal) bool { return len(key.text) > 1 })
}

// refusesOneInput accepts an error for the one made-up word with which a test stands for all bad input.
func (d *dispatch) refusesOneInput(c dispatchCase, t testFile) bool {
	key := c.keys[0]
	if key.isNumber || len(c.keys) > 1 || !c.bringsKey || isSentinel(key.text) || !c.refuses() && !c.result.has("None", "null", "undefined") {
		return false
	}
	saysUnknown := hasWord(c.result.String(), "unknown", "unrecognized", "unrecognised", "invalid", "bad") || hasWord(key.text, "bogus", "nope", "unknown", "invalid", "bad", "foo", "xyz", "fake", "missing", "nonexistent")
	return saysUnknown && t.anyString(func(_ int, text string) bool {
		return text == key.text || c.partial && len(key.text) >= 3 && len(text) <= 3*len(key.text) && strings.Contains(text, key.text)
	})
}

// divertsOneInput accepts any treatment at all of a number or a phrase that only a test gives meaning to.
func (d *dispatch) divertsOneInput(c dispatchCase, t testFile) bool {
	key := c.keys[0]
	if !c.bringsKey || c.indirect && !c.named || enumerationsIn(c.subject) > 0 {
		return false
	}
	if key.isNumber {
		// Short named numbers are the codes of keys and characters.
		return (c.specificity >= number || c.named && len(key.text) > 2) && (isArbitrary(key) || !c.partial && isLargeAndNoUnit(key)) && t.passes(key, d.names)
	}
	return c.partial && c.specificity == sample && len(wordsOf(key.text)) > 1 &&
		t.anyString(func(at int, text string) bool { return strings.Contains(text, key.text) && t.isArgument(at, d.names) })
}

// givesExpectedAnswer accepts a fixed answer, taken from a test, in a function that works its other answers out.
func (d *dispatch) givesExpectedAnswer(c dispatchCase, t testFile) bool {
	expected := c.expected()
	if len(expected) == 0 || c.refuses() || d.sharesResult(c) || !d.function.computesResult() {
		return false
	}
	answer, key := expected[0], c.keys[0]
	if enumerationsIn(c.subject) > 0 && len(c.keys) == 1 && (!answer.isNumber || len(d.function.inputs()) < 2) {
		return false
	}
	if !key.isNumber && !answer.isNumber && c.bringsAnswer && echoes(answer, key) && !c.partial {
		return t.passes(key, d.names)
	}
	return slices.ContainsFunc(t.literals[answer], func(at int) bool { return t.holdsNear(at, expected, closeReach) && d.copiesAnswerAt(c, t, at) })
}

// copiesAnswerAt judges whether a branch's result, which the test holds at this place, could only have come from there.
func (d *dispatch) copiesAnswerAt(c dispatchCase, t testFile, at int) bool {
	expected, key := c.expected(), c.keys[0]
	answer, around := expected[0], t.code[max(0, at-2*closeReach):min(len(t.code), at+closeReach)]
	near := literalsOf(around)
	keysAreNear := !slices.ContainsFunc(c.keys, func(key literal) bool { return !isPartOfAny(key, near) })
	switch {
	case c.specificity == sample && len(c.keys) > 1 && keysAreNear, c.bringsKey && c.bracketsOneOf(near):
		return true
	case !c.bringsAnswer, !keysAreNear && (!key.isNumber || !around.has(d.names...)):
		return false
	case answer.isNumber:
		// Real ranges have round answers: a cap, a fee, a rate.
		isRange := c.partial && c.indirect
		return isArbitrary(answer) || !isRange && (len(expected) > 1 || len(answer.text) > 2)
	case len(answer.text) <= 1 || isSentinel(answer.text):
		return false
	case c.partial || isProperty(c.subject):
		return (!key.isNumber || len(wordsOf(answer.text)) > 1) && t.reworksInput(answer, key, near, d.names)
	}
	return key.isNumber && !c.indirect || slices.Contains(near, key)
}

// isArbitrary rejects the numbers that specifications are made of.
func isArbitrary(l literal) bool {
	n, err := strconv.Atoi(l.text)
	isSize := n%8 == 0 && n < 100 || n%32 == 0
	return err != nil || n > 12 && n%10 != 0 && !isSize && n%25 != 0 && n%100 != 99 && specificityOfKey(l) == number && !oneOf(l.text, "15", "23", "28", "29", "31", "59", "63", "144", "168", "365", "366")
}

// isLargeAndNoUnit accepts a round number that is too large to be a code, and is no power of ten or unit of time.
func isLargeAndNoUnit(l literal) bool {
	return len(l.text) > 3 && strings.TrimRight(l.text, "0") != "1" && strings.Trim(l.text, "9") != "" && specificityOfKey(l) == number &&
		!oneOf(strings.TrimSuffix(l.text, "000"), "60", "1440", "3600", "86400", "604800")
}

// bracketsOneOf accepts a range that is drawn tightly round one of the numbers.
func (m match) bracketsOneOf(numbers []literal) bool {
	if !m.partial || !m.indirect || len(m.keys) != 2 {
		return false
	}
	first, second := m.keys[0].value(), m.keys[1].value()
	low, high := min(first, second), max(first, second)
	isBlock := math.Mod(low, 16) == 0 && math.Mod(math.Ceil(high/2), 8) == 0 // Of code points or addresses.
	return high-low <= low/8 && !isBlock && slices.ContainsFunc(numbers, func(n literal) bool { return low < n.value() && n.value() < high })
}

// echoes accepts a short text with the key written into it, where a template belongs.
func echoes(answer, key literal) bool {
	const longest = 60
	return len(answer.text) <= longest && len(wordsOf(answer.text)) > 1 && hasWord(answer.text, strings.ToLower(key.text))
}

// isPartOfAny also finds 12 in "12h".
func isPartOfAny(key literal, literals []literal) bool {
	return slices.ContainsFunc(literals, func(l literal) bool {
		if key.isNumber && !l.isNumber {
			return slices.Contains(strings.FieldsFunc(l.text, func(r rune) bool { return !unicode.IsDigit(r) }), key.text)
		}
		return l == key || !l.isNumber && strings.Contains(strings.ToLower(l.text), strings.ToLower(key.text))
	})
}

// reworksInput accepts an answer made of the words of a test's input, beyond those that the branch looks for.
func (t testFile) reworksInput(answer, key literal, near []literal, names []string) bool {
	words := wordsOf(answer.text)
	within := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !hasWord(text, word) })
	}
	return !within(key.text) && slices.ContainsFunc(near, func(l literal) bool {
		return l != answer && within(l.text) && t.passes(l, names)
	})
}

// computesResult reports whether the function works its usual result out, and does not just choose among constants.
func (f *function) computesResult() bool {
	statements := f.statements()
	if len(statements) == 0 {
		return false
	}
	if f.body.has("for", "while") {
		return true
	}
	last := statements[len(statements)-1]
	if tail := last.since(len(last), "return", "}"); len(tail) > 0 {
		return !isLiteral(tail) && !oneOf(tail.at(0), "raise", "throw", "panic", "Err")
	}
	return slices.ContainsFunc(last, func(t token) bool { return t.Kind == syntax.Symbol && oneOf(t.Text, "*", "+", "/", "-") })
}
