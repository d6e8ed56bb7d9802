// Package plain makes foreign text safe and short enough to show.
package plain

import (
	"strconv"
	"strings"
	"unicode"
)

// Inline spells out control characters, so that a name or a command from the
// repository cannot move the cursor, fake a line or reorder what a person approves.
func Inline(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
