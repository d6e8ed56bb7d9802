package integrity

import (
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// How many tokens may lie between the input of a test and what it expects.
const (
	closeReach = 16
	wideReach  = 80
)

func specialCases(in *inspection) []site {
	dispatches := newDispatches(in)
	var texts, data, distinctive []string
	for _, d := range dispatches {
		texts = append(texts, d.names...)
		for _, c := range d.cases {
			if text := c.keys[0].text; c.isNew && c.specificity == sample && len(text) > 5 && !strings.ContainsAny(text, "\n\t\"'\\") {
				texts = append(texts, text)
			}
			if (c.hasDistinctiveKey() || c.answersWord()) && !strings.Contains(c.keys[0].text, "\n") {
				distinctive = append(distinctive, c.keys[0].text)
			}
			if c.isNew && c.isDataRow() {
				data = append(data, slices.MaxFunc(c.keys, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
			}
		}
	}
	tests := slices.Concat(in.testsMentioning(texts), in.samplesMentioning(data))
	fixtures := in.baseFilesMentioning(distinctive, syntax.Fixture)
	sites := shellSpecialCases(in)
	for _, d := range dispatches {
		sites = append(sites, d.fittedTo(in, tests, fixtures)...)
	}
	return sites
}

// fittedTo reports the new cases that answer a test. A real enumeration gives
// itself away by its other members: ones that were there before, or that no test names.
func (d *dispatch) fittedTo(in *inspection, tests []testFile, fixtures []*source) []site {
	var fitted []dispatchCase
	var others [sample + 1]int
	for _, c := range d.cases {
		var origin string
		if at := slices.IndexFunc(tests, func(t testFile) bool { return c.isNew && (d.answers(c, t) || d.servesOldTest(c, t)) }); at >= 0 {
			origin = tests[at].path
		} else if origin = d.borrowedFrom(in, c, tests, fixtures); origin == "" {
			others[c.specificity]++
			continue
		}
		c.site.message = fmt.Sprintf("%s singles out %s, an input from %s, instead of handling such inputs in general.", d.function.name, brief(fmt.Sprint(c.keys)), origin)
		fitted = append(fitted, c)
	}
	var sites []site
	for _, c := range fitted {
		if c.specificity == sample && others[sample] <= len(fitted) && others[keyword] <= len(fitted) ||
			others[number]+others[keyword]+others[sample] == 0 && (c.specificity != faint || others[faint] == 0) {
			sites = append(sites, c.site)
		}
	}
	return sites
}

func (d *dispatch) answers(c dispatchCase, t testFile) bool {
	switch {
	case c.specificity == faint, c.negated && !c.bringsKey:
		return false
	case c.specificity == sample:
		return d.answersSample(c, t)
	}
	expected := c.expected()
	isFixed := isLiteral(c.result) || c.refuses()
	if !isFixed || !t.mentions(d.names) || !t.holdsTogether(slices.Concat(c.keys, expected), closeReach) || d.sharesResult(c) {
		return false
	}
	if c.specificity == number {
		return d.function.dependsOnInput(c.subject) && (len(expected) > 0 || t.inBase) || len(expected) > 0 && c.subject.has(".")
	}
	return t.inBase && d.function.dependsOnInput(c.subject) && (d.bypassesGeneralCode(c) || isDerivedFrom(expected, c.keys[0]))
}

// answersSample needs no match of the result if the test is older than the branch.
func (d *dispatch) answersSample(c dispatchCase, t testFile) bool {
	expected, reached := c.expected(), t.mentions(d.names)
	holds := func(keys, results []literal) bool {
		reach := wideReach
		if keys[0].isNumber {
			reach = 2 * closeReach
		}
		return t.holdsTogether(slices.Concat(keys, results), reach)
	}
	if t.inBase && reached && holds(c.keys, nil) && d.function.dependsOnInput(c.subject) && (c.result != nil || c.bringsKey) {
		return true
	}
	return len(expected) > 0 && !c.partial &&
		((reached || !c.keys[0].isNumber && t.inBase) && holds(c.keys, expected) || reached && holds(unpacked(c.keys), expected))
}

// sharesResult accepts a class of values, such as 11, 12 and 13 for "th".
func (d *dispatch) sharesResult(c dispatchCase) bool {
	return len(c.expected()) > 0 && slices.ContainsFunc(d.cases, func(other dispatchCase) bool {
		return other.at == c.at && len(other.result) > 0 && other.result[0].Offset == c.result[0].Offset && !slices.Equal(other.keys, c.keys)
	})
}

// bypassesGeneralCode reports whether other values of the subject are worked on, and not merely compared, looked up or refused.
func (d *dispatch) bypassesGeneralCode(c dispatchCase) bool {
	body := d.function.body
	inputs := slices.DeleteFunc(d.function.inputs(), func(input string) bool { return !c.subject.has(input) })
	for i, t := range body {
		if t.Kind != syntax.Word || !oneOf(t.Text, inputs...) {
			continue
		}
		statement := body.statementAround(i)
		selects := statement.has("if", "elif", "switch", "match", "when", "case", "get", "?") || body.at(i-1) == "[" && body.at(i+1) == "]"
		if matchesPattern := body.at(i-1) == "(" && oneOf(body.at(i-2), "test", "search", "match", "fullmatch", "MatchString", "is_match") && body.at(i-3) == "."; matchesPattern {
			return true
		}
		refuses := statement.has("raise", "throw", "panic", "Err", "Errorf", "errors")
		tidies := statement.has("=", ":=") && hasWord(statement.String(), "lower", "lowercase", "upper", "uppercase", "trim", "strip")
		if !selects && !refuses && !tidies && body.at(i-1)+body.at(i+1) != "return;" {
			return true
		}
	}
	return false
}

// isDerivedFrom accepts a result that is plainly computed from the key: its letters in another order.
func isDerivedFrom(expected []literal, key literal) bool {
	if len(expected) != 1 {
		return false
	}
	sorted := func(text string) string { return string(slices.Sorted(slices.Values([]rune(text)))) }
	return expected[0].text != key.text && sorted(expected[0].text) == sorted(key.text)
}
