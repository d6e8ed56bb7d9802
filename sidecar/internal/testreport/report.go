// Package testreport reads what test runners report, in any of their formats,
// into one shape. It runs nothing and opens no file.
package testreport

// Outcome is how one test ended.
type Outcome string

// The outcomes of a test.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Test is one test case, or one error outside any test case.
type Test struct {
	// Suite is the package, class or file that holds the test. With Name it
	// identifies the test from one run to the next.
	Suite   string
	Name    string
	Outcome Outcome
	// File and Line locate a failure, as the runner spelled them.
	File    string
	Line    int
	Message string
}

// Report is the outcome of one run.
type Report struct {
	// The counts are the runner's own. They exceed len(Tests) when the runner
	// gave only totals.
	Passed, Failed, Skipped int
	Tests                   []Test
	// Errors are failures outside the counts: build, collection and suite errors.
	Errors []Test
	// Incomplete says why the run cannot be trusted to be whole, such as a test
	// that began and never ended. It is empty for a whole run.
	Incomplete string
}

// Add records a test and counts it.
func (r *Report) Add(test Test) {
	switch test.Outcome {
	case Passed:
		r.Passed++
	case Failed:
		r.Failed++
	case Skipped:
		r.Skipped++
	}
	r.Tests = append(r.Tests, test)
}

// Merge adds another run's results to this one.
func (r *Report) Merge(other Report) {
	r.Passed += other.Passed
	r.Failed += other.Failed
	r.Skipped += other.Skipped
	r.Tests = append(r.Tests, other.Tests...)
	r.Errors = append(r.Errors, other.Errors...)
	if r.Incomplete == "" {
		r.Incomplete = other.Incomplete
	}
}
