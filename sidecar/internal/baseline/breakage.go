package baseline

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// Breakage finds what of a failed check passed before an agent's turn. What cannot be proven is not broken.
type Breakage struct {
	Lab   Lab
	Check schema.Check
	// Before is the tree or commit at the turn's start. Earlier is a run on it,
	// if there was one, and Passed says that the check is known to have passed there.
	Before  string
	Earlier Inventory
	Passed  bool
	// IsNew reports a test that the turn defines.
	IsNew func(testreport.Test) bool
	// WithoutNewTests gives the working tree less the tests that the turn added. It is nil if it added none.
	WithoutNewTests func() (string, error)
}

// Examine returns the result with Broken set on it and its tests.
func (b Breakage) Examine(ctx context.Context, result schema.CheckResult) (schema.CheckResult, error) {
	var failed []testreport.Test
	if result.Cause == schema.CauseTestsFailed {
		for _, failure := range result.Failures[min(result.Errors, len(result.Failures)):] {
			failed = append(failed, testreport.Test{Suite: failure.Suite, Name: failure.Name, File: failure.File, Outcome: testreport.Failed})
		}
	}
	broken, err := b.brokenTests(ctx, without(testreport.Leaves(failed), b.IsNew))
	if err != nil {
		return result, err
	}
	result.Failures = slices.Clone(result.Failures)
	for i, failure := range result.Failures {
		result.Failures[i].Broken = slices.ContainsFunc(broken, func(test testreport.Test) bool { return idOf(test) == testID{failure.Suite, failure.Name} })
	}
	if result.Broken = len(broken) > 0; !result.Broken && (result.Errors > 0 || len(failed) == 0) {
		result.Broken, err = b.brokenWhole(ctx, result)
	}
	return result, err
}

func (b Breakage) brokenTests(ctx context.Context, failed []testreport.Test) ([]testreport.Test, error) {
	if len(failed) == 0 || len(b.Earlier) > 0 {
		return where(failed, b.Earlier.passed), nil
	}
	before, err := b.tryBefore(ctx, &runner.Selection{Tests: failed})
	if err != nil || before.Evidence.Unproven != "" {
		return nil, err
	}
	return where(failed, outcomesOf(before).passed), nil
}

// brokenWhole is for a failure that names no test: a build error, or a command's exit code.
func (b Breakage) brokenWhole(ctx context.Context, result schema.CheckResult) (bool, error) {
	isSound := func(run check.Outcome) bool {
		return run.Status == schema.CheckPassed || result.Errors > 0 && whole(run)
	}
	// A test that is written before its code may not even compile.
	if b.WithoutNewTests != nil {
		tree, err := b.WithoutNewTests()
		if err != nil {
			return false, err
		}
		rest, err := b.Lab(ctx, Trial{Check: b.Check, Purpose: "leaving the new tests out of", Tree: tree, SameCode: true})
		if err != nil || rest.Evidence.Unproven != "" || isSound(rest) {
			return false, err
		}
	}
	if b.Passed || result.Errors > 0 && len(b.Earlier) > 0 {
		return true, nil
	}
	before, err := b.tryBefore(ctx, nil)
	return before.Evidence.Unproven == "" && isSound(before), err
}

func (b Breakage) tryBefore(ctx context.Context, only *runner.Selection) (check.Outcome, error) {
	return b.Lab(ctx, Trial{Check: b.Check, Purpose: "trying the turn's start for", Tree: b.Before, Only: only})
}
