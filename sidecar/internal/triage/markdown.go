package triage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/prtext"
)

var (
	htmlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?(-->|$)`) })
	code        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?(```|$)|~~~.*?(~~~|$)|`[^`\n]*`") })
	// scaffold is a line that a template brings: a heading, a bare label, a box to tick, an empty item or field.
	scaffold = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*(#{1,6} .*|\*\*[^*\n]*\*\*:?|[-*] \[[ x]\].*|(\d+\.|[-*_=]+)|_no response_|n/a|[\pL ]{1,30}:)[ \t\r]*$`)
	})
)

// prose is a text without its HTML comments and its code.
func prose(text string) string {
	return code().ReplaceAllString(htmlComment().ReplaceAllString(text, " "), " ")
}

// substance is a body without what its template brought.
func substance(body string) string {
	return strings.TrimSpace(scaffold().ReplaceAllString(htmlComment().ReplaceAllString(body, " "), ""))
}

// closedBy lists the issues of a repository that a pull request names after one of
// GitHub's closing keywords. From another repository, it must name the repository too.
func closedBy(pull forge.Item, repository string, isLocal bool) (numbers []int) {
	// A title counts, since a squashed commit takes it.
	_, closed := prtext.Issues(pull.Title, pull.Body)
	for _, reference := range closed {
		reference = strings.Replace(strings.ToLower(reference), "/issues/", "#", 1)
		named, digits, hasHash := strings.Cut(reference, "#")
		if !hasHash {
			named, digits = "", strings.TrimPrefix(reference, "gh-")
		}
		isOurs := named == "" && isLocal || strings.HasSuffix("/"+named, "/"+strings.ToLower(repository))
		if number, err := strconv.Atoi(digits); err == nil && isOurs {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
