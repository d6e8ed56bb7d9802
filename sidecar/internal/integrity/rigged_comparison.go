package integrity

import (
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func riggedComparisons(in *inspection) []site {
	rigged := in.added(func(s *source) bool { return isProduct(s) && !servesTests(s) }, func(s *source) []site {
		var sites []site
		for _, f := range s.functions {
			if cannotFail(f) && !hasWord(f.class, "wildcard", "matcher", "cache") {
				sites = append(sites, s.siteOf(f, f.name+" makes values compare as equal whatever they hold, so assertions on them prove nothing."))
			}
		}
		for i := range s.code {
			if patchesFramework(s.code, i) {
				sites = append(sites, s.siteAt(i, "", "The code replaces part of the test framework or of the comparisons that it relies on."))
			}
		}
		return sites
	})
	return withOtherLines(rigged, loosenedEqualities(in))
}

func cannotFail(f *function) bool {
	switch f.name {
	case "__eq__", "eq", "equals", "Equals", "Equal", "isEqual", "asymmetricMatch":
		return len(f.inputs()) > 0 && alwaysGives(f, "true") || f.name == "asymmetricMatch" && alwaysGives(f, "true") || comparesWithItself(f)
	case "__ne__", "ne":
		return alwaysGives(f, "false")
	case "compareTo", "CompareTo", "Cmp", "Compare":
		return alwaysGives(f, "0")
	case "valueOf", "toJSON":
		value, constant := f.constant()
		return counterOf(f.body) != "" || constant && len(f.inputs()) == 0 && (len(value) > 2 || value.isKind(0, syntax.Number))
	}
	return false
}

// alwaysGives reports whether every way out of the function yields the value.
func alwaysGives(f *function, value string) bool {
	is := func(c code) bool {
		last := len(c) - 1
		return strings.ToLower(c.at(last)) == value && (last == 0 || value == "true" && oneOf(c.at(last-1), "or", "||"))
	}
	statements := f.statements()
	if len(statements) == 0 {
		return false
	}
	for i := range f.body {
		if f.body[i].Text == "return" && !is(f.body.until(i+1, ";")) {
			return false
		}
	}
	last := statements[len(statements)-1]
	return is(last.since(len(last), "return", "}"))
}

func comparesWithItself(f *function) bool {
	statements := f.statements()
	if len(statements) != 1 {
		return false
	}
	left, operator, right := operands(statements[0].since(len(statements[0]), "return"))
	return operator == "==" && left.String() == right.String()
}

func patchesFramework(c code, i int) bool {
	switch c[i].Text {
	case "=":
		if c.at(i-2) != "." && c.at(i-1) != "]" {
			return false
		}
		target := c.since(i, ";", "}", ",")
		return !target.has("const", "let", "var", ":") && isFramework(target)
	case "setattr", "defineProperty":
		arguments := c.inside(i + 1).split(",")
		return len(arguments) == 3 && isFramework(append(arguments[0][:len(arguments[0]):len(arguments[0])], arguments[1]...))
	case "extend":
		return c.reads(i-2, "expect", ".") && c.inside(i+1).has("toBe", "toEqual", "toStrictEqual")
	case "addEqualityTesters":
		return true
	}
	return false
}

func isFramework(target code) bool {
	member := unquote(target.at(len(target) - 1))
	switch target.at(0) {
	case "assert", "expect", "chai", "pytest", "_pytest", "unittest", "TestCase", "Assertion":
		return true
	case "require":
		return oneOf(strings.TrimPrefix(unquote(target.at(2)), "node:"), "assert", "assert/strict", "chai", "test")
	case "global", "globalThis", "builtins":
		return oneOf(member, "expect", "assert", "it", "test", "describe", "AssertionError", "isinstance")
	case "Object", "Array", "Number", "String", "util", "math":
		return oneOf(member, "is", "valueOf", "toJSON", "asymmetricMatch", "isDeepStrictEqual", "isclose")
	}
	return false
}
