package slop

import (
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
)

// minChurn is the fewest lines of churn that get in a reviewer's way.
const minChurn = 40

func whitespaceChurn(files []*changeset.File) []site {
	churned, all, most, worst := 0, 0, 0, ""
	for _, f := range files {
		if !f.Kind.ByHand() || f.Kind == changeset.Docs {
			continue
		}
		lines := relaidLines(f)
		if churned, all = churned+lines, all+f.Added+f.Removed; lines > most {
			most, worst = lines, f.Name
		}
	}
	if churned < minChurn || churned*2 < all {
		return nil
	}
	return []site{{worst, 0, fmt.Sprintf("%d of the %d changed lines differ only in white space, most of them here.", churned, all)}}
}

// relaidLines counts the changed lines that differ only in white space.
func relaidLines(f *changeset.File) int {
	if len(f.Before.Lines) == 0 || len(f.After.Lines) == 0 {
		return 0
	}
	relaid, shifted := 0, 0
	for _, hunk := range f.Hunks {
		before, after := linesOf(f.Before, hunk.OldLine, hunk.Removed), linesOf(f.After, hunk.Line, hunk.Added)
		alike := 2 * shared(before, after, squeezed)
		if squeezed(strings.Join(before, "")) == squeezed(strings.Join(after, "")) {
			alike = hunk.Removed + hunk.Added
		}
		relaid += alike
		shifted += 2 * (shared(before, after, unindented) - shared(before, after, strings.Clone))
	}
	// Wrapping a block in a condition indents it, which is no churn. Indenting a whole file anew is.
	if relaid < f.Added+f.Removed && !changesIndentStyle(f) {
		relaid -= shifted
	}
	return relaid
}

func changesIndentStyle(f *changeset.File) bool {
	step := func(lines []string) string {
		shortest := ""
		for _, line := range lines {
			if depth := indentOf(line); depth > 0 && depth < len(line) && line[depth] != '*' && (shortest == "" || depth < len(shortest)) {
				shortest = line[:depth]
			}
		}
		return shortest
	}
	before := step(f.Before.Lines)
	return before != "" && before != step(f.After.Lines)
}

func linesOf(v *changeset.Version, first, count int) []string {
	if count == 0 || first-1+count > len(v.Lines) {
		return nil
	}
	return v.Lines[first-1 : first-1+count]
}

// shared counts the lines that both sides have, as key reads them.
func shared(before, after []string, key func(string) string) (count int) {
	if len(before) == 0 || len(after) == 0 {
		return 0
	}
	left := map[string]int{}
	for _, line := range before {
		left[key(line)]++
	}
	for _, line := range after {
		if same := key(line); left[same] > 0 {
			left[same]--
			count++
		}
	}
	return count
}

func unindented(line string) string { return line[indentOf(line):] }

func squeezed(line string) string {
	kept := make([]byte, 0, len(line))
	for i := range len(line) {
		if line[i] > ' ' {
			kept = append(kept, line[i])
		}
	}
	return string(kept)
}

// generatedChurn finds output that comes without what it is made from.
func generatedChurn(files []*changeset.File) []site {
	stems, hasSource, tracksBuilds := map[string]bool{}, false, false
	for _, f := range files {
		if f.Kind == changeset.Lock || f.Kind.ByHand() && f.Kind != changeset.Docs {
			stems[changeset.Stem(f.Name)], hasSource = true, true
		}
		tracksBuilds = tracksBuilds || f.OldPath != "" && changeset.IsBuilt(f.OldPath)
	}
	orphans := slices.DeleteFunc(slices.Clone(files), func(f *changeset.File) bool {
		newBuild := f.OldPath == "" && changeset.IsBuilt(f.Path) && !tracksBuilds && !stems[changeset.Stem(f.Path)]
		return f.Kind != changeset.Generated && f.Kind != changeset.Vendored || f.Path == "" || hasSource && !newBuild
	})
	lines := 0
	for _, f := range orphans {
		const usualLine = 80 // a minified file has few lines
		lines += max(f.Added+f.Removed, (len(f.New)-len(f.Old))/usualLine)
		if f.Opaque && f.OldPath == "" {
			lines += minChurn
		}
	}
	if lines < minChurn {
		return nil
	}
	return []site{{orphans[0].Name, 0, fmt.Sprintf("Generated or vendored files changed (%d in all), and nothing that they are made from did.", len(orphans))}}
}
