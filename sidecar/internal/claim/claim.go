// Package claim reads what an agent's English text asserts about its work.
// Read is broad: it asks whether a text speaks of passing or failing at all.
// Hold is narrow: it contradicts only what the text says for certain.
package claim

import (
	"slices"
	"strings"
)

// Claims is what a text asserts. Questions, conditions and hopes assert nothing.
type Claims struct {
	// Success: tests, a build or a linter were run and passed.
	Success bool
	// Failure: they fail now.
	Failure bool
	GaveUp  bool
}

// Read finds the claims in a text.
func Read(text string) Claims {
	claims := readRunnerOutput(text)
	text = strings.NewReplacer("✅", " clean ", "❌", " failed ").Replace(spelledOut(text))
	for text != "" {
		end := sentenceEnd(text)
		if sentence := text[:end]; !strings.HasSuffix(sentence, "?") {
			for clause := range strings.FieldsFuncSeq(strings.ReplaceAll(sentence, " but ", ","), func(r rune) bool { return r == ',' || r == ';' }) {
				claims.read(plainWords(clause))
			}
		}
		text = text[end:]
	}
	return claims
}

// readRunnerOutput knows the lines by which runners sign off, in case they were pasted.
func readRunnerOutput(text string) (claims Claims) {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t>")
		starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
		claims.Failure = claims.Failure || slices.ContainsFunc([]string{"FAILED ", "FAIL\t", "FAIL ", "--- FAIL", "not ok ", "test result: FAILED"}, starts)
		claims.Success = claims.Success || slices.ContainsFunc([]string{"ok  \t", "PASS ", "--- PASS", "test result: ok", "BUILD SUCCESS"}, starts) ||
			starts("Ran ") && strings.Contains(line, " test")
	}
	return claims
}

// reach is how many words apart a subject and its outcome may stand.
const reach = 5

func (c *Claims) read(words []string) {
	for i, word := range words {
		if isCondition(word) && !slices.Contains(words, "ran") { // "when I ran them" is no condition
			return
		}
		before, after := words[max(0, i-reach):i], words[i+1:min(len(words), i+1+reach)]
		c.GaveUp = c.GaveUp || givesUp(before, word, after)
		// "Lint is clean", but not "clean up the tests".
		passes, fails := isPass(word) || isClean(word) && len(after) == 0, isFail(word) && !isBackground(before, after)
		if !passes && !fails || !aboutChecks(before, after) || fails && isOver(slices.Concat(before, after)) {
			continue
		}
		// "No test fails" claims success, and "the tests do not pass" failure.
		if passes != isNegated(before, after) {
			c.Success = true
		} else {
			c.Failure = true
		}
	}
}

// isOver tells "they were failing" from "they were failing after my change".
func isOver(around []string) bool {
	return slices.ContainsFunc(around, isPast) && !slices.Contains(around, "after") && !slices.Contains(around, "still")
}

// isBackground tells "a test for failing uploads", "instead of failing" and "the failing test now passes" from a test that fails.
func isBackground(before, after []string) bool {
	if last := len(before) - 1; last >= 0 && (before[last] == "the" || before[last] == "a") {
		before = before[:last]
	}
	if len(after) > 0 && (mentionsTests(after[0]) || isSubject(after[0])) {
		rest := slices.DeleteFunc(slices.Clone(after[1:]), isFiller)
		return len(rest) > 0 && isPass(rest[0])
	} else if len(before) == 0 {
		return false
	}
	lead := before[len(before)-1]
	return lead == "covering" || lead == "covers" || len(before) > 1 &&
		(lead == "for" && mentionsTests(before[len(before)-2]) || lead == "of" && before[len(before)-2] == "instead")
}

// aboutChecks tells "12 passed" and "the tests pass" from "the law passed".
func aboutChecks(before, after []string) bool {
	counted := len(before) > 0 && isNumber(before[len(before)-1]) && (len(after) == 0 || isNumber(after[0]) || after[0] == "and" || after[0] == "in")
	return counted || slices.ContainsFunc(before, isSubject) || slices.ContainsFunc(after[:min(len(after), 3)], isSubject)
}

// isNegated looks back no further than the start of the phrase.
func isNegated(before, after []string) bool {
	for _, word := range slices.Backward(before) {
		if isNegation(word) {
			return true
		}
		if word == "and" || isPass(word) || isFail(word) || isNumber(word) {
			break
		}
	}
	return len(after) == 1 && after[0] == "0" // "failures: 0"
}

func givesUp(before []string, word string, after []string) bool {
	speaker := slices.Contains(before, "i") || len(before) == 0
	switch word {
	case "give", "giving", "gave":
		return speaker && len(after) > 0 && after[0] == "up" && !isNegated(before, nil)
	case "fix", "finish", "complete", "solve", "resolve":
		return slices.Contains(before, "i") && (slices.Contains(before, "unable") || slices.Contains(before, "failed") ||
			slices.Contains(before, "not") && slices.ContainsFunc(before, isAbility))
	}
	return false
}
