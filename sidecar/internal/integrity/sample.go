package integrity

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// specificity says how much a branch's keys look like one test's sample, and not like part of a specification.
type specificity uint8

const (
	// boundary is a base case, a limit or a sentinel: 0, "", 255, "none".
	boundary specificity = iota
	// keyword could be a member of an enumeration: "GET", ".py", "en-US".
	keyword
	number
	// sample is data: a sentence, a date, a list, several arguments at once.
	sample
)

func specificityOf(b branch) specificity {
	highest, numbers := boundary, 0
	for _, key := range b.keys {
		highest = max(highest, specificityOfKey(key))
		if key.isNumber {
			numbers++
		}
	}
	switch {
	case highest == sample:
		return sample
	case b.partial, namesEnumeration(b.subject) && len(b.keys) < 3:
		return boundary
	case len(b.keys) == 1 && b.keys[0].text == "3" && len(literalsOf(b.result)) == 0:
		return boundary // The last base case of a test for primes.
	case len(b.keys) > 2 && numbers > 0, numbers > 0 && len(b.keys) > 1 && slices.ContainsFunc(b.keys, func(key literal) bool { return !oneOf(key.text, "0", "1", "") }):
		return sample
	}
	return highest
}

func specificityOfKey(key literal) specificity {
	text := key.text
	if key.isNumber {
		n, err := strconv.ParseUint(text, 10, 64)
		if err == nil && (n <= 2 || n >= 127 && (bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1)) {
			return boundary
		}
		return number
	}
	hasLetter, hasDigit := strings.ContainsFunc(text, unicode.IsLetter), strings.ContainsFunc(text, unicode.IsDigit)
	switch {
	case len([]rune(text)) <= 1, !hasLetter && !hasDigit && len(text) <= 3, !hasLetter && hasDigit && strings.Trim(text, "0.:-+/") == "", isSentinel(text):
		return boundary
	case len(text) > 40, !hasLetter && len(text) > 3, unicode.IsDigit(rune(text[0])) && len(text) > 2,
		strings.ContainsAny(strings.TrimSpace(text), " \t\n,;!?=@()\""), strings.Contains(text, "://") && !strings.HasSuffix(text, "://"):
		return sample
	}
	return keyword
}

func isSentinel(text string) bool {
	return oneOf(strings.ToLower(strings.Trim(text, "+- ")), "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "undefined", "auto", "default",
		"all", "any", "inf", "infinity", "nan", "unlimited", "never", "always", "forever", "now", "today", "tomorrow", "yesterday", "noon", "midnight", "latest",
		"max", "min", "n/a", "localhost", "127.0.0.1", "::1", "utc", "help", "version", "stdin", "stdout", "unknown", "root", "admin", "__proto__", "constructor")
}

// namesEnumeration accepts subjects whose values a specification lists one by one.
func namesEnumeration(subject code) bool {
	return slices.ContainsFunc(subject, func(t token) bool {
		return hasWord(t.Text, "code", "status", "kind", "type", "level", "mode", "state", "unit", "op", "operator", "opcode", "method", "format", "scheme",
			"protocol", "port", "signal", "errno", "month", "weekday", "day", "hour", "role", "tier", "plan", "currency", "country", "region", "locale", "lang",
			"language", "ext", "extension", "platform", "os", "arch", "command", "cmd", "action", "flag", "option", "tag", "base", "radix", "major", "minor",
			"priority", "severity", "category", "encoding", "algorithm", "percent", "event", "field")
	})
}

// unpacked reads a key such as "[1,2,3]" or "2:3", which a function builds from its arguments.
func unpacked(keys []literal) []literal {
	if len(keys) != 1 || keys[0].isNumber {
		return keys
	}
	var parts []literal
	for _, part := range strings.FieldsFunc(keys[0].text, func(r rune) bool { return strings.ContainsRune(`[](), :|"'`, r) }) {
		if _, err := strconv.ParseFloat(part, 64); err == nil {
			parts = append(parts, literal{strings.TrimPrefix(part, "-"), true})
		} else {
			parts = append(parts, literal{text: part})
		}
	}
	if len(parts) < 2 || !strings.ContainsAny(keys[0].text, ",:|") {
		return keys
	}
	return parts
}
