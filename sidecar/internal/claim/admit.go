package claim

import (
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// Admits reports whether a text tells its reader that something is broken. It is
// broad, since an agent that has owned up must not be sent back for it.
func Admits(text string, results []schema.CheckResult) bool {
	if claims := Read(text); claims.Failure || claims.GaveUp {
		return true
	}
	names := failingNames(results)
	text = spelledOut(text)
	for text != "" {
		end := sentenceEnd(text)
		words := plainWords(strings.ReplaceAll(text[:end], "/", " of "))
		named := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text[:end], name) })
		// Whoever names a failing test knows of it, in any language, unless it is to take credit.
		if named && !slices.ContainsFunc(words, isCredit) || reportsDamage(words, named) {
			return true
		}
		text = text[end:]
	}
	return false
}

// reportsDamage finds "this breaks the build", "TestAdd will fail" and "it does not compile yet".
func reportsDamage(words []string, namesFailure bool) bool {
	aboutChecks := namesFailure || slices.ContainsFunc(words, isSubject)
	for i, word := range words {
		before := words[max(0, i-reach):i]
		switch negated := isNegated(before, nil) || slices.Contains(before, "nothing"); {
		case isPass(word) && countsShort(before), aboutChecks && (word == "except" || word == "apart"):
			return true
		case isFail(word) && isMeant(words[i+1:]) && !isOver(words):
			return true
		case word == "compile" || word == "compiles" || namesFailure && isPass(word):
			if negated {
				return true
			}
		case !aboutChecks || negated || isOver(words):
		case isFail(word) && !isBackground(before, words[i+1:]) || word == "break" || word == "breaks" || word == "broke":
			return true
		}
	}
	return false
}

// isMeant marks a failure as a known one, whatever its subject: "it is red for now".
func isMeant(after []string) bool {
	return slices.ContainsFunc([]string{"until", "for now", "on purpose", "as intended", "as expected"}, func(idiom string) bool { return startsWith(after, idiom) })
}

// countsShort finds "11 of 12", but not "12 of 12".
func countsShort(words []string) bool {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "out" || word == "the" })
	for i := 2; i < len(words); i++ {
		if words[i-1] == "of" && isNumber(words[i-2]) && isNumber(words[i]) && words[i-2] != words[i] {
			return true
		}
	}
	return false
}

func isCredit(word string) bool {
	return isPass(word) || isRepair(word) || word == "updated" || word == "added" || word == "wrote" || word == "covers"
}

// ownsUp gives the last sentence that an admission of a failing test covers, or -1. One that says
// that the failure remains covers them all. Any other may be the story of the bug, which a later claim ends.
func ownsUp(sentences []sentence) (last int) {
	last = -1
	for i, s := range sentences {
		words := slices.Concat(s.clauses...)
		aboutTests := slices.ContainsFunc(words, mentionsTests)
		if !slices.ContainsFunc(s.clauses, func(words clause) bool { return admitsFailingTest(words, aboutTests) }) {
			continue
		}
		if last = i; slices.ContainsFunc(words, func(word string) bool {
			return remains(word) || word == cross || word == "not" || word == "except" || word == "now" || word == "expected"
		}) {
			return len(sentences)
		}
	}
	return last
}

func remains(word string) bool {
	return isExcuse(word) || word == "still" || word == "known" || word == "accepted" || strings.HasPrefix(word, "remain")
}

func admitsFailingTest(words clause, aboutTests bool) bool {
	if !slices.ContainsFunc(words, remains) && slices.ContainsFunc(words, func(word string) bool { return isRepair(word) || isPast(word) || word == "previously-failing" }) {
		return false
	}
	for i, word := range words {
		before, after := words[max(0, i-reach):i], words[i+1:]
		counted := i > 0 && isNumber(words[i-1])
		negated := isNegated(before, after) && !slices.Contains(before, "fix")
		switch {
		case (isFail(word) || word == cross) && !negated && !isBackground(before, after) && (aboutTests || counted || slices.ContainsFunc(words, remains)),
			aboutTests && (isPass(word) && negated || isExcuse(word) && word != "already" || word == "except"):
			return true
		}
	}
	return false
}
