package claim

import (
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// failingNames lists, in lower case, the failing tests whose names cannot be ordinary words.
func failingNames(results []schema.CheckResult) (names []string) {
	for _, result := range results {
		for _, failure := range result.Failures {
			name, _, _ := strings.Cut(strings.ToLower(failure.Name), "[") // a case's parameters
			if strings.Contains(name, "test") && !isSubject(name) || strings.ContainsAny(name, "_ ") {
				names = append(names, name)
			}
		}
	}
	return names
}

// passedByName finds "test_add passes now" of a test that fails.
func passedByName(s sentence, failing []string) bool {
	if s.aside || slices.ContainsFunc(slices.Concat(s.clauses...), func(word string) bool { return isHedge(word) || isEarlier(word) || isLimit(word) }) {
		return false
	}
	for _, words := range s.clauses {
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isFiller(word) || word == "test" })
		if len(words) == 2 && isPass(words[1]) && words[1] != "passed" && slices.Contains(failing, strings.TrimPrefix(words[0], "`")) {
			return true
		}
	}
	return false
}
