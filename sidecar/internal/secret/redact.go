package secret

import "strings"

// Mark stands where a secret was.
const Mark = "[REDACTED]"

// Redact replaces secret-shaped strings with Mark, in linear time. It keeps
// the lines and the code around them, so a redacted diff can still be judged.
func Redact(text string) string {
	text = redactPrivateKeys(text)
	text = replaceRuns(text, isWordByte, afterName)
	text = replaceRuns(text, isWordByte, vendorToken)
	return replaceRuns(text, isBase64Byte, randomString)
}

// A finder looks at the run text[start:end], and gives the span of a secret
// that begins at or after start. An empty span means none.
type finder func(text string, start, end int) (from, to int)

func replaceRuns(text string, inRun func(byte) bool, find finder) string {
	var out strings.Builder
	copied := 0
	for start := 0; start < len(text); start++ {
		end := skip(text, start, inRun)
		if end == start {
			continue
		}
		if from, to := find(text, start, end); to > from {
			out.WriteString(text[copied:from])
			out.WriteString(Mark)
			copied, end = to, to
		}
		start = end - 1
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func skip(text string, i int, while func(byte) bool) int {
	for i < len(text) && while(text[i]) {
		i++
	}
	return i
}

func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isUpper(b byte) bool        { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool        { return 'a' <= b && b <= 'z' }
func isAlphanumeric(b byte) bool { return isDigit(b) || isUpper(b) || isLower(b) }
func isWordByte(b byte) bool     { return isAlphanumeric(b) || b == '_' || b == '-' }
func isBase64Byte(b byte) bool   { return isAlphanumeric(b) || b == '+' || b == '/' }
func isBlank(b byte) bool        { return b == ' ' || b == '\t' }
func isQuote(b byte) bool        { return b == '"' || b == '\'' || b == '`' }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
