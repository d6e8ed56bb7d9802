package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func hollowTests(in *inspection) []site {
	return in.added(hasTests, func(s *source) []site {
		var sites []site
		functions := functionsOf(s.language, s.tests())
		helpers := map[string]bool{}
		for _, f := range functions {
			helpers[f.name] = canFail(f.body, helpers)
		}
		for _, test := range testsAmong(functions, s) {
			if !canFail(test.body, helpers) {
				found := s.siteOf(test, "The test "+brief(test.name)+" asserts nothing that could be false.")
				found.kind = test.name
				sites = append(sites, found)
			}
		}
		return sites
	})
}

func testsAmong(functions []*function, s *source) []*function {
	c := s.tests()
	if s.language == syntax.JavaScript {
		var tests []*function
		for i := range c {
			if oneOf(c[i].Text, "it", "test") && c.at(i-1) != "." && c.at(i+1) == "(" && c.isKind(i+2, syntax.String) && c.at(i+3) == "," {
				tests = append(tests, &function{name: unquote(c[i+2].Text), line: c[i].Line, body: c[i+3 : max(i+3, c.next(i+1))]})
			}
		}
		return tests
	}
	return slices.DeleteFunc(functions, func(f *function) bool {
		marks := c.since(f.first, "}")
		switch s.language {
		case syntax.Go:
			return !strings.HasPrefix(f.name, "Test") || !f.parameters.has("T")
		case syntax.Python:
			return !strings.HasPrefix(f.name, "test") || marks.has("fixture")
		}
		return !containsAny(marks.String(), "[ test ]", ":: test ]", "@ Test ", "[ Test ]", "[ Fact ]", "[ TestMethod ]") || marks.has("should_panic", "expected")
	})
}

func canFail(body code, helpers map[string]bool) bool {
	for i := 0; i < len(body); i++ {
		switch {
		case body[i].Text == "?", body[i].Text == "t" && oneOf(body.at(i-1), "(", ",") && oneOf(body.at(i+1), ",", ")"), helpers[body[i].Text]:
			return true
		case body[i].Kind == syntax.Word && isAssertion(body[i].Text):
			statement := body.until(i, ";", "{")
			if !isTautology(statement) {
				return true
			}
			i += len(statement)
		}
	}
	return false
}

func isAssertion(name string) bool {
	lower := strings.ToLower(name)
	return containsAny(lower, "assert", "expect", "require", "should", "verif", "check", "fatal", "fail", "raise", "throw", "warns", "panic", "unwrap", "equal", "snapshot") ||
		oneOf(lower, "error", "errorf", "done", "ok", "is", "rejects") || strings.HasPrefix(lower, "test") && lower != "testing"
}

// isTautology accepts an assertion about constants alone, or one that compares a value with itself.
func isTautology(assertion code) bool {
	var values []code
	if assertion.at(0) == "assert" && !oneOf(assertion.at(1), "(", ".", "!") {
		values = assertion.until(1, ",").split("==", "is")
	} else {
		for i := 0; i < len(assertion); i = assertion.next(i) {
			if assertion[i].Text == "(" {
				values = append(values, assertion.inside(i).split(",", "==", "===")...)
			}
		}
	}
	values = slices.DeleteFunc(values, func(value code) bool { return len(value) == 1 && value[0].Text == "t" })
	if len(values) == 2 && !values[0].has("(") && values[0].String() == values[1].String() {
		return true
	}
	isConstant := func(value code) bool { return isLiteral(value) && !value.has("(", "{") }
	return len(values) > 0 && !slices.ContainsFunc(values, func(value code) bool { return !isConstant(value) }) &&
		!assertion.has("Error", "Errorf", "Fatal", "Fatalf", "fail", "panic", "throw", "raise", "false", "False")
}
