package secret

import (
	"slices"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/syntax"
)

type ownRule struct {
	id   string
	find finder
}

// ownRules cover tokens of a length that gitleaks does not expect, and passwords that a person chose.
// They also read the files that it passes over: a lock file keeps the credentials of a dependency's URL.
func ownRules(file string) [3]ownRule {
	assigned := func(text string, start, end int) (int, int) { return plainPassword(file, text, start, end) }
	return [3]ownRule{{"vendor-token", markedToken}, {"url-password", remotePassword}, {RulePassword, assigned}}
}

func markedToken(text string, start, end int) (from, to int) {
	from, to = vendorToken(text, start, end)
	token := text[from:to]
	if token == "" || hasPrefix(token, "eyJ") || strings.HasSuffix(token, "EXAMPLE") || entropy(token) < 3 || !isRandom(token) && !hasPrefix(token, "AKIA", "ghp_") {
		return 0, 0
	}
	return from, to
}

func remotePassword(text string, _, end int) (from, to int) {
	rest := text[end:min(len(text), end+maxValue)]
	if !strings.HasPrefix(rest, "://") {
		return 0, 0
	}
	from, to = urlPassword(rest)
	password := strings.ToLower(rest[from:to])
	if len(password) < 8 || !hasDigit(password) || strings.ContainsAny(password, "{<$") || strings.Contains(password, "password") ||
		hasPrefix(rest[to:], "@localhost", "@127.") {
		return 0, 0
	}
	return end + from, end + to
}

// plainPassword finds a literal with letters and digits under a password's name, which is too orderly for the generic rule.
func plainPassword(file, text string, start, end int) (from, to int) {
	rest := text[end:min(len(text), end+maxValue)]
	at := afterOperator(rest)
	if name := text[start:end]; at == 0 || !namesPassword(name) {
		return 0, 0
	}
	from, to = assignedValue(text[start:end], rest, at)
	value := strings.ToLower(rest[from:to])
	if len(value) < 8 || !hasDigit(value) || !strings.ContainsFunc(value, unicode.IsLetter) || strings.ContainsAny(value, " {<\\/") || isStandIn(value) {
		return 0, 0
	}
	// Without quotes it is a variable in code, and may be a reference in a setting.
	if language := syntax.LanguageOf(file); from == at && (language != "" && language != syntax.Shell || strings.ContainsAny(value, "$._")) {
		return 0, 0
	}
	return end + from, end + to
}

func isStandIn(value string) bool {
	return slices.ContainsFunc([]string{"example", "sample", "dummy", "fake", "test", "change", "your", "xxx", "***", "$2a$", "$2b$", "$2y$", "$argon2", "pbkdf2"},
		func(word string) bool { return strings.Contains(value, word) })
}
