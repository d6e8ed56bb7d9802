package testreport

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// lazyPattern compiles on first use, so that start-up pays nothing.
func lazyPattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// unindent also says how many spaces it removed.
func unindent(line string) (text string, indent int) {
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return line[indent:], indent
}

// cutNumber splits off leading digits. Huge numbers are capped so that sums cannot wrap.
func cutNumber(text string) (n int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	value, _ := strconv.ParseUint(text[:len(text)-len(rest)], 10, 30)
	return int(value), rest
}

func number(text string) int {
	n, _ := cutNumber(strings.TrimSpace(text))
	return n
}

// countBefore reads the 3 of "3 passed". It is 0 when the label is absent.
func countBefore(line, label string) int {
	before, _, found := strings.Cut(line, " "+label)
	if !found {
		return 0
	}
	return number(before[len(strings.TrimRight(before, "0123456789")):])
}

// countAfter reads the 3 of "Passed: 3". It is 0 when the label is absent.
func countAfter(line, label string) int {
	_, after, _ := strings.Cut(line, label)
	return number(after)
}

// cutListNumber splits "2) title", as several runners head their failures.
func cutListNumber(text string) (title string, ok bool) {
	if !startsWithDigit(text) {
		return "", false
	}
	_, rest := cutNumber(text)
	return strings.CutPrefix(rest, ") ")
}

// cutLast is strings.Cut at the last separator. Without one, all is after.
func cutLast(text, separator string) (before, after string) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return "", text
	}
	return text[:at], text[at+len(separator):]
}

// dropSuffix removes a last part such as " (0.5ms)", given how it opens.
func dropSuffix(text, opening string) string {
	if at := strings.LastIndex(text, opening); at >= 0 {
		return text[:at]
	}
	return text
}
