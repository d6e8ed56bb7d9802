package replay

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// symbol is a declaration in the product's code.
type symbol struct {
	declaration
	file *file
	in   *source
}

func (c *change) symbols(version func(*file) *source) []symbol {
	var symbols []symbol
	for _, f := range c.withRole(syntax.Code) {
		s := version(f)
		inTests := s.withinInlineTests()
		for _, d := range s.declarations {
			if !inTests[d.at] {
				symbols = append(symbols, symbol{d, f, s})
			}
		}
	}
	return symbols
}

func (s *source) withinInlineTests() []bool {
	within := make([]bool, len(s.tokens))
	for _, p := range s.inlineTests() {
		for at := s.tokenAt(p.start); s.has(at) && s.start(at) < p.end; at++ {
			within[at] = true
		}
	}
	return within
}

// wordsOfTests are the names that the edited tests use, also inside strings such as a mock's target.
func (c *change) wordsOfTests(version func(*file) *source) map[string]bool {
	words := map[string]bool{}
	for _, f := range c.files {
		if f.role == syntax.Fixture || f.role == syntax.Other || f.role == syntax.Code && !f.mayHoldTests() {
			continue
		}
		s := version(f)
		inTests := s.withinInlineTests()
		for at, token := range s.tokens {
			if (f.role != syntax.Code || inTests[at]) && (s.isWord(at) || s.namesSymbol(at)) {
				for word := range strings.SplitSeq(unquoted(token.Text), ".") {
					words[word] = true
				}
			}
		}
		for _, word := range s.exampleWords() {
			words[word.text] = true
		}
	}
	return words
}

// findRenames pairs the names that the code no longer declares with those that
// it newly declares. Only declarations count: a switch from one library name to
// another, such as ValueError to TypeError, is a change of behaviour. A wrong
// pair is safe, as it holds the new symbol to the old one's tests.
func (c *change) findRenames() map[string]string {
	before, after := c.symbols(func(f *file) *source { return f.old() }), c.symbols(func(f *file) *source { return f.new() })
	gone := onlyIn(before, after, c.wordsOfTests(func(f *file) *source { return f.old() }))
	fresh := onlyIn(after, before, c.wordsOfNewTests())
	renames := pairSymbols(gone, fresh)
	renameParameters(before, after, renames)
	return renames
}

func onlyIn(these, those []symbol, used map[string]bool) []symbol {
	seen := map[string]bool{}
	for _, other := range those {
		seen[other.name] = true
	}
	var only []symbol
	for _, one := range these {
		if !seen[one.name] && used[one.name] && !isAssertion(one.name) {
			only, seen[one.name] = append(only, one), true
		}
	}
	return only
}

func isAssertion(name string) bool {
	return startsWithAny(strings.ToLower(name), "assert", "debug_assert") ||
		startsWithAny(name, "toBe", "toEqual", "toStrictEqual", "toHave", "toThrow", "toMatch", "toContain") ||
		oneOf(name, "expect", "should", "raises", "it", "test", "describe", "xit", "true", "false", "True", "False", "None", "nil", "null")
}

// pairSymbols pairs those that read the same but for the names, then the most alike.
func pairSymbols(gone, fresh []symbol) map[string]string {
	renamed := map[string]bool{}
	for _, one := range slices.Concat(gone, fresh) {
		renamed[one.name] = true
	}
	wordsOf := func(one symbol) (words []string) {
		for at := one.at; at <= one.last; at++ {
			if !renamed[one.in.text(at)] {
				words = append(words, one.in.text(at))
			}
		}
		return words
	}
	shapeOf := func(one symbol) string {
		return one.file.name() + " " + one.kind + " " + strings.Join(wordsOf(one), " ")
	}
	alike := map[string][]string{}
	for _, one := range fresh {
		alike[shapeOf(one)] = append(alike[shapeOf(one)], one.name)
	}
	renames, taken := map[string]string{}, map[string]bool{}
	gone = slices.DeleteFunc(gone, func(one symbol) bool {
		names := alike[shapeOf(one)]
		if len(names) > 0 {
			renames[one.name], taken[names[0]], alike[shapeOf(one)] = names[0], true, names[1:]
		}
		return len(names) > 0
	})
	fresh = slices.DeleteFunc(fresh, func(one symbol) bool { return taken[one.name] })
	// So many unlike symbols are a rewrite, and comparing them all would be slow.
	if len(gone)*len(fresh) > 2500 {
		return renames
	}
	for _, old := range gone {
		best, bestScore := "", 0.5
		for _, candidate := range fresh {
			if taken[candidate.name] || candidate.isFunction() != old.isFunction() || candidate.in.language != old.in.language {
				continue
			}
			score := likeness(wordsOf(old), wordsOf(candidate))
			if candidate.file == old.file {
				score += 0.3
			}
			if score > bestScore {
				best, bestScore = candidate.name, score
			}
		}
		if best != "" {
			renames[old.name], taken[best] = best, true
		}
	}
	return renames
}

// likeness is the share of words that two lists have in common.
func likeness(a, b []string) float64 {
	counts, shared := map[string]int{}, 0
	for _, word := range a {
		counts[word]++
	}
	for _, word := range b {
		if counts[word]--; counts[word] >= 0 {
			shared++
		}
	}
	return float64(2*shared+1) / float64(len(a)+len(b)+1)
}

// renameParameters adds Python's keyword arguments, as "old=" to "new".
func renameParameters(before, after []symbol, renames map[string]string) {
	key := func(one symbol, rename func(string) string) string {
		if one.parent >= 0 {
			return rename(one.in.declarations[one.parent].name) + "." + rename(one.name)
		}
		return rename(one.name)
	}
	now := map[string][]string{}
	for _, one := range after {
		now[key(one, func(name string) string { return name })] = one.parameters()
	}
	for _, one := range before {
		old, current := one.parameters(), now[key(one, func(name string) string { return renamedIn(renames, name) })]
		for i := range min(len(old), len(current)) {
			if !slices.Contains(current, old[i]) && !slices.Contains(old, current[i]) {
				renames[old[i]+"="] = current[i]
			}
		}
	}
}

func (one symbol) parameters() (names []string) {
	if one.kind == "def" {
		for _, item := range one.in.items(one.at + 1) {
			names = append(names, one.in.text(item.first))
		}
	}
	return names
}

func renamedIn(renames map[string]string, name string) string {
	if renamed, found := renames[name]; found {
		return renamed
	}
	return name
}
