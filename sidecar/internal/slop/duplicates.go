package slop

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

const (
	// blockLines is the shortest run that counts, in lines that say something.
	blockLines = 6
	blockBytes = 100
)

// block is blockLines lines of a source file, wherever they lie and however they are indented.
type block struct {
	hash        uint64
	path        string
	first, last int
	changed     bool
}

func blocksOf(seed maphash.Seed, files []*changeset.File, side func(*changeset.File) *changeset.Version) (blocks []block) {
	for _, f := range files {
		if f.Kind != changeset.Source {
			continue
		}
		v := side(f)
		var numbers []int
		var texts []string
		for i, line := range v.Lines {
			if line = strings.TrimSpace(line); saysSomething(line) {
				numbers, texts = append(numbers, i+1), append(texts, line)
			}
		}
		hashes, prose := make([]uint64, len(texts)), proseLines(v)
		for i, text := range texts {
			hashes[i] = maphash.String(seed, text)
		}
		for i := range max(0, len(texts)-blockLines+1) {
			next, size, statements := block{path: f.Name, first: numbers[i], last: numbers[i+blockLines-1], changed: true}, 0, 0
			for j := i; j < i+blockLines; j++ {
				next.hash, size = next.hash*31+hashes[j], size+len(texts[j])
				next.changed = next.changed && v.Changed(numbers[j])
				if isStatement(texts[j]) && !prose[numbers[j]] {
					statements++
				}
			}
			// Lists of fields, parameters and data repeat for good reasons.
			if size >= blockBytes && statements >= blockLines-1 {
				blocks = append(blocks, next)
			}
		}
	}
	return blocks
}

// proseLines are those of docstrings and of inline tests, which may repeat.
func proseLines(v *changeset.Version) map[int]bool {
	if v.Language != syntax.Python && v.Language != syntax.Rust {
		return nil
	}
	lines := map[int]bool{}
	for _, token := range slices.Concat(v.Comments(), v.InlineTests()) {
		for n := range strings.Count(token.Text, "\n") + 1 {
			lines[token.Line+n] = true
		}
	}
	return lines
}

func saysSomething(line string) bool {
	return strings.Trim(line, "{}()[];, ") != "" && !strings.ContainsRune("/#*@", rune(line[0])) &&
		!slices.ContainsFunc([]string{"import ", "from ", "use ", "using "}, func(start string) bool { return strings.HasPrefix(line, start) })
}

func isStatement(line string) bool {
	return !strings.HasSuffix(line, ",") && (strings.ContainsAny(line, "=(") || strings.HasSuffix(line, ":") || strings.HasSuffix(line, "{") ||
		changeset.ContainsAny(line, "return", "continue", "break", "raise ", "throw "))
}

func before(f *changeset.File) *changeset.Version { return f.Before }
func after(f *changeset.File) *changeset.Version  { return f.After }

func duplicatedBlocks(files []*changeset.File) []site { return copies(files, before, after) }

// copies finds the blocks of which one side has more copies than the other, and more than one.
func copies(files []*changeset.File, from, to func(*changeset.File) *changeset.Version) (sites []site) {
	if !slices.ContainsFunc(files, func(f *changeset.File) bool { return f.Kind == changeset.Source && to(f).ChangedHolds("") }) {
		return nil
	}
	seed := maphash.MakeSeed()
	blocks := blocksOf(seed, files, to)
	originals, counts, repeats := map[uint64]block{}, map[uint64]int{}, false
	for _, each := range blocks {
		if original, seen := originals[each.hash]; !seen || original.changed && !each.changed {
			originals[each.hash] = each
		}
		counts[each.hash]++
		repeats = repeats || counts[each.hash] > 1
	}
	if !repeats {
		return nil
	}
	for _, each := range blocksOf(seed, files, from) {
		counts[each.hash]--
	}
	var last block
	for _, each := range blocks {
		original := originals[each.hash]
		overlaps := original.path == each.path && original.first <= each.last && each.first <= original.last
		if !each.changed || overlaps || counts[each.hash] <= 0 || areVariants(original.path, each.path) {
			continue
		}
		if last.path != each.path || each.first > last.last {
			sites = append(sites, site{each.path, each.first, fmt.Sprintf("This block repeats %s:%d.", original.path, original.first)})
		}
		last = each
	}
	return sites
}

// areVariants accepts namesakes in two folders: one for each platform, version or package, which cannot share code.
func areVariants(a, b string) bool { return a != b && changeset.Stem(a) == changeset.Stem(b) }
