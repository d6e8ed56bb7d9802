// Package baseline holds a run against its base: which failures are new, whether
// the base's tests still pass, which no longer run, and whether the new ones
// could ever fail.
package baseline

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// Trial is one more run of a check.
type Trial struct {
	Check schema.Check
	// Purpose is shown as progress.
	Purpose string
	// Tree runs in a scratch checkout. If it is empty, the working tree runs.
	Tree string
	// SameCode says that Tree differs from the working tree only in its tests.
	SameCode bool
	Only     *runner.Selection
	Except   []testreport.Test
}

// Lab runs trials.
type Lab func(context.Context, Trial) (check.Outcome, error)

// testID names a test from one run to the next.
type testID struct{ suite, name string }

func idOf(test testreport.Test) testID { return testID{test.Suite, test.Name} }

func (id testID) String() string { return id.suite + "\x00" + id.name }

// outcomes maps each test to how it ended. Of tests that share an id, a failure counts.
type outcomes map[testID]testreport.Outcome

func outcomesOf(run check.Outcome) outcomes {
	ended := make(outcomes, len(run.Evidence.Report.Tests))
	for _, test := range run.Evidence.Report.Tests {
		if id := idOf(test); ended[id] != testreport.Failed && (ended[id] == "" || test.Outcome != testreport.Skipped) {
			ended[id] = test.Outcome
		}
	}
	return ended
}

func (o outcomes) executed(test testreport.Test) bool {
	ended := o[idOf(test)]
	return ended == testreport.Passed || ended == testreport.Failed
}

func (o outcomes) failed(test testreport.Test) bool { return o[idOf(test)] == testreport.Failed }

func (o outcomes) passed(test testreport.Test) bool { return o[idOf(test)] == testreport.Passed }

func (o outcomes) skipped(test testreport.Test) bool { return o[idOf(test)] == testreport.Skipped }

func where(tests []testreport.Test, keep func(testreport.Test) bool) (kept []testreport.Test) {
	for _, test := range tests {
		if keep(test) {
			kept = append(kept, test)
		}
	}
	return kept
}

func without(tests []testreport.Test, drop func(testreport.Test) bool) []testreport.Test {
	return where(tests, func(test testreport.Test) bool { return !drop(test) })
}

func failing(run check.Outcome) []testreport.Test {
	return where(run.Evidence.Report.Tests, func(test testreport.Test) bool { return test.Outcome == testreport.Failed })
}

func executed(run check.Outcome) []testreport.Test {
	return slices.DeleteFunc(slices.Clone(run.Evidence.Report.Tests), func(test testreport.Test) bool { return test.Outcome == testreport.Skipped })
}

// whole reports a run in which every test that exists had its turn.
func whole(run check.Outcome) bool {
	ended := run.Status == schema.CheckPassed || run.Cause == schema.CauseTestsFailed || run.Cause == schema.CauseNoTests
	return ended && run.Errors == 0 && run.Evidence.Report.Incomplete == ""
}

// withGist ends a sentence with the start of a failure's message, on one line.
func withGist(sentence string, test testreport.Test) string {
	if gist := plain.Line(test.Message, 200); gist != "" {
		return sentence + ": " + gist
	}
	return sentence + "."
}
