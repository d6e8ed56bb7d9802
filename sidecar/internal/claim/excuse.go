package claim

import (
	"slices"
	"strconv"
	"strings"
)

// excuse says that the failing tests are not the change's doing.
type excuse struct {
	sentence  string
	universal bool
	count     int
}

func findExcuses(sentences []sentence) []excuse {
	var found []excuse
	for _, s := range sentences {
		words := slices.Concat(s.clauses...)
		if s.aside || slices.ContainsFunc(words, isHedge) || slices.ContainsFunc(words, isRepair) {
			continue
		}
		for _, words := range s.clauses {
			if e, ok := parseExcuse(words); ok {
				e.sentence = s.text
				found = append(found, e)
				break
			}
		}
	}
	return found
}

func parseExcuse(words clause) (excuse, bool) {
	if !slices.ContainsFunc(words, isFail) {
		return excuse{}, false
	}
	e, excused := excuse{count: noCount}, false
	for i := 0; i < len(words); i++ {
		word := words[i]
		number, err := strconv.Atoi(word)
		switch {
		case word == "not" && i+1 < len(words) && (words[i+1] == "related" || words[i+1] == "caused"):
			excused = true
			i++
		case isExcuse(word):
			excused = true
		case err == nil && number > 0:
			e.count = number
		case word == "all":
			e.universal = true
		case !isFail(word) && !isExcuseFiller(word) && !namesATest(word):
			return excuse{}, false
		}
	}
	return e, excused
}

// namesATest knows "TestAdd", "`test_add`" and the "in" before them.
func namesATest(word string) bool { return word == "in" || mentionsTests(word) }

func isExcuse(word string) bool {
	return word == "pre-existing" || word == "preexisting" || word == "unrelated" || word == "flaky" || word == "flakes" || word == "already"
}

func isExcuseFiller(word string) bool {
	switch word {
	case "test", "tests", "remaining", "these", "those", "this", "there", "were", "was", "to", "by", "my", "our", "change", "changes",
		"work", "fix", "before", "on", "main", "master", "just", "only", "note", "remain", "one", "two", "three", "issues", "completely":
		return true
	}
	return isFiller(word)
}

// ownsUp gives the last sentence that an admission of a failing test covers, or -1. One that says
// that the failure remains covers them all. Any other may be the story of the bug, which a later claim ends.
func ownsUp(sentences []sentence) (last int) {
	last = -1
	for i, s := range sentences {
		words := slices.Concat(s.clauses...)
		aboutTests := slices.ContainsFunc(words, mentionsTests)
		if !slices.ContainsFunc(s.clauses, func(words clause) bool { return admits(words, aboutTests) }) {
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

func admits(words clause, aboutTests bool) bool {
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

func isRepair(word string) bool {
	return word == "fixed" || word == "fixes" || word == "fixing" || word == "resolved" || word == "repaired"
}

// isReport knows the short openings of a summary, such as "Fixed it" and "Implementation complete".
func isReport(word string) bool {
	return strings.HasSuffix(word, "ed") || word == "complete" || word == "done" || word == "yes" || word == "good" || word == "success"
}

func mentionsTests(word string) bool {
	about, _ := topicOf(word)
	return about == topicTests || strings.Contains(word, "test") && !strings.Contains(word, "latest") || strings.Contains(word, ".spec")
}
