package runner

import (
	"slices"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/testreport"
)

// names recognises a test under the spellings of different reporters:
// "Cart > adds", "Cart adds" and plain "adds".
type names map[string]bool

func namesOf(tests []testreport.Test) names {
	known := names{}
	for _, test := range tests {
		for _, spelling := range spellings(test.Name) {
			known[spelling] = true
		}
	}
	return known
}

// without returns the tests that are not known.
func (n names) without(tests []testreport.Test) []testreport.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test testreport.Test) bool {
		return slices.ContainsFunc(spellings(test.Name), func(spelling string) bool { return n[spelling] })
	})
}

func spellings(name string) []string {
	last := name
	for _, separator := range []string{" > ", " › ", "::"} {
		if at := strings.LastIndex(last, separator); at >= 0 {
			last = last[at+len(separator):]
		}
	}
	return []string{lettersAndDigits(name), lettersAndDigits(last)}
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
