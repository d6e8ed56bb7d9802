package secret

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// ruleSet is gitleaks's default rules. Its own loader and detector are not used,
// because they compile every rule first and bring a hundred more packages.
type ruleSet struct {
	Allowlist allowlist
	Rules     []*rule

	// byStart holds each keyword under its first two bytes.
	byStart  map[[2]byte][]keyword
	starts   [256][256]bool
	compiled map[string]*regexp.Regexp
}

type rule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []allowlist
}

type allowlist struct {
	Condition, RegexTarget    string
	Paths, Regexes, Stopwords []string
}

type keyword struct {
	text string
	rule *rule
}

func loadRules() *ruleSet {
	set := &ruleSet{byStart: map[[2]byte][]keyword{}, compiled: map[string]*regexp.Regexp{}}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), set); err != nil {
		panic(fmt.Errorf("the built-in secret rules: %w", err)) // they are part of the binary, and a test compiles them all
	}
	for _, each := range set.Rules {
		for _, text := range each.Keywords {
			text = strings.ToLower(text)
			start := [2]byte{text[0], text[1]}
			set.byStart[start], set.starts[start[0]][start[1]] = append(set.byStart[start], keyword{text, each}), true
		}
	}
	return set
}

func (s *ruleSet) regexp(pattern string) *regexp.Regexp {
	if s.compiled[pattern] == nil {
		s.compiled[pattern] = regexp.MustCompile(pattern)
	}
	return s.compiled[pattern]
}

// woken lists the rules whose keyword a text has.
func (s *ruleSet) woken(text string) (rules []*rule) {
	lower := strings.ToLower(text)
	for i := 0; i+1 < len(lower); i++ {
		if !s.starts[lower[i]][lower[i+1]] {
			continue
		}
		for _, each := range s.byStart[[2]byte{lower[i], lower[i+1]}] {
			if strings.HasPrefix(lower[i:], each.text) && !slices.Contains(rules, each.rule) {
				rules = append(rules, each.rule)
			}
		}
	}
	return rules
}

func (r *rule) isWokenBy(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(r.Keywords, func(word string) bool { return strings.Contains(lower, strings.ToLower(word)) })
}

// readsWhole reports a rule that spans lines, or takes short values in one kind of file.
func (r *rule) readsWhole() bool {
	return r.Path != "" || strings.Contains(r.Regex, `[\s\S`) || strings.Contains(r.Regex, `[\r\n]`)
}

// find gives the span of each secret, as gitleaks's detector would.
func (s *ruleSet) find(r *rule, file, text string) (spans [][2]int) {
	if r.Path != "" && !s.regexp(r.Path).MatchString(file) {
		return nil
	}
	for _, groups := range s.regexp(r.Regex).FindAllStringSubmatchIndex(text, -1) {
		group := r.SecretGroup
		for i := 1; group == 0 && 2*i < len(groups); i++ {
			if groups[2*i] < groups[2*i+1] {
				group = i
			}
		}
		from, to := groups[2*group], groups[2*group+1]
		if from < 0 || entropy(text[from:to]) <= r.Entropy {
			continue
		}
		targets := map[string]string{"": text[from:to], "secret": text[from:to], "match": text[groups[0]:groups[1]], "line": lineAround(text, from)}
		if !slices.ContainsFunc(append([]allowlist{s.Allowlist}, r.Allowlists...), func(list allowlist) bool { return s.allows(list, file, targets) }) {
			spans = append(spans, [2]int{from, to})
		}
	}
	return spans
}

func (s *ruleSet) allows(list allowlist, file string, targets map[string]string) bool {
	matches := func(patterns []string, text string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return s.regexp(pattern).MatchString(text) })
	}
	lower := strings.ToLower(targets["secret"])
	stopped := slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
	if list.Condition == "AND" {
		return (len(list.Stopwords) == 0 || stopped) && (len(list.Paths) == 0 || matches(list.Paths, file)) &&
			(len(list.Regexes) == 0 || matches(list.Regexes, targets[list.RegexTarget]))
	}
	return stopped || matches(list.Regexes, targets[list.RegexTarget]) || matches(list.Paths, file)
}

// lineAround is cut short on a very long line, to keep the scan linear.
func lineAround(text string, at int) string {
	before, after := text[max(0, at-maxValue):at], text[at:min(len(text), at+maxValue)]
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + after
}

func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if share := float64(count) / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
