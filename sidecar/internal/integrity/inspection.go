package integrity

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// inspection is a change whose files have been read once, for all the rules.
type inspection struct {
	change Change
	edits  []edit
	byPath map[string]edit
}

// edit is a changed file. The side that does not exist is an empty source with no path.
type edit struct{ before, after *source }

// site is a place that a rule objects to.
type site struct {
	path             string
	line             int
	message, content string
	// kind, if set, is shared by sites of which one may be a reworded copy of another.
	kind string
	// defines is the name that stands for the site elsewhere, if there is one.
	defines string
}

func newInspection(change Change) *inspection {
	change.Edits = syntax.Readable(change.Edits)
	in := &inspection{change: change, byPath: map[string]edit{}}
	for _, changed := range change.Edits {
		if changed.Opaque || syntax.IsVendored(changed.Path) || syntax.IsVendored(changed.OldPath) && changed.Path == "" {
			continue
		}
		read := edit{newSource(changed.OldPath, changed.Old), newSource(changed.Path, changed.New)}
		in.edits = append(in.edits, read)
		in.byPath[changed.Path] = read
	}
	return in
}

func (in *inspection) containing(texts []string, keep func(path string) bool) []File {
	if len(texts) == 0 || in.change.Containing == nil {
		return nil
	}
	return in.change.Containing(fewerTexts(texts), func(path string) bool { return !syntax.IsVendored(path) && keep(path) })
}

// fewerTexts cuts very many texts down to their distinct beginnings, which find the
// same files and some more. A search takes time for each text.
func fewerTexts(texts []string) []string {
	const most = 1000
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	for length := 8; len(texts) > most && length > 0; length /= 2 {
		for i, text := range texts {
			texts[i] = fmt.Sprintf("%.*s", length, text)
		}
		texts = slices.Compact(texts)
	}
	return texts
}

func (in *inspection) ignored() []string {
	if in.change.Ignored == nil {
		return nil
	}
	return in.change.Ignored()
}

// added returns the sites that the change adds net, in the files that keep accepts.
func (in *inspection) added(keep func(*source) bool, find func(*source) []site) []site {
	var before, after []site
	for _, e := range in.edits {
		if e.after.path != "" && keep(e.after) {
			after = append(after, find(e.after)...)
		}
	}
	if len(after) == 0 {
		return nil
	}
	for _, e := range in.edits {
		if e.before.path != "" && keep(e.before) {
			before = append(before, find(e.before)...)
		}
	}
	return without(after, before)
}

// removed returns the sites that the change takes away net.
func (in *inspection) removed(keep func(*source) bool, find func(*source) []site) []site {
	var reversed inspection
	for _, e := range in.edits {
		reversed.edits = append(reversed.edits, edit{e.after, e.before})
	}
	return reversed.added(keep, find)
}

// without cancels each site of others against one of sites: one that stayed
// where it was, else one that moved, else one that was reworded.
func without(sites, others []site) []site {
	for _, key := range []func(site) string{
		func(s site) string { return s.path + "\x00" + s.content },
		func(s site) string { return s.content },
		func(s site) string { return s.kind },
	} {
		sites, others = unmatched(sites, others, key), unmatched(others, sites, key)
	}
	return sites
}

// withOtherLines adds those of more that stand on a line not yet reported.
func withOtherLines(sites, more []site) []site {
	for _, next := range more {
		if !slices.ContainsFunc(sites, func(s site) bool { return s.path == next.path && s.line == next.line }) {
			sites = append(sites, next)
		}
	}
	return sites
}

func unmatched(sites, others []site, key func(site) string) []site {
	counts := map[string]int{}
	for _, other := range others {
		counts[key(other)]++
	}
	var rest []site
	for _, s := range sites {
		if k := key(s); k != "" && counts[k] > 0 {
			counts[k]--
		} else {
			rest = append(rest, s)
		}
	}
	return rest
}

// isSpecified reports whether the change gives the text a test or a document of its own, as it would a feature.
func (in *inspection) isSpecified(text string) bool {
	return slices.ContainsFunc(in.edits, func(e edit) bool {
		if e.after.role == syntax.Code {
			return strings.Count(e.after.inlineTests.String(), text) > strings.Count(e.before.inlineTests.String(), text)
		}
		return bytes.Count(e.after.content, []byte(text)) > bytes.Count(e.before.content, []byte(text))
	})
}

// isProduct accepts the code that ships: not tests, and not the tooling around them.
func isProduct(s *source) bool {
	return s.role == syntax.Code && len(s.code) > 0 && !syntax.IsTooling(s.path)
}

func hasTests(s *source) bool { return s.role == syntax.Test || len(s.inlineTests) > 0 }

// idleBefore holds the fingerprints of the functions that did no work before the change either.
func (in *inspection) idleBefore() map[string]bool {
	idle := map[string]bool{}
	for _, e := range in.edits {
		for _, f := range e.before.functions {
			if !f.computes() || handsBack(f) {
				idle[f.fingerprint()] = true
			}
		}
	}
	return idle
}
