package check

import (
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/process"
	"loopllm/sidecar/internal/testreport"
)

const maxFailures = 100

// judge passes a check only when its exit code and its report agree.
func judge(result schema.CheckResult, kind schema.CheckKind, run observation) schema.CheckResult {
	report := run.Report
	report.Errors = distinct(report.Errors)
	result.ExitCode, result.Source = run.exitCode, run.Source
	result.Passed, result.Failed, result.Skipped, result.Errors = report.Passed, report.Failed, report.Skipped, len(report.Errors)
	result.Failures = failures(report)
	reportedFailure := result.Failed+result.Errors > 0

	switch {
	case run.timedOutAfter > 0:
		return unverified(result, schema.CauseTimeout, fmt.Sprintf("it timed out after %s and was killed; if it is only slow, a person can raise its timeout in "+config.FileName, run.timedOutAfter))
	case reportedFailure && run.exitCode == 0:
		return failed(result, schema.CauseTestsFailed, countFailures(result)+", although the command exited 0", run)
	case reportedFailure:
		return failed(result, schema.CauseTestsFailed, countFailures(result), run)
	case run.Missing != "":
		return unverified(result, schema.CauseMissingRunner, run.Missing+" is not installed, or not on the PATH that the checks run with")
	case run.exitCode == process.NotFoundCode:
		return unverified(result, schema.CauseMissingRunner, "a program was not found: "+lastLine(run.tail))
	case run.Source != "" && nothingPassed(report) && report.Incomplete == "" && run.Problem == "":
		// Runners differ on whether an empty run is an error. It is no evidence either way.
		return unverified(result, schema.CauseNoTests, noTests(report.Skipped, run.exitCode))
	case run.exitCode != 0:
		return failed(result, schema.CauseExitCode, badExit(run), run)
	case kind == schema.KindCommand:
	case report.Incomplete != "":
		return unverified(result, schema.CauseIncomplete, "the run ended early: "+report.Incomplete)
	case run.Problem != "":
		return unverified(result, schema.CauseIncomplete, run.Problem)
	case run.Source == "":
		return unverified(result, schema.CauseNoResults, "it exited 0, but no test was seen to run; if it runs none, a person can give it kind: command")
	}
	result.Status = schema.CheckPassed
	return result
}

// distinct lists an error once, though it stops each package that imports its file.
func distinct(errors []testreport.Test) []testreport.Test {
	seen := map[testreport.Test]bool{}
	return slices.DeleteFunc(slices.Clone(errors), func(each testreport.Test) bool {
		each.Suite, each.Message = "", ""
		repeated := seen[each] && each.Line > 0
		seen[each] = true
		return repeated
	})
}

// nothingPassed does not count a Go test that passes only because its subtests were skipped.
func nothingPassed(report testreport.Report) bool {
	has := func(tests []testreport.Test, outcome testreport.Outcome) bool {
		return slices.ContainsFunc(tests, func(test testreport.Test) bool { return test.Outcome == outcome })
	}
	return report.Passed == 0 ||
		has(report.Tests, testreport.Skipped) && has(report.Tests, testreport.Passed) && !has(testreport.Leaves(report.Tests), testreport.Passed)
}

func unverified(result schema.CheckResult, cause schema.Cause, reason string) schema.CheckResult {
	result.Status, result.Cause, result.Reason = schema.CheckUnverified, cause, reason
	return result
}

// failed shows the end of the log when the runner named nothing that failed.
func failed(result schema.CheckResult, cause schema.Cause, reason string, run observation) schema.CheckResult {
	result.Status, result.Cause, result.Reason = schema.CheckFailed, cause, reason
	if result.Passed+result.Failed == 0 {
		result.OutputLines = run.lines
	}
	if len(result.Failures) == 0 && run.tail != "" {
		result.Failures = []schema.Failure{{Name: "end of the output", Message: run.tail}}
	}
	return result
}

func failures(report testreport.Report) []schema.Failure {
	var list []schema.Failure
	note := func(test testreport.Test) {
		if len(list) < maxFailures {
			list = append(list, schema.Failure{Name: test.Name, Suite: test.Suite, File: test.File, Line: test.Line, Message: test.Message})
		}
	}
	for _, test := range report.Errors {
		note(test)
	}
	for _, test := range report.Tests {
		if test.Outcome == testreport.Failed {
			note(test)
		}
	}
	return list
}

func countFailures(result schema.CheckResult) string {
	tests, errors := plain.Count(result.Failed, "test")+" failed", plain.Count(result.Errors, "error")+" outside the tests"
	switch {
	case result.Errors == 0:
		return tests
	case result.Failed == 0:
		return errors
	}
	return tests + ", and " + errors
}

func noTests(skipped, exitCode int) string {
	reason := "no test was executed"
	if skipped > 0 {
		reason += fmt.Sprintf(" (%d skipped)", skipped)
	}
	if exitCode != 0 {
		reason += fmt.Sprintf(", and it exited %d", exitCode)
	}
	return reason
}

func badExit(run observation) string {
	reason := fmt.Sprintf("it exited %d", run.exitCode)
	switch {
	case run.Report.Incomplete != "":
		return reason + ": " + run.Report.Incomplete
	case run.Report.Passed > 0:
		return reason + ", although no test failed"
	}
	return reason
}
