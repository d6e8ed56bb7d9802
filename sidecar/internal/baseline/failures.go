package baseline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// maxExamined is the most failures that are retried and tried on the base.
const maxExamined = 100

// Failures sorts a red run's failures into flaky, new, old and known.
type Failures struct {
	Lab   Lab
	Check schema.Check
	// Bases has the branch's base, if there is one, and then a loop's start.
	Bases []Base
	// Accepted reports whether a person has waived a finding.
	Accepted func(id string) bool
}

// Base is something to compare failures with.
type Base struct {
	// ID is a commit or a tree. Unchanged says that the working tree equals it.
	ID        string
	Unchanged bool
	// IsNew reports a test that the change defines.
	IsNew func(testreport.Test) bool
	// Inventory returns an earlier run's of a check, which may be empty.
	Inventory func(schema.Check) (Inventory, error)
}

// Examine returns the run that stands once flaky and known failures are allowed for.
func (f Failures) Examine(ctx context.Context, run check.Outcome) (check.Outcome, []schema.Finding, error) {
	run, findings, err := f.retry(ctx, run)
	failed := failing(run)
	if err != nil || run.Status != schema.CheckFailed || len(failed) == 0 {
		return run, findings, err
	}
	origins, doubt, err := f.origins(ctx, failed[:min(len(failed), maxExamined)])
	if err != nil {
		return run, nil, err
	}
	if doubt != "" {
		run.Reason += " (whether the base fails too is unknown: " + doubt + ")"
	}
	for i, failure := range run.Failures {
		run.Failures[i].Origin = origins[testID{failure.Suite, failure.Name}]
	}
	old := where(failed, func(test testreport.Test) bool { return origins[idOf(test)] == schema.OriginBase })
	for _, test := range testreport.Leaves(old) {
		findings = append(findings, f.knownFailure(test))
	}
	if run.Known = len(f.known(old)); run.Known < run.Failed || run.Errors > 0 {
		return run, findings, nil
	}
	run, err = f.excuse(ctx, run, testreport.Leaves(old))
	return run, findings, err
}

func (f Failures) knownFailure(test testreport.Test) schema.Finding {
	return finding.New(schema.RuleKnownFailure, f.Check.Name+"\x00"+idOf(test).String(), test.File, test.Line,
		test.Name+" fails on the base too.", "Fix it if that is the task. Otherwise tell the user, who can mark it as a known failure.")
}

// known returns the accepted tests, and the parents that fail only through them.
func (f Failures) known(failed []testreport.Test) []testreport.Test {
	accepted := func(test testreport.Test) bool { return f.Accepted(f.knownFailure(test).ID) }
	if len(without(testreport.Leaves(failed), accepted)) == 0 {
		return failed
	}
	return where(failed, accepted)
}

// retry gives failing tests a second chance. If they all take it, the whole check
// must pass too: a test may fail only in company, or have cut the first run short.
func (f Failures) retry(ctx context.Context, run check.Outcome) (check.Outcome, []schema.Finding, error) {
	failed := failing(run)
	suspects := without(testreport.Leaves(failed), func(test testreport.Test) bool { return f.Accepted(f.knownFailure(test).ID) })
	if run.Cause != schema.CauseTestsFailed || run.Errors > 0 || len(failed) != run.Failed || len(suspects) == 0 || len(failed) > maxExamined {
		return run, nil, nil
	}
	again, err := f.Lab(ctx, Trial{Check: f.Check, Purpose: "retrying", Only: &runner.Selection{Tests: suspects}})
	if err != nil {
		return run, nil, err
	}
	flaky := where(suspects, outcomesOf(again).passed)
	if len(flaky) == len(suspects) {
		if again, err = f.Lab(ctx, Trial{Check: f.Check, Purpose: "confirming"}); err != nil {
			return run, nil, err
		}
		// A second run that no longer has the test proves nothing about it.
		if ended := outcomesOf(again); len(where(suspects, ended.executed)) == len(suspects) {
			run = again
		}
		flaky = where(flaky, outcomesOf(run).passed)
	}
	findings := make([]schema.Finding, len(flaky))
	for i, test := range flaky {
		findings[i] = finding.New(schema.RuleFlaky, f.Check.Name+"\x00"+idOf(test).String(), test.File, test.Line,
			withGist(test.Name+" failed, then passed when run again", test), "Tell the user that this test is flaky.")
	}
	return run, findings, nil
}

