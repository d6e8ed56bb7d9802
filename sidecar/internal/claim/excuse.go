package claim

import (
	"slices"
	"strconv"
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
