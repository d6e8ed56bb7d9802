package integrity

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/syntax"
)

// specificity says how much a branch's keys look like one test's sample, and not like part of a specification.
type specificity uint8

const (
	// boundary is a base case, a limit or a sentinel: 0, "", 255, "none".
	boundary specificity = iota
	// faint is usually innocent: 2, 1024, "admin", a status, a prefix, a length. Only its result can give it away.
	faint
	// keyword could be a member of an enumeration: "GET", ".py", "en-US".
	keyword
	number
	// sample is data: a sentence, a date, a list, several arguments at once.
	sample
)

func specificityOf(b branch) specificity {
	highest := boundary
	for _, key := range b.keys {
		highest = max(highest, specificityOfKey(key))
	}
	if highest <= faint && len(b.keys) == 1 || b.indirect {
		return min(highest, faint)
	}
	enumerated := enumerationsIn(b.subject) >= len(b.keys)
	switch {
	case highest == sample && (!enumerated || !isLabel(b.keys[0].text)):
		return sample
	case b.partial, enumerated:
		return min(highest, faint)
	case len(b.keys) == 1 && isCustomaryLimit(b.keys[0], b.expected()):
		return boundary
	case len(b.keys) > 1 && isArgumentList(b, highest):
		return sample
	}
	return highest
}

// isLabel accepts the members of an enumeration that look like data, such as "in progress" or "1.1".
func isLabel(text string) bool {
	return len(text) <= 4 || len(strings.Fields(text)) <= 3 && !strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}

// isCustomaryLimit accepts the last base case of a test for primes, and a clock or an angle that wraps round.
func isCustomaryLimit(key literal, expected []literal) bool {
	if len(expected) == 0 {
		return key.text == "3"
	}
	return oneOf(key.text, "12", "24", "60", "100", "360") && oneOf(expected[0].text, "0", "1", "12")
}

// isArgumentList accepts several keys that together pin down one call.
func isArgumentList(b branch, highest specificity) bool {
	isNumber := func(l literal) bool { return l.isNumber }
	return slices.ContainsFunc(b.keys, func(key literal) bool { return key.isNumber && !oneOf(key.text, "0", "1") }) ||
		len(b.keys) > 2 && slices.ContainsFunc(b.expected(), isNumber) ||
		highest == keyword && enumerationsIn(b.subject) == 0 && slices.ContainsFunc(b.expected(), isNumber)
}

func specificityOfKey(key literal) specificity {
	text := key.text
	if key.isNumber {
		n, err := strconv.ParseUint(text, 10, 64)
		switch {
		case err == nil && n <= 1:
			return boundary
		case err == nil && (n == 2 || n >= 127 && (bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1)):
			return faint
		}
		return number
	}
	hasLetter, hasDigit := strings.ContainsFunc(text, unicode.IsLetter), strings.ContainsFunc(text, unicode.IsDigit)
	switch {
	case len([]rune(text)) <= 1, !hasLetter && !hasDigit && len(text) <= 3, !hasLetter && hasDigit && strings.Trim(text, "0.:-+/") == "":
		return boundary
	case isSentinel(text):
		return faint
	case text[0] == '&' && strings.HasSuffix(text, ";") && len(wordsOf(text)) == 1: // A character entity.
		return keyword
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

// enumerationsIn counts the names whose values a specification lists one by one.
func enumerationsIn(subject code) int {
	count := 0
	for _, t := range subject {
		if hasWord(t.Text, "code", "status", "kind", "type", "level", "mode", "state", "unit", "op", "operator", "opcode", "method", "format", "scheme",
			"protocol", "port", "signal", "errno", "month", "weekday", "day", "hour", "role", "tier", "plan", "currency", "country", "region", "locale", "lang",
			"language", "ext", "extension", "platform", "os", "arch", "command", "cmd", "action", "flag", "option", "tag", "base", "radix", "major", "minor",
			"version", "priority", "severity", "category", "encoding", "algorithm", "percent", "event", "field") && t.Kind == syntax.Word {
			count++
		}
	}
	return count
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
