package detect

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
)

// nameChecks adds to each tool's name as little of its folder as makes it unique.
func nameChecks(checks []schema.Check) {
	short := func(check schema.Check) string { return joinWords(check.Name, path.Base(check.Dir)) }
	wanted := map[string]int{}
	for _, check := range checks {
		wanted[short(check)]++
	}
	taken := map[string]bool{}
	for i, check := range checks {
		stem := short(check)
		if wanted[stem] > 1 {
			stem = joinWords(check.Name, check.Dir)
		}
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		taken[name] = true
		checks[i].Name = name
	}
}

func joinWords(tool, dir string) string {
	words := strings.FieldsFunc(strings.ToLower(tool+" "+dir), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "-")
}
