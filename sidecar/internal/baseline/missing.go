package baseline

import (
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/testreport"
)

const runItAgain = "Let it run again. If the task really calls for dropping it, tell the user."

// missing reports the base's tests that pass in the replay and no longer run.
func (r Replay) missing(old, now check.Outcome) []schema.Finding {
	if !whole(now) && now.Cause != schema.CauseNoResults {
		return nil
	}
	before, after := outcomesOf(old), outcomesOf(now)
	if len(after) == 0 && now.Passed > 0 || len(before) == 0 {
		// The runner gave only totals.
		if lost := old.Passed + old.Failed - now.Passed - now.Failed; lost > 0 {
			return []schema.Finding{finding.New(schema.RuleTestNotRun, r.Check.Name+r.Edits, r.Plan.Undone[0], 1,
				fmt.Sprintf("%s executes %s fewer than it does with the base's tests.", r.Check.Name, plain.Count(lost, "test")), runItAgain)}
		}
		return nil
	}
	gone := without(testreport.Leaves(where(executed(old), before.passed)), after.executed)
	lost := without(without(gone, after.skipped), r.Plan.Having(now.Evidence.Report.Tests).Regrouped)
	lost = without(lost, hasOneTwin(executed(now)))
	// Names may change by themselves, or the tests be rewritten. The old ones
	// pass, so that is harmless as long as the suite has not shrunk.
	if len(r.appeared(old, now)) >= len(without(gone, after.skipped)) {
		lost = nil
	}
	return r.forEach(schema.RuleTestNotRun, append(where(gone, after.skipped), lost...), func(test testreport.Test) string {
		if after.skipped(test) {
			return test.Name + " runs in the base, and is now skipped or expected to fail."
		}
		return test.Name + " runs in the base, and no longer does."
	}, runItAgain)
}

// appeared lists the tests that run now, under an id that the replay lacks, where it looked.
func (r Replay) appeared(old, now check.Outcome) []testreport.Test {
	suites := map[string]bool{}
	for _, test := range old.Evidence.Report.Tests {
		suites[test.Suite] = true
	}
	return where(testreport.Leaves(without(executed(now), outcomesOf(old).executed)), func(test testreport.Test) bool {
		return suites[test.Suite] || slices.Contains(r.Plan.NewTests, test.File) || r.Plan.IsNew(test)
	})
}

// hasOneTwin reports a test whose name just one test still bears, which makes it
// a copy left over from a move. A name that many suites use says nothing.
func hasOneTwin(running []testreport.Test) func(testreport.Test) bool {
	bearers := map[string]int{}
	for _, test := range running {
		bearers[test.Name]++
	}
	return func(test testreport.Test) bool { return bearers[test.Name] == 1 }
}
