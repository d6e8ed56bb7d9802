package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Leak is a secret in a text.
type Leak struct {
	Rule string
	// Line counts from 1.
	Line int
	// Value is the secret itself. It must never be shown.
	Value string
	// Certain means that its issuer's mark, or its name and its randomness, leave little doubt.
	Certain bool
	// Allowed means that its line says gitleaks:allow.
	Allowed bool
}

// Scanner finds secrets by gitleaks's rules and our own. It compiles a rule when
// a text first has its keyword. Its zero value is ready.
type Scanner struct {
	mu    sync.Mutex
	rules *ruleSet
}

// The rules whose finds are often made up for a test or a page.
const (
	RuleGeneric    = "generic-api-key"
	RulePrivateKey = "private-key"
	RulePassword   = "plain-password"
)

// Scan lists the secrets in a part of a file, each once.
func (s *Scanner) Scan(file, text string) (leaks []Leak) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rules == nil {
		s.rules = loadRules()
	}
	for _, each := range s.rules.woken(text) {
		if !each.readsWhole() {
			continue
		}
		for _, span := range s.rules.find(each, file, text) {
			leaks = append(leaks, leakAt(each.ID, text, span, 1+strings.Count(text[:span[0]], "\n")))
		}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		leaks = append(leaks, s.scanLine(file, line, number)...)
	}
	// Of two rules that find one value, the surer and less general names it.
	slices.SortStableFunc(leaks, func(a, b Leak) int { return cmp.Or(a.Line-b.Line, doubt(a)-doubt(b)) })
	return slices.CompactFunc(leaks, func(a, b Leak) bool {
		return a.Line == b.Line && (strings.Contains(a.Value, b.Value) || strings.Contains(b.Value, a.Value))
	})
}

func doubt(leak Leak) int {
	switch {
	case !leak.Certain:
		return 2
	case leak.Rule == RuleGeneric:
		return 1
	}
	return 0
}

// scanLine tries a rule only around the words that could be its secret. The generic rule
// is the slowest and has the commonest keywords, but it passes over words that have no digit.
func (s *Scanner) scanLine(file, line string, number int) (leaks []Leak) {
	for _, each := range s.rules.woken(line) {
		if each.readsWhole() {
			continue
		}
		couldBe := func(word string) bool { return len(word) >= 8 }
		if each.ID == RuleGeneric {
			couldBe = func(word string) bool { return len(word) >= 12 && hasDigit(word) || isRandom(word) }
		}
		for _, window := range windows(line, couldBe) {
			if part := line[window[0]:window[1]]; each.isWokenBy(part) {
				for _, span := range s.rules.find(each, file, part) {
					leaks = append(leaks, leakAt(each.ID, line, [2]int{window[0] + span[0], window[0] + span[1]}, number))
				}
			}
		}
	}
	for _, own := range ownRules(file) {
		replaceRuns(line, isWordByte, func(line string, start, end int) (int, int) {
			from, to := own.find(line, start, end)
			if to > from {
				leaks = append(leaks, leakAt(own.id, line, [2]int{from, to}, number))
			}
			return from, to
		})
	}
	return leaks
}

// windows are the stretches of a line around some of its words. A minified line gets many, which overlap.
func windows(line string, keep func(word string) bool) (found [][2]int) {
	const margin, longest = 100, 1000
	inWord := func(b byte) bool { return isWordByte(b) || isBase64Byte(b) || b == '.' || b == '=' || b == '~' }
	for start := 0; start < len(line); start++ {
		end := skip(line, start, inWord)
		if keep(line[start:end]) {
			from, to := max(0, start-margin), skip(line, min(len(line), end+margin), inWord)
			if last := len(found) - 1; last >= 0 && from <= found[last][1] && start-found[last][0] < longest {
				found[last][1] = to
			} else {
				found = append(found, [2]int{from, to})
			}
		}
		start = end
	}
	return found
}

func leakAt(rule, text string, span [2]int, number int) Leak {
	line := lineAround(text, span[0])
	leak := Leak{Rule: rule, Line: number, Value: text[span[0]:span[1]], Certain: true, Allowed: strings.Contains(line, "gitleaks:allow")}
	switch lower := strings.ToLower(leak.Value); {
	case rule == RuleGeneric:
		hex := len(lower) >= 32 && strings.Trim(lower, "0123456789abcdef") == ""
		leak.Certain = (isRandom(leak.Value) || hex) && !strings.Contains(replaceRuns(line, isWordByte, afterName), leak.Value)
	case rule == RulePrivateKey:
		leak.Certain = redactPrivateKeys(leak.Value) != leak.Value // code that handles keys has the markers too
	case hasPrefix(rule, RulePassword, "curl-", "jwt", "kubernetes-", "url-", "hashicorp-tf-password") || hasSuffix(rule, "-id", "-pub-key"),
		strings.Contains(lower, "example") || strings.Contains(lower, "xxxxxx") || hasPrefix(lower, "sk_test_", "rk_test_"):
		leak.Certain = false
	}
	return leak
}
