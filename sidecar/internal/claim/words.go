package claim

import (
	"strings"
	"unicode"
)

// spelledOut is the text in lower case, with "not" as a word of its own.
func spelledOut(text string) string {
	return strings.NewReplacer("n't", " not", "n’t", " not", "cannot", "can not").Replace(strings.ToLower(text))
}

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isSubject(word string) bool {
	switch word {
	case "test", "tests", "suite", "specs", "checks", "build", "lint", "linter", "typecheck", "ci",
		"pytest", "unittest", "jest", "vitest", "mocha", "linting", "eslint", "ruff", "clippy", "mypy", "tsc":
		return true
	}
	return false
}

func isPass(word string) bool {
	switch word {
	case "pass", "passes", "passed", "passing", "green", "succeed", "succeeds", "succeeded", "successful", "successfully", "ok":
		return true
	}
	return false
}

func isFail(word string) bool {
	switch word {
	case "fail", "fails", "failed", "failing", "failure", "failures", "red", "broken":
		return true
	}
	return false
}

func isNegation(word string) bool {
	switch word {
	case "not", "no", "none", "never", "without", "zero", "0", "unable":
		return true
	}
	return false
}

// isCondition starts a phrase that asserts nothing about the present.
func isCondition(word string) bool {
	switch word {
	case "if", "whether", "unless", "until", "once", "when", "should", "would", "will", "might", "may", "must", "ensure", "hope", "hopefully":
		return true
	}
	return false
}

// isPast marks a failure as one that is over.
func isPast(word string) bool {
	switch word {
	case "fixed", "fixes", "resolved", "repaired", "previously", "formerly", "was", "were":
		return true
	}
	return false
}

// isAbility includes "ca", which is what "can't" leaves.
func isAbility(word string) bool {
	return word == "can" || word == "ca" || word == "could" || word == "able"
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

func isRepair(word string) bool {
	return word == "fixed" || word == "fixes" || word == "fixing" || word == "resolved" || word == "repaired"
}
