package prtext

import (
	"slices"
	"strings"
)

// Diff is what a change is known to do.
type Diff struct {
	// The first two are generous, since a claim is contradicted only for certain.
	TouchesTests, ChangesDocs, ChangesCode bool
}

// The sentences that say, of the whole change, something that its diff can settle.
var (
	saysTestsAdded = pattern(`^(?:(?:also|and|i|we|i've|we've|have|this|pr|change|commit) )*(?:add(?:s|ed)?|wrote|written|includes?|included) ` +
		`(?:(?:an?|the|new|some|more|\d+|unit|regression|integration|comprehensive|thorough|missing) )*tests?(?: cases?)?(?:$| (?:for|to cover|that|which|covering|and|too|as well)\b)` +
		`|^(?:(?:new|unit|regression) )*tests (?:(?:were|are|have been) )?(?:added|included)$`)
	saysNoCode = pattern(`^(?:(?:this|pr|change|it|is|a|there|are|makes) )*(?:(?:docs?|documentation|tests?)[ -]only(?: changes?| update)?|` +
		`no (?:production |source )?code (?:was |is )?change[sd]?|only (?:changes|touches|updates) (?:the )?(?:docs|documentation|readme))$`)
	saysDocsUpdated = pattern(`^(?:(?:also|and|i|we|have) )*update[sd] (?:the )?(?:docs|documentation|readme)$`)
	clauseEnd       = pattern(`[.;,!](?:\s|$)|\s(?:and|with) `)
)

// Contradictions says which of a text's claims the diff shows to be false.
func Contradictions(text string, diff Diff) (found []string) {
	for line := range strings.Lines(hidden().ReplaceAllString(text, "code")) {
		line = strings.ToLower(strings.Trim(line, "-*+ \t\r\n"))
		if strings.HasPrefix(line, "[ ]") || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "#") || len(line) > 1000 || isHedged(line) {
			continue
		}
		for _, clause := range clauseEnd().Split(strings.TrimPrefix(line, "[x] "), -1) {
			switch clause = strings.TrimSpace(clause); {
			case !diff.TouchesTests && saysTestsAdded().MatchString(clause) && (!slices.Contains(words(clause), "add") || strings.HasPrefix(line, clause)):
				found = append(found, "It says that tests were added, but the change adds none.")
			case diff.ChangesCode && saysNoCode().MatchString(clause):
				found = append(found, "It says that no code changed, but the change edits source code.")
			case !diff.ChangesDocs && saysDocsUpdated().MatchString(clause):
				found = append(found, "It says that the documentation was updated, but the change touches none.")
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func isHedged(line string) bool {
	return strings.HasSuffix(line, "?") || slices.ContainsFunc(words(line), func(word string) bool {
		return allAmong([]string{word}, "if applicable necessary needed appropriate relevant or todo later will follow next")
	})
}
