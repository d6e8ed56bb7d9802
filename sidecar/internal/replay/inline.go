package replay

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// mayHoldTests reports whether a source file can have inline tests or doc tests.
func (f *file) mayHoldTests() bool {
	holds := func(marker string) bool {
		return bytes.Contains(f.Old, []byte(marker)) || bytes.Contains(f.New, []byte(marker))
	}
	switch f.language() {
	case syntax.Rust:
		return holds("test") || holds("```")
	case syntax.JavaScript:
		return holds("import.meta.vitest")
	case syntax.Python:
		return holds(">>>")
	}
	return false
}

func spliceCode(c *change, f *file, _, donor []byte) ([]byte, effect) {
	host, base := f.new(), f.old()
	if !bytes.Equal(donor, f.Old) {
		base = parse(f.Path, donor)
	}
	sways := effectOfInline(host, base)
	orphaned := c.orphanedTests(f)
	spliced := slices.Concat(swapInlineTests(host, base), orphaned)
	if sways == swaysNone && len(orphaned) > 0 {
		sways = swaysItself
	}
	if examples := base.examples(); len(examples) > 0 {
		if restored := restoreExamples(parse(f.Path, spliced), examples); !bytes.Equal(restored, spliced) {
			// Runners find doc tests through their own configuration, not by file.
			return restored, swaysAll
		}
	}
	return spliced, sways
}

// tokenAt is the first token that starts at or after a byte offset.
func (s *source) tokenAt(offset int) int {
	return sort.Search(len(s.tokens), func(at int) bool { return s.start(at) >= offset })
}

// inlineTests keys each part by the blocks around it, so that it can go back among the same names.
func (s *source) inlineTests() []part {
	var parts []part
	for _, found := range syntax.InlineTests(s.language, s.content) {
		parts = append(parts, part{s.scopeOf(s.around[s.tokenAt(found.Start)]), found.Start, found.End})
	}
	return parts
}

func (s *source) scopeOf(open int) string {
	if open < 0 {
		return ""
	}
	first := open
	for first > 0 && open-first < 32 && !s.is(first-1, ";", "{", "}", "]", "pub") {
		first--
	}
	return s.scopeOf(s.around[open]) + s.joined(first, open)
}

// swapInlineTests gives the host the donor's inline tests.
func swapInlineTests(host, donor *source) []byte {
	var scopeEnds map[string]int
	return graft(host.content, host.inlineTests(), donor.content, donor.inlineTests(), func(scope string) int {
		if scopeEnds == nil {
			scopeEnds = map[string]int{}
			for at := range host.tokens {
				if host.is(at, "{") {
					scopeEnds[host.scopeOf(at)] = host.start(host.skip(at))
				}
			}
		}
		if end, found := scopeEnds[scope]; found {
			return end
		}
		// A test-only method or field goes with its type, but a test must not vanish with its module.
		if scope != "" && !strings.HasPrefix(scope, "mod") {
			return -1
		}
		return len(host.content)
	})
}

func effectOfInline(host, base *source) effect {
	surplus := map[string]int{}
	tally := func(s *source, by int) {
		for _, p := range s.inlineTests() {
			surplus[p.key+strings.ReplaceAll(string(s.content[p.start:p.end]), "\r\n", "\n")] += by
		}
	}
	tally(host, 1)
	tally(base, -1)
	sways := swaysNone
	for _, s := range []*source{host, base} {
		for _, p := range s.inlineTests() {
			text := string(s.content[p.start:p.end])
			if surplus[p.key+strings.ReplaceAll(text, "\r\n", "\n")] == 0 {
				continue
			}
			keyword := s.afterModifiers(s.tokenAt(p.start))
			onlyTests := s.is(keyword, "mod", "if") || !strings.Contains(s.joined(s.tokenAt(p.start), keyword), "cfg(")
			switch {
			case !onlyTests || s == base && (strings.HasSuffix(text, ";") || containsAny(text, "pub ", "pub(")):
				sways = swaysAll
			case s == base:
				sways = max(sways, swaysItself)
			}
		}
	}
	return sways
}

// changedInline reports whether a source file's inline tests changed, and whether the rest did.
func (c *change) changedInline(f *file) (inline, beyond bool) {
	if f.splice == nil {
		return false, true
	}
	own, base := f.new(), parse(f.Path, c.rewritten(f))
	inline = len(own.inlineTests()) > 0 && !sameButForLineEnds(swapInlineTests(own, base), f.New)
	bare := func(s *source) []byte { return bytes.TrimSpace(graft(s.content, s.inlineTests(), nil, nil, nil)) }
	return inline, f.OldPath != f.Path || !sameButForLineEnds(bare(f.old()), bare(own))
}

// orphanedTests are the test modules of deleted Rust files whose code went to this one.
func (c *change) orphanedTests(heir *file) []byte {
	var tests []byte
	if heir.language() != syntax.Rust {
		return nil
	}
	for _, f := range c.files {
		if f.Path != "" || f.role != syntax.Code || c.moves().heirs[f.OldPath] != heir.Path {
			continue
		}
		s := parse(f.OldPath, c.rewritten(f))
		for _, p := range s.inlineTests() {
			if keyword := s.afterModifiers(s.tokenAt(p.start)); p.key == "" && s.is(keyword, "mod") && s.is(keyword+2, "{") {
				// The heir may have a module of the same name.
				name := strings.Join(rustModule(f.OldPath), "_") + "_"
				tests = slices.Concat(tests, []byte("\n"), s.content[p.start:s.start(keyword+1)], []byte(name), s.content[s.start(keyword+1):p.end])
			}
		}
	}
	return tests
}
