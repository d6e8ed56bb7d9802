// Package runner gets per-test results out of a check's command without any
// change to the project. It starts no check itself.
//
// Results come from three places, best first: recordings that our plug-ins
// make inside a runner, report files, and the console output. Each later one
// adds only what the earlier ones do not account for.
package runner

import (
	"fmt"
	"io"
	"strings"

	"loopllm/sidecar/internal/testreport"
)

// Spec describes a check that is about to run.
type Spec struct {
	Command string
	// Root is the repository and Dir the working folder. Both are absolute.
	Root, Dir string
	// Env is the full environment.
	Env []string
	// Report is an optional glob, relative to Dir, of the report files that the command writes.
	Report string
	// Scratch is an empty private folder outside the repository.
	Scratch string
	// Only narrows the run, where the runner allows. It may run more, never fewer.
	Only *Selection
	// Except are tests to leave out, where the runner allows.
	Except []testreport.Test
	// Origin is the working tree that Root stands in for, when Root is a scratch checkout.
	Origin string
	// Sibling is another checkout of the project. The plug-ins steer imports away
	// from it, and report in Unproven what they see loaded from there.
	Sibling string
}

// Evidence is what a finished run showed about its tests.
type Evidence struct {
	// Report names the repository's files relative to its root, with slashes.
	Report testreport.Report
	// Source says where the results came from. It is empty if there are none.
	Source string
	// Problem says why results are absent or cannot be trusted.
	Problem string
	// Missing is the runner that is not installed, when the output ends by saying so.
	Missing string
	// CutShort is set when a failure may have kept something else in the command
	// from running or from showing, so the listed failures may not be all that is wrong.
	CutShort bool
	// Unproven says why the code under test may have come from Spec.Origin and not from Root.
	Unproven string
}

// Session follows one run of a check.
type Session struct {
	// Command and Env are what to really run.
	Command string
	Env     []string

	launch     *launch
	output     *lineWriter
	console    *testreport.Console
	recordings *recordings
	masked     maskedCalls
	filtered   bool
	// replayed lists the test tasks that a build tool skipped as up to date.
	replayed []string
}

// Prepare arranges for the command's runners to report their tests. The
// readable part of the output goes to log.
func Prepare(spec Spec, log io.Writer) (*Session, error) {
	plan, err := newLaunch(spec)
	if err != nil {
		return nil, err
	}
	for _, runner := range runners() {
		if err := runner.prepare(plan); err != nil {
			return nil, fmt.Errorf("prepare to read %s: %w", runner.name, err)
		}
	}
	if spec.Report != "" {
		named, err := namedReports(spec.Dir, spec.Report)
		if err != nil {
			return nil, err
		}
		plan.expect(named)
	}
	masked := plan.watchMaskedCalls()
	s := &Session{
		Command: plan.line.String(), Env: plan.env, launch: plan, masked: masked,
		console: testreport.NewConsole(), recordings: newRecordings(plan.results),
		filtered: plan.mentions("| tail", "|tail", "| head", "|head", "| grep", "|grep"),
	}
	s.output = &lineWriter{log: log, read: s.readLine}
	return s, nil
}

// Write takes the command's stdout and stderr as they stream.
func (s *Session) Write(p []byte) (int, error) { return s.output.Write(p) }

func (s *Session) readLine(line []byte) []byte {
	if task, ok := replayedGradleTask(line); ok && len(s.replayed) < maxNamed {
		s.replayed = append(s.replayed, task)
	}
	if heading, ok := s.launch.locator.qualifyCargoHeading(line); ok {
		s.console.Line(heading)
		return line
	}
	return s.console.Line(line)
}

// Counts is the progress so far. Any goroutine may call it.
func (s *Session) Counts() (passed, failed, skipped int) {
	passed, failed, skipped = s.console.Counts()
	recorded := s.recordings.progress()
	return max(passed, recorded.Passed), max(failed, recorded.Failed), max(skipped, recorded.Skipped)
}

// Finish gathers the results. Call it once, after the process has ended.
func (s *Session) Finish() Evidence {
	s.output.flush()
	all := ledger{filtered: s.filtered}
	own, nested := s.recordings.finish()
	for _, run := range own {
		all.addRun(run)
		// With none of its files selected, Vitest prints a banner and no summary.
		all.filtered = all.filtered || s.launch.only != nil && run.source == "Vitest" && testCount(run.report) == 0
	}
	for _, run := range nested {
		all.addNested(run)
	}
	var problem string
	for _, files := range s.launch.reports {
		if err := files.addTo(&all); err != nil && problem == "" {
			problem = err.Error()
		}
	}
	if report, source, ok := s.console.Report(); ok {
		all.addConsole(report, strings.Split(source, ", "))
	}
	if all.total.Incomplete == "" && failureCount(all.total) == 0 {
		all.total.Incomplete = s.masked.firstFailure()
	}
	all.total.Cached = append(all.total.Cached, s.replayed...)
	if cached := all.total.Cached; len(cached) > 0 && problem == "" {
		problem = "these results came from a cache, not from this run: " + strings.Join(cached[:min(len(cached), maxNamed)], ", ")
	}
	dropLeftOut(&all.total)
	s.launch.locator.identify(&all.total, s.launch.spec.Origin)
	s.launch.locator.relocate(&all.total)
	return Evidence{
		CutShort: s.launch.cutShort(&all), Unproven: s.launch.unproven(all.sources),
		Report: all.total, Source: strings.Join(all.sources, ", "), Problem: problem,
		Missing: missingProgram(string(s.output.tail), all.total.Passed+all.total.Failed > 0),
	}
}

// maxNamed is how many packages or tasks a problem names.
const maxNamed = 5
