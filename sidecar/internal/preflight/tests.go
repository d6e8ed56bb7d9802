package preflight

import (
	"context"
	"fmt"
	"slices"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/tested"
)

const (
	// minOwnTest is the fewest lines of logic for which a file needs a test of its own, when the change adds others.
	minOwnTest    = 10
	maxBoundaries = 10
)

func testEvidence(ctx context.Context, r *review) (schema.ReviewSection, error) {
	logic := map[*changeset.File][]int{}
	for _, f := range r.changed {
		logic[f] = tested.LogicLines(f)
	}
	code := slices.DeleteFunc(slices.Clone(r.changed), func(f *changeset.File) bool { return len(logic[f]) == 0 })
	if len(code) == 0 {
		return skipped("The change adds no logic to test.")
	}
	tests := tested.Changed(r.changed)
	existing := sync.OnceValues(func() (func(string) string, error) {
		paths, err := r.objects.List(ctx, r.tree)
		return tested.Existing(paths), err
	})
	verdict, _ := r.verdict() // without one there is less evidence, and its own section says why
	measured := measure(r.ws.Root, verdict, code)
	evidence := &schema.TestEvidence{}
	var found findings
	for _, f := range code {
		file, lines := schema.TestedFile{Path: f.Path, Evidence: schema.LinkNone, Test: tests.For(f)}, measured.of(f)
		switch file.Uncovered = ranges(lines.missed); {
		case lines.enough():
			file.Evidence = schema.LinkCovered
		case lines.total > 0:
			found = append(found, lines.finding(f.Path))
		case file.Test != "":
			file.Evidence = schema.LinkChanged
		default:
			find, err := existing()
			if err != nil {
				return schema.ReviewSection{}, err
			}
			if file.Test = find(f.Path); file.Test != "" {
				file.Evidence = schema.LinkExisting
			}
			if len(tests.Files) == 0 || file.Test == "" && len(logic[f]) >= minOwnTest {
				found = append(found, schema.ReviewFinding{
					Rule: "untested", Severity: schema.ReviewWarning, Path: f.Path, Line: logic[f][0],
					Message: "Its logic changed, and the change adds no test of it.", Fix: "Add a test that fails without the change.",
				})
			}
		}
		evidence.Files = append(evidence.Files, file)
		evidence.Boundaries = append(evidence.Boundaries, tests.Boundaries(f, func(line int) bool {
			_, missed := slices.BinarySearch(lines.missed, line)
			return missed || lines.total == 0 && len(tests.Files) == 0
		})...)
	}
	evidence.Boundaries = evidence.Boundaries[:min(len(evidence.Boundaries), maxBoundaries)]
	evidence.Coverage, evidence.NoCoverage = measured.summary()
	if verdict != nil {
		evidence.RedGreen = verdict.RedGreen
		found = append(found, weakTests(verdict.Findings)...)
	}
	order := []schema.TestLink{schema.LinkNone, schema.LinkExisting, schema.LinkChanged, schema.LinkCovered}
	slices.SortStableFunc(evidence.Files, func(a, b schema.TestedFile) int {
		return slices.Index(order, a.Evidence) - slices.Index(order, b.Evidence)
	})
	return schema.ReviewSection{Reason: describeTests(evidence, len(tests.Files)), Findings: found, Tests: evidence}, nil
}

// weakTests are advice in a verdict. Here they are the subject.
func weakTests(all []schema.Finding) (found findings) {
	for _, each := range all {
		if speaksOfTestEvidence(each) && each.Accepted == nil {
			each.Severity = schema.Review
			found = append(found, fromVerdict(each))
		}
	}
	return found
}

func describeTests(evidence *schema.TestEvidence, testFiles int) string {
	reason := "Logic changed in " + plain.Count(len(evidence.Files), "file")
	if testFiles == 0 {
		reason += ", and no test was added"
	} else {
		reason += fmt.Sprint(", and tests were added or edited in ", testFiles)
	}
	if tally := evidence.RedGreen; tally != nil {
		reason += fmt.Sprintf("; new tests that fail on the base: %d of %d", tally.FailedOnBase, tally.NewTests)
	}
	if patch := evidence.Coverage; patch != nil {
		reason += fmt.Sprintf("; changed lines that ran: %d of %d", patch.Covered, patch.Total)
	}
	return reason + "."
}
