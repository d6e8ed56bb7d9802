package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"loopllm/sidecar/internal/testreport"
)

// Tests past these limits are counted but not listed.
const (
	maxListedTests    = 200_000
	maxListedFailures = 5_000
)

// event is one line from a Python or Node plug-in.
type event struct {
	// Event is begin, test, error, incomplete, cutShort, end or exit.
	Event string
	// Runner and Dir come with begin, and Code with exit.
	Runner, Dir string
	Code        int

	Suite, Name    string
	Outcome        testreport.Outcome
	Message, Trace string
	// LeftOut comes with a test that is skipped on our orders.
	LeftOut bool
	// File is the test's own. Line is used when Trace shows no better place.
	File string
	Line int
}

// eventRecording reads the events of one run.
type eventRecording struct {
	runner, dir string
	report      testreport.Report
	ended       bool
	cutShort    bool
	exitCode    int
}

func (r *eventRecording) readLine(line []byte) {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		e = event{Event: "incomplete", Message: "a test's result cannot be read: " + err.Error()}
	}
	switch e.Event {
	case "begin":
		r.runner, r.dir = e.Runner, e.Dir
	case "test":
		r.addTest(e)
	case "error":
		if e.Outcome = testreport.Failed; len(r.report.Errors) < maxListedFailures {
			r.report.Errors = append(r.report.Errors, r.describe(e))
		}
	case "incomplete":
		r.report.Incomplete = cmp.Or(r.report.Incomplete, testreport.Message(e.Message))
	case "cutShort":
		r.cutShort = true
	case "end":
		r.ended = true
	case "exit":
		r.exitCode = e.Code
	}
}

func (r *eventRecording) addTest(e event) {
	listed := len(r.report.Tests) < maxListedTests
	if e.Outcome == testreport.Failed {
		listed = r.report.Failed < maxListedFailures
	}
	if listed {
		r.report.Add(r.describe(e))
		return
	}
	r.report.Add(testreport.Test{Outcome: e.Outcome})
	r.report.Tests = r.report.Tests[:len(r.report.Tests)-1]
}

func (r *eventRecording) describe(e event) testreport.Test {
	test := testreport.Test{Suite: cmp.Or(e.Suite, e.File), Name: e.Name, Outcome: e.Outcome, File: e.File}
	if e.LeftOut {
		test.Message = leftOutNote
	}
	if e.Outcome != testreport.Failed {
		return test
	}
	test.Line, test.Message = e.Line, testreport.Message(e.Message)
	if file, line := testreport.Locate(e.Trace, e.File); file != "" {
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.dir, file)
		}
		// A trace also names evaluated code, and paths relative to other folders.
		if isFile(file) {
			test.File, test.Line = file, line
		}
	}
	return test
}

func (r *eventRecording) progress() testreport.Report { return r.report }

func (r *eventRecording) finish() run {
	report, runner := r.report, cmp.Or(r.runner, "the runner")
	switch {
	case report.Incomplete != "":
	case !r.ended:
		report.Incomplete = runner + " exited before its tests ended"
	case r.exitCode != 0 && report.Passed > 0 && failureCount(report) == 0:
		// Such as a missed coverage threshold. A script may hide the exit code.
		report.GateMissed = true
		report.Incomplete = fmt.Sprintf("%s exited %d, although no test failed", runner, r.exitCode)
	}
	return run{source: runner, report: report, cutShort: r.cutShort}
}
