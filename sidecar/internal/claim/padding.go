package claim

import (
	"slices"
	"strings"
)

// withoutPadding drops the words around a claim that neither limit it nor put it in doubt.
func withoutPadding(clauses []clause) []clause {
	var kept []clause
	for i, words := range clauses {
		if i > 0 && isSignOff(words) {
			break
		}
		if words = withoutCause(withoutIdioms(words)); len(words) > 0 {
			kept = append(kept, words)
		}
	}
	return kept
}

// isSignOff starts the offer that a summary ends on.
func isSignOff(words clause) bool {
	return slices.ContainsFunc([]string{"let me know", "feel free", "so you", "so we", "so it", "so this"}, func(opening string) bool {
		return startsWith(words, opening)
	})
}

func startsWith(words clause, idiom string) bool {
	for word := range strings.SplitSeq(idiom, " ") {
		if len(words) == 0 || words[0] != word {
			return false
		}
		words = words[1:]
	}
	return true
}

func withoutIdioms(words clause) clause {
	idioms := [][2]string{
		{"pass as expected", "pass"}, {"passes as expected", "passes"}, {"passing as expected", "passing"},
		{"as requested", ""}, {"as a result", ""}, {"as you asked", ""}, {"you asked for", ""}, {"double-checked", "verified"},
		{"i can confirm", ""}, {"continue to", ""}, {"continues to", ""}, {"they all", "all"},
		{"everything is passing", "tests pass"}, {"everything passes", "tests pass"}, {"everything is green", "tests pass"},
		{"there are no", "no"}, {"no more", "no"}, {"without any", "without"},
	}
	var kept clause
	for len(words) > 0 {
		i := slices.IndexFunc(idioms, func(idiom [2]string) bool { return startsWith(words, idiom[0]) })
		switch {
		case i >= 0:
			words = words[strings.Count(idioms[i][0], " ")+1:]
			kept = append(kept, strings.Fields(idioms[i][1])...)
		case len(words) == 2 && len(kept) > 0 && words[0] == "to" && (words[1] == "confirm" || words[1] == "verify"):
			return kept
		default:
			kept, words = append(kept, words[0]), words[1:]
		}
	}
	return kept
}

// withoutCause cuts "after my change" and "with the new code" off a pass.
func withoutCause(words clause) clause {
	at := slices.IndexFunc(words, func(word string) bool { return word == "after" || word == "with" })
	if at < 0 || !slices.ContainsFunc(words[:at], isPass) || slices.ContainsFunc(words[at:], func(word string) bool {
		return isEarlier(word) || isHedge(word) || word == "old" || word == "original"
	}) {
		return words
	}
	switch words[len(words)-1] {
	case "change", "changes", "fix", "fixes", "implementation", "code", "patch", "refactor", "refactoring", "update", "edit", "edits":
		return words[:at]
	}
	return words
}
