package plain

import (
	"fmt"
	"strings"
)

// Count spells a number of things: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some names the first few of a list.
func Some(items []string) string { return SomeApart(items, ", ") }

// SomeApart is Some with another separator.
func SomeApart(items []string, separator string) string {
	const shown = 3
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}
