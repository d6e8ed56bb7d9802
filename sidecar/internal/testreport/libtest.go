package testreport

import "strings"

// libtestRun reads one Rust test binary, from "running N tests" to "test result".
type libtestRun struct {
	tally
	suite     string
	announced int
	// nested counts the runs that tests started and printed themselves.
	nested int
	// awaited is a test whose output came between its name and its outcome.
	awaited string
	// listing is "failures:" or "successes:" once the run has reached those.
	listing string
	// captured is set inside a "---- name stdout ----" section.
	captured bool
	// speaker is the test whose output is being read.
	speaker string
	output  rustOutput
	// failures are the failed tests, and explanations what is known of each.
	failures     map[string]bool
	explanations map[string]Test
	recent       recentLines
}

func newLibtestRun(suite string, announced int, spent *budget) *libtestRun {
	return &libtestRun{
		tally: tally{spent: spent}, suite: suite, announced: announced,
		failures: map[string]bool{}, explanations: map[string]Test{},
	}
}

// read returns true for the run's closing line.
func (r *libtestRun) read(line string, startsRun bool) (done bool) {
	isResult := strings.HasPrefix(line, "test result: ")
	switch {
	case startsRun:
		r.nested++
	case r.nested > 0 && isResult:
		r.nested--
	case r.nested > 0:
	case line == "failures:" || line == "successes:":
		r.listen("")
		r.listing, r.captured = line, false
	case r.listing != "" && strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
		r.listen(strings.TrimSuffix(line[len("---- "):], " stdout ----"))
		r.captured = true
	case r.captured:
		r.output.addLine(line)
	case isResult:
		return r.readResult(line)
	case r.listing == "failures:" && strings.HasPrefix(line, "    "):
		r.record(line[len("    "):], Failed)
	case r.listing == "":
		r.readProgress(line)
	}
	return false
}

func (r *libtestRun) readProgress(line string) {
	r.recent.add(line)
	name, word := r.awaited, line
	if rest, ok := strings.CutPrefix(line, "test "); ok && strings.Contains(rest, " ... ") {
		name, word, _ = strings.Cut(rest, " ... ")
		r.awaited = name
	} else if quiet, ok := strings.CutSuffix(line, " --- FAILED"); ok {
		name, word = quiet, "FAILED"
	}
	if outcome, ok := libtestOutcome(word); ok && name != "" {
		r.record(name, outcome)
		r.awaited = ""
		r.listen("")
		return
	}
	// Under --nocapture, a panic names its test only through the thread.
	if thread, ok := strings.CutPrefix(line, "thread '"); ok {
		thread, _, _ = strings.Cut(thread, "'")
		r.listen(thread)
	}
	if r.speaker != "" {
		r.output.addLine(line)
	}
}

func libtestOutcome(word string) (Outcome, bool) {
	switch {
	case word == "ok" || strings.HasPrefix(word, "ok <"):
		return Passed, true
	case word == "FAILED" || strings.HasPrefix(word, "FAILED <"):
		return Failed, true
	case word == "ignored" || strings.HasPrefix(word, "ignored, "):
		return Skipped, true
	}
	return "", false
}

func (r *libtestRun) record(name string, outcome Outcome) {
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	if outcome == Failed && r.failures[name] {
		return
	}
	r.count(outcome)
	if r.list(Test{Suite: r.suite, Name: name, Outcome: outcome}) && outcome == Failed {
		r.failures[clip(name)] = true
	}
}

// listen files away the last test's output and turns to another's.
func (r *libtestRun) listen(speaker string) {
	if r.speaker != "" && len(r.explanations) < maxListedErrors {
		r.explanations[r.speaker] = r.output.failure()
	}
	r.speaker, r.output = clip(speaker), rustOutput{}
}

// readResult takes the runner's own counts, unless they are too few to be this run's.
func (r *libtestRun) readResult(line string) bool {
	passed, failed := countBefore(line, "passed")+countBefore(line, "measured"), countBefore(line, "failed")
	skipped := countBefore(line, "ignored")
	if sum := passed + failed + skipped; sum > r.announced || sum < r.announced && r.Failed == 0 {
		return false
	}
	r.Passed, r.Failed, r.Skipped = passed, failed, skipped
	return true
}

func (r *libtestRun) close() Report {
	r.listen("")
	listed := r.Tests[:0]
	for _, test := range r.Tests {
		if test.Outcome == Failed {
			if r.Failed == 0 { // only a line that a passing test printed
				continue
			}
			why := r.explanations[test.Name]
			test.File, test.Line, test.Message = why.File, why.Line, r.spent.message(why.Message)
		}
		listed = append(listed, test)
	}
	r.Tests = listed
	return r.Report
}

// rustOutput is what a Rust test printed, from its last panic on if it had one.
type rustOutput struct{ text excerpt }

func (o *rustOutput) addLine(line string) {
	if isRustPanic(line) {
		o.text.reset()
	}
	if !strings.HasPrefix(line, "note: run with `RUST_BACKTRACE") {
		o.text.addLine(line)
	}
}

func isRustPanic(line string) bool {
	return strings.HasPrefix(line, "thread '") && strings.Contains(line, " panicked at ")
}

func (o *rustOutput) failure() Test {
	text := o.text.String()
	file, line := Locate(text, "")
	if heading, rest, _ := strings.Cut(text, "\n"); isRustPanic(heading) && strings.HasSuffix(heading, ":") {
		text = rest
	}
	text, _, _ = strings.Cut(text, "stack backtrace:\n")
	return Test{File: clip(file), Line: line, Message: Message(text)}
}
