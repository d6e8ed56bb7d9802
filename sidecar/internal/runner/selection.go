package runner

import (
	"slices"

	"loopllm/sidecar/internal/testreport"
)

// Selection is the union of some test files and some tests.
type Selection struct {
	// Files are relative to Root, and need not exist. For Go, a file stands for its package.
	Files []string
	// Tests are as an earlier Evidence reported them, perhaps from another root.
	Tests []testreport.Test
}

// leftOutNote marks a test that a runner skipped only because we told it to.
const leftOutNote = "left out by the selection"

// usableSelection is nil when everything has to run.
func (l *launch) usableSelection() *Selection {
	only := l.spec.Only
	// An error with no suite may have come from any file.
	if only == nil || slices.ContainsFunc(only.Tests, func(test testreport.Test) bool { return test.Suite == "" }) {
		return nil
	}
	// A partial run would fail a coverage gate that stands outside the runner.
	if !endsWithItsRunner(l.spec.Command, l.spec.Dir) && l.mentions(
		"c8 ", "nyc ", "coverage run", "-coverprofile", "llvm-cov", "tarpaulin", "--test-coverage-", "coverage report", "diff-cover",
	) {
		return nil
	}
	return only
}

// dropLeftOut removes the tests that runners report as skipped because we left them out.
func dropLeftOut(report *testreport.Report) {
	before := len(report.Tests)
	report.Tests = slices.DeleteFunc(report.Tests, func(test testreport.Test) bool {
		return test.Outcome == testreport.Skipped && test.Message == leftOutNote
	})
	report.Skipped -= before - len(report.Tests)
}

func testsOf(tests []testreport.Test, suite string) (names []string) {
	for _, test := range tests {
		if test.Suite == suite {
			names = append(names, test.Name)
		}
	}
	return names
}
