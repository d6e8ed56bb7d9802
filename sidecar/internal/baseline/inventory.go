package baseline

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// Inventory is which tests a run executed.
type Inventory []schema.ExecutedTests

// InventoryOf lists a run's tests. It reports false if the run is not whole.
func InventoryOf(run check.Outcome) (Inventory, bool) {
	var inventory Inventory
	places := map[[2]string]int{}
	for _, test := range run.Evidence.Report.Tests {
		if test.Outcome == testreport.Skipped {
			continue
		}
		key := [2]string{test.Suite, test.File}
		if _, listed := places[key]; !listed {
			places[key], inventory = len(inventory), append(inventory, schema.ExecutedTests{Suite: test.Suite, File: test.File})
		}
		if group := &inventory[places[key]]; test.Outcome == testreport.Failed {
			group.Failed = append(group.Failed, test.Name)
		} else {
			group.Passed = append(group.Passed, test.Name)
		}
	}
	return inventory, whole(run) && len(inventory) > 0
}

func (i Inventory) tests() []testreport.Test {
	count := 0
	for _, group := range i {
		count += len(group.Failed) + len(group.Passed)
	}
	tests := make([]testreport.Test, 0, count)
	for _, group := range i {
		for _, name := range group.Failed {
			tests = append(tests, testreport.Test{Suite: group.Suite, File: group.File, Name: name, Outcome: testreport.Failed})
		}
		for _, name := range group.Passed {
			tests = append(tests, testreport.Test{Suite: group.Suite, File: group.File, Name: name, Outcome: testreport.Passed})
		}
	}
	return tests
}

func (i Inventory) passed(test testreport.Test) bool {
	return slices.ContainsFunc(i, func(group schema.ExecutedTests) bool {
		return group.Suite == test.Suite && slices.Contains(group.Passed, test.Name)
	})
}

func (i Inventory) failed(test testreport.Test) bool {
	return slices.ContainsFunc(i, func(group schema.ExecutedTests) bool {
		return group.Suite == test.Suite && slices.Contains(group.Failed, test.Name)
	})
}

// Silence looks for tests that the code or the environment has switched off.
type Silence struct {
	Lab   Lab
	Check schema.Check
	// Earlier is a run on Base.
	Base    string
	Earlier Inventory
	// Edited reports a test in a file that the change edits, which is the replay's to judge.
	Edited func(testreport.Test) bool
}

// Examine reports the tests that ran on the base and not now.
func (s Silence) Examine(ctx context.Context, now check.Outcome) ([]schema.Finding, error) {
	if !whole(now) || len(now.Evidence.Report.Tests) == 0 {
		return nil, nil
	}
	gone := without(s.gone(now), s.Edited)
	silenced := where(gone, s.Earlier.failed)
	// A passing test may stay away for want of a service. Then it does on the base too.
	if passing := without(gone, s.Earlier.failed); len(passing) > 0 {
		onBase, err := s.Lab(ctx, Trial{Check: s.Check, Purpose: "trying the base for", Tree: s.Base, Only: &runner.Selection{Tests: passing}})
		if err != nil {
			return nil, err
		}
		if whole(onBase) && onBase.Evidence.Unproven == "" {
			passing = where(passing, outcomesOf(onBase).executed)
		}
		silenced = append(silenced, passing...)
	}
	if len(silenced) == 0 {
		return nil, nil
	}
	content, message := s.Check.Name, silenced[0].Name+" ran on the base, and no longer does."
	for _, test := range silenced {
		content += idOf(test).String()
	}
	if len(silenced) > 1 {
		message += fmt.Sprintf(" The same goes for %d more.", len(silenced)-1)
	}
	return []schema.Finding{finding.New(schema.RuleTestNotRun, content, silenced[0].File, silenced[0].Line, message, runItAgain)}, nil
}

// gone allows for a suite that has been renamed, and for passing tests whose names change by themselves.
func (s Silence) gone(now check.Outcome) []testreport.Test {
	earlier, after := s.Earlier.tests(), outcomesOf(now)
	absent := without(earlier, after.executed)
	if len(absent) == 0 {
		return nil
	}
	growth, moved := map[string]int{}, map[string]bool{}
	for _, test := range earlier {
		growth[test.Suite]--
	}
	for _, test := range executed(now) {
		_, oldSuite := growth[test.Suite]
		moved[test.Name] = moved[test.Name] || !oldSuite
	}
	for _, test := range executed(now) {
		growth[test.Suite]++
	}
	return testreport.Leaves(where(absent, func(test testreport.Test) bool {
		return after.skipped(test) || !moved[test.Name] && (test.Outcome == testreport.Failed || growth[test.Suite] < 0)
	}))
}
