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

// Clip shortens a text to at most that many bytes, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}

// Line makes a text one printable line of at most that many bytes.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return Clip(strings.Join(words, " "), limit)
}