// origins also says why some are unknown.
func (f Failures) origins(ctx context.Context, failed []testreport.Test) (map[testID]schema.Origin, string, error) {
	origins := map[testID]schema.Origin{}
	for _, test := range failed {
		origins[idOf(test)] = schema.OriginNew
	}
	var doubt string
	for i, base := range f.Bases {
		// A known failure that had been fixed when a loop began is new again.
		if i > 0 {
			failed = f.known(where(failed, func(test testreport.Test) bool { return origins[idOf(test)] == schema.OriginBase }))
		}
		unproven, err := f.compare(ctx, base, failed, origins)
		if err != nil {
			return nil, "", err
		}
		doubt = cmp.Or(doubt, unproven)
	}
	return origins, doubt, nil
}

// compare sets each test's origin by one base.
func (f Failures) compare(ctx context.Context, base Base, failed []testreport.Test, origins map[testID]schema.Origin) (unproven string, err error) {
	earlier, err := base.Inventory(f.Check)
	if err != nil {
		return "", err
	}
	var older []testreport.Test
	for _, test := range failed {
		switch {
		case base.Unchanged || earlier.failed(test):
			origins[idOf(test)] = schema.OriginBase
		case base.IsNew(test):
			origins[idOf(test)] = schema.OriginNew
		default:
			origins[idOf(test)], older = schema.OriginUnknown, append(older, test)
		}
	}
	if len(older) == 0 {
		return "", nil
	}
	onBase, err := f.Lab(ctx, Trial{Check: f.Check, Purpose: "trying the base for", Tree: base.ID, Only: &runner.Selection{Tests: older}})
	if err != nil || onBase.Evidence.Unproven != "" {
		return onBase.Evidence.Unproven, err
	}
	ended := outcomesOf(onBase)
	for _, test := range older {
		if ended.failed(test) {
			origins[idOf(test)] = schema.OriginBase
		} else if ended.passed(test) || whole(onBase) {
			origins[idOf(test)] = schema.OriginNew
		}
	}
	return "", nil
}

// excuse passes a run whose only failures are known. If they may have kept
// something else from running, the check must pass without them.
func (f Failures) excuse(ctx context.Context, run check.Outcome, known []testreport.Test) (check.Outcome, error) {
	ended := run.Evidence.Report.Incomplete == "" && run.Evidence.Problem == ""
	if !ended || run.Evidence.CutShort && run.ExitCode != 0 {
		rest, err := f.Lab(ctx, Trial{Check: f.Check, Purpose: "leaving known failures out of", Except: known})
		if err != nil {
			return run, err
		}
		stillKnown := len(failing(rest)) > 0 && len(newlyBroken(rest, run)) == 0
		// We left them out, not the change.
		rest.Evidence.Report.Tests = append(rest.Evidence.Report.Tests, without(failing(run), outcomesOf(rest).failed)...)
		if rest.Status == schema.CheckPassed {
			rest.Failed, rest.Known, rest.Failures = run.Failed, run.Known, run.Failures
			return rest, nil
		}
		if !ended || !isOwnRunner(f.Check, run) || len(newlyBroken(rest, run)) > 0 {
			if stillKnown {
				rest.Reason += " (known, but the runner cannot leave them out, and the rest of the command may not have run; a person can give the runner a check of its own)"
			} else {
				rest.Reason += " (with its known failures left out)"
			}
			return rest, nil
		}
	}
	run.Status, run.Cause, run.Reason = schema.CheckPassed, "", ""
	if run.Passed == 0 {
		run.Status, run.Cause, run.Reason = schema.CheckUnverified, schema.CauseNoTests, "no test was executed but known failures"
	}
	return run, nil
}

// isOwnRunner reports a check that is one program which writes its own report.
// It cannot be told to leave a test out, and its whole report is all there is to know.
func isOwnRunner(each schema.Check, run check.Outcome) bool {
	program, _, _ := strings.Cut(each.Run, " ")
	return (each.Report != "" || run.Source == "TAP") && !strings.ContainsAny(each.Run, "&;|\n") &&
		!slices.Contains([]string{"make", "npm", "pnpm", "yarn", "bun", "just"}, program)
}
