package secret

import (
	"slices"
	"strings"
)

// maxValue bounds each look ahead, which keeps the scan linear.
const maxValue = 512

// afterName finds values that only the word before them gives away.
func afterName(text string, start, end int) (from, to int) {
	name, rest := text[start:end], text[end:min(len(text), end+maxValue)]
	switch {
	case strings.HasPrefix(rest, "://"):
		from, to = urlPassword(rest)
	case strings.EqualFold(name, "bearer") || name == "Basic":
		from, to = credentials(rest)
	default:
		if value := afterOperator(rest); value > 0 {
			from, to = assignedValue(name, rest, value)
		} else if strings.HasPrefix(name, "--") && strings.HasPrefix(rest, " ") {
			from, to = assignedValue(name, rest, 1)
		}
	}
	return end + from, end + to
}

func urlPassword(rest string) (from, to int) {
	authority := rest[:skip(rest, len("://"), func(b byte) bool { return b > ' ' && b != '/' && !isQuote(b) })]
	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority[1:], ':') + 1
	if colon == 0 || at < colon || isPlaceholder(authority[colon+1:at]) {
		return 0, 0
	}
	return colon + 1, at
}

func credentials(rest string) (from, to int) {
	from = skip(rest, 0, isBlank)
	to = skip(rest, from, func(b byte) bool { return isWordByte(b) || strings.IndexByte(".~+/=", b) >= 0 })
	if value := rest[from:to]; from == 0 || len(value) < 12 || !strings.ContainsAny(value, "0123456789=") && !isRandom(value) {
		return 0, 0
	}
	return from, to
}

// afterOperator gives where an assigned value starts, or 0. A comparison is
// no assignment: the critic must see what the code tests for.
func afterOperator(rest string) int {
	i := skip(rest, 0, func(b byte) bool { return isQuote(b) || b == '\\' || b == ']' })
	i = skip(rest, i, isBlank)
	for _, operator := range []string{": str =", ": string =", ": &str =", "string =", ":=", "=>", "=", ":"} {
		if strings.HasPrefix(rest[i:], operator) && !hasPrefix(rest[i:], "==", "::") {
			return skip(rest, i+len(operator), isBlank)
		}
	}
	return 0
}

func snakeCase(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "_")) }

func namesPassword(name string) bool {
	return hasSuffix(snakeCase(name), "password", "passwd", "passphrase", "_pass", "_pwd")
}

func assignedValue(name, rest string, from int) (int, int) {
	password := namesPassword(name)
	if !password && !hasSuffix(snakeCase(name), "secret", "token", "credential", "credentials", "secret_key_base", "_auth",
		"api_key", "apikey", "secret_key", "secretkey", "access_key", "accesskey", "private_key", "privatekey",
		"signing_key", "encryption_key", "accountkey", "master_key") {
		return 0, 0
	}
	if hasPrefix(rest[from:], `\"`, `b"`, `b'`) {
		from++
	}
	if from < len(rest) && isQuote(rest[from]) {
		quote := rest[from]
		to := skip(rest, from+1, func(b byte) bool { return b != quote && b != '\n' })
		value := strings.TrimSuffix(rest[from+1:to], `\`)
		if isPlaceholder(value) || len(value) < 4 || !password && (len(value) < 8 || strings.Contains(value, " ")) {
			return 0, 0
		}
		return from + 1, from + 1 + len(value)
	}
	to := skip(rest, from, func(b byte) bool { return b > ' ' && !isQuote(b) && strings.IndexByte(",;&)", b) < 0 })
	value := rest[from:to]
	if len(value) < 6 || isPlaceholder(value) || strings.ContainsAny(value, "([{") {
		return 0, 0
	}
	// Unquoted, it may well be a variable or a type.
	environment := name == strings.ToUpper(name) && rest[:from] == "="
	setting := password && rest[0] == ':' && (to == len(rest) || rest[to] == '\n' || rest[to] == '\r') &&
		!slices.Contains([]string{"string", "secretstr", "password"}, strings.ToLower(value)) && !strings.Contains(value, ".")
	if environment || setting || hasDigit(value) && (password || len(value) >= 12) {
		return from, to
	}
	return 0, 0
}

func isPlaceholder(value string) bool {
	return hasPrefix(value, "${", "$(", "{", "<", "%s", "%(", Mark) || strings.HasPrefix(value, "$") && value == strings.ToUpper(value)
}
