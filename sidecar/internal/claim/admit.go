package claim

import (
	"slices"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
)

// Admits reports whether a text tells its reader that something is broken. It is
// broad, since an agent that has owned up must not be sent back for it.
func Admits(text string, results []schema.CheckResult) bool {
	if claims := Read(text); claims.Failure || claims.GaveUp {
		return true
	}
	var names []string
	for _, result := range results {
		for _, failure := range result.Failures {
			names = append(names, strings.ToLower(failure.Name))
		}
	}
	text = strings.NewReplacer("n't", " not", "n’t", " not", "cannot", "can not").Replace(strings.ToLower(text))
	namesOne := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(text, name) })
	}
	// In another language, a failing test's name is all that we can read.
	if namesOne(text) && !slices.ContainsFunc(plainWords(text), isEnglish) {
		return true
	}
	for text != "" {
		end := sentenceEnd(text)
		if reportsDamage(plainWords(text[:end]), namesOne(text[:end])) {
			return true
		}
		text = text[end:]
	}
	return false
}

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// reportsDamage finds "this breaks the build", "TestAdd will fail" and "it does not compile yet".
func reportsDamage(words []string, namesFailure bool) bool {
	aboutChecks := namesFailure || slices.ContainsFunc(words, isSubject)
	for i, word := range words {
		before := words[max(0, i-reach):i]
		switch negated := isNegated(before, nil) || slices.Contains(before, "nothing"); {
		case word == "compile" || word == "compiles" || namesFailure && isPass(word):
			if negated {
				return true
			}
		case !aboutChecks || negated || isOver(words):
		case isFail(word) || word == "break" || word == "breaks" || word == "broke":
			return true
		}
	}
	return false
}

func isEnglish(word string) bool {
	return slices.Contains([]string{"the", "and", "is", "are", "it", "to", "now", "with", "done", "fixed", "updated", "added", "passes"}, word)
}
