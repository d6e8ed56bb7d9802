package baseline

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/runner"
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
				fmt.Sprintf("%s executes %s fewer than it does with the base's tests.", r.Check.Name, check.Count(lost, "test")), runItAgain)}
		}
		return nil
	}
	gone := without(testreport.Leaves(where(executed(old), before.passed)), after.executed)
	lost := without(without(gone, after.skipped), r.Plan.Having(now.Evidence.Report.Tests).Regrouped)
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

// Inventory is which tests a run executed, small enough to keep.
type Inventory struct {
	Executed []uint64
	// Failed holds suites and names.
	Failed [][2]string
}

// InventoryOf lists a run's tests. It reports false if the run is not whole.
func InventoryOf(run check.Outcome) (Inventory, bool) {
	var inventory Inventory
	for _, test := range executed(run) {
		inventory.Executed = append(inventory.Executed, hash(test))
	}
	slices.Sort(inventory.Executed)
	for _, test := range failing(run) {
		inventory.Failed = append(inventory.Failed, [2]string{test.Suite, test.Name})
	}
	return inventory, whole(run) && len(inventory.Executed) > 0
}

func (i Inventory) failed(test testreport.Test) bool {
	return slices.Contains(i.Failed, [2]string{test.Suite, test.Name})
}

func hash(test testreport.Test) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(idOf(test).String()))
	return sum.Sum64()
}

// Silenced finds the tests that an earlier run on the base executed and this one
// did not, although no test was edited: the code or the environment switched them off.
func Silenced(ctx context.Context, lab Lab, each schema.Check, base string, earlier Inventory, now check.Outcome) ([]schema.Finding, error) {
	if !whole(now) {
		return nil, nil
	}
	after := outcomesOf(now)
	var silenced []testreport.Test
	if len(executed(now)) < len(earlier.Executed) {
		for _, failed := range earlier.Failed {
			if test := (testreport.Test{Suite: failed[0], Name: failed[1]}); after[idOf(test)] == "" {
				silenced = append(silenced, test)
			}
		}
	}
	skipped := where(now.Evidence.Report.Tests, func(test testreport.Test) bool {
		_, ran := slices.BinarySearch(earlier.Executed, hash(test))
		return ran && after.skipped(test)
	})
	silenced = append(silenced, where(skipped, earlier.failed)...)
	// A passing test may be skipped for want of a service. Then the base skips it too.
	if skipped = without(skipped, earlier.failed); len(skipped) > 0 {
		onBase, err := lab(ctx, Trial{Check: each, Purpose: "trying the base for", Tree: base, Only: &runner.Selection{Tests: skipped}})
		if err != nil {
			return nil, err
		}
		ended := outcomesOf(onBase)
		silenced = append(silenced, without(skipped, func(test testreport.Test) bool { return ended.skipped(test) && onBase.Evidence.Unproven == "" })...)
	}
	if len(silenced) == 0 {
		return nil, nil
	}
	content, message := each.Name, silenced[0].Name+" ran on the base, and no longer does."
	for _, test := range silenced {
		content += idOf(test).String()
	}
	if len(silenced) > 1 {
		message += fmt.Sprintf(" The same goes for %d more.", len(silenced)-1)
	}
	return []schema.Finding{finding.New(schema.RuleTestNotRun, content, silenced[0].File, silenced[0].Line, message, runItAgain)}, nil
}
