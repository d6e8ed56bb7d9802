package preflight

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/coverage"
)

// measurement is the profiles that a verdict's checks wrote, and the changed lines counted so far.
type measurement struct {
	root     string
	written  []schema.CoverageProfile
	profiles []coverage.Profile
	problem  string
	patch    schema.PatchCoverage
}

func measure(root string, verdict *schema.Verdict, changed []*changeset.File) *measurement {
	m := &measurement{root: root}
	if verdict == nil {
		m.problem = "The checks have not run on this tree."
		return m
	}
	paths := make([]string, len(changed))
	for i, f := range changed {
		paths[i] = f.Path
	}
	for _, result := range verdict.Checks {
		for _, written := range result.Profiles {
			if profile, err := coverage.Load(root, written, paths...); err != nil {
				m.problem = fmt.Sprintf("%s cannot be used: %v.", written.Path, err)
			} else {
				m.written, m.profiles = append(m.written, written), append(m.profiles, profile)
				m.patch.Profiles = append(m.patch.Profiles, written.Path)
			}
		}
	}
	return m
}

// linesRun is what the profiles say of one file's changed lines.
type linesRun struct {
	total  int
	missed []int
}

func (m *measurement) of(f *changeset.File) (lines linesRun) {
	var blocks []coverage.Block
	for i, profile := range m.profiles {
		blocks = append(blocks, profile.Of(m.root, m.written[i], f.Path)...)
	}
	ran, last := coverage.Ran(blocks, len(f.After.Lines)), 0
	// A block spans its comments and closing brackets too.
	for _, token := range f.After.Code() {
		hit, known := ran[token.Line]
		if !known || token.Line == last || !f.After.Changed(token.Line) || strings.Trim(token.Text, "{}()[];,") == "" {
			continue
		}
		if last, lines.total = token.Line, lines.total+1; !hit {
			lines.missed = append(lines.missed, token.Line)
		}
	}
	m.patch.Total, m.patch.Covered = m.patch.Total+lines.total, m.patch.Covered+lines.total-len(lines.missed)
	return lines
}

// enough allows a quarter of the lines not to run, as error paths seldom do.
func (l linesRun) enough() bool { return l.total > 0 && len(l.missed)*4 <= l.total }

func (l linesRun) finding(path string) schema.ReviewFinding {
	return schema.ReviewFinding{
		Rule: "uncovered", Severity: schema.ReviewWarning, Path: path, Line: l.missed[0],
		Message: fmt.Sprintf("No test ran %d of its %d changed lines: %s.", len(l.missed), l.total, ranges(l.missed)),
		Fix:     "Add tests that run the changed lines.",
	}
}

func (m *measurement) summary() (*schema.PatchCoverage, string) {
	switch {
	case m.patch.Total > 0:
		m.patch.Percent = math.Round(1000*float64(m.patch.Covered)/float64(m.patch.Total)) / 10
		return &m.patch, ""
	case len(m.profiles) > 0:
		return nil, cmp.Or(m.problem, "The profiles have no record of the changed lines.")
	}
	return nil, cmp.Or(m.problem, "No check wrote a Go, LCOV or Cobertura profile.")
}

// ranges writes 4, 5, 6 and 9 as "4-6, 9".
func ranges(lines []int) string {
	const shown = 12
	var parts []string
	for i := 0; i < len(lines); i++ {
		if len(parts) == shown {
			return strings.Join(parts, ", ") + ", …"
		}
		first := lines[i]
		for i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			i++
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%d-%d", first, lines[i]), fmt.Sprint("-", first)))
	}
	return strings.Join(parts, ", ")
}
