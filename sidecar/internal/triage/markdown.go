package triage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"loopllm/sidecar/internal/forge"
)

var (
	htmlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?(-->|$)`) })
	code        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?(```|$)|~~~.*?(~~~|$)|`[^`\n]*`") })
	// scaffold is a line that a template brings: a heading, a bare label, a box to tick, an empty item or field.
	scaffold = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*(#{1,6} .*|\*\*[^*\n]*\*\*:?|[-*] \[[ x]\].*|(\d+\.|[-*_=]+)|_no response_|n/a|[\pL ]{1,30}:)[ \t\r]*$`)
	})
	closing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?::[ \t]*|[ \t]+)` +
			`(?:gh-|([\w.-]+/[\w.-]+)?#|https?://[^/\s]+/([\w.-]+/[\w.-]+)/issues/)(\d+)\b`)
	})
)

// prose is a text without its comments and code, where a reference links nothing.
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
	for _, match := range closing().FindAllStringSubmatch(prose(pull.Title)+"\n"+prose(pull.Body), -1) {
		named := match[1] + match[2]
		if number, err := strconv.Atoi(match[3]); err == nil && (named == "" && isLocal || strings.EqualFold(named, repository)) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
