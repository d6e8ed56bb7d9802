// Package testreport reads what test runners report, in any of their formats,
// into one shape. It runs nothing and opens no file.
package testreport

import "slices"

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
	File    string `json:",omitempty"`
	Line    int    `json:",omitempty"`
	Message string `json:",omitempty"`
}

// Report is the outcome of one run.
type Report struct {
	// The counts are the runner's own. They exceed len(Tests) when the runner
	// gave only totals, or more tests than are kept.
	Passed, Failed, Skipped int
	Tests                   []Test
	// Errors are failures outside the counts: build, collection and suite errors.
	Errors []Test
	// Incomplete says why the run cannot be trusted to be whole, such as a test
	// that began and never ended. It is empty for a whole run.
	Incomplete string
	// GateMissed says that Incomplete is only the runner's exit code after every test
	// had its turn, as when it misses a coverage threshold.
	GateMissed bool
	// Cached names the packages whose results a runner replayed from its own
	// cache. They executed nothing, so they are in no count.
	Cached []string
}

// Add records a test and counts it.
func (r *Report) Add(test Test) {
	r.count(test.Outcome)
	r.Tests = append(r.Tests, test)
}

func (r *Report) count(outcome Outcome) {
	switch outcome {
	case Passed:
		r.Passed++
	case Failed:
		r.Failed++
	case Skipped:
		r.Skipped++
	}
}

// Merge adds another run's results to this one.
func (r *Report) Merge(other Report) {
	r.addCounts(other)
	if len(r.Tests)+len(other.Tests) > cap(r.Tests) {
		r.Tests = slices.Grow(r.Tests, max(len(r.Tests), len(other.Tests))) // append would copy a long list many times over
	}
	r.Tests = append(r.Tests, other.Tests...)
	r.Errors = append(r.Errors, other.Errors...)
	r.Cached = append(r.Cached, other.Cached...)
	if r.Incomplete == "" || r.GateMissed && other.Incomplete != "" {
		r.Incomplete, r.GateMissed = other.Incomplete, other.GateMissed
	}
}

// markIncomplete keeps the first reason, since later ones tend to follow from it.
func (r *Report) markIncomplete(reason string) {
	if r.Incomplete == "" {
		r.Incomplete = reason
	}
}

func (r *Report) addCounts(other Report) {
	r.Passed += other.Passed
	r.Failed += other.Failed
	r.Skipped += other.Skipped
}
