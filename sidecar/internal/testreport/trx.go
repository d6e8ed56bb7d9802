package testreport

import (
	"cmp"
	"strings"
)

// trx reads Visual Studio's test results, as `dotnet test --logger trx` writes them.
type trx struct {
	tally
	doc *xmlDocument
	// ids are the test ids of Tests, in order. Classes are defined apart, before or after the results.
	ids        []string
	classes    map[string]string
	classBytes int
	summarised bool
}

func readTRX(doc *xmlDocument, results *tally) error {
	t := &trx{tally: tally{spent: results.spent}, doc: doc, classes: map[string]string{}}
	var run trxRun
	err := doc.walk(nil, func(section element) error {
		switch section.Name.Local {
		case "Results":
			return doc.walk(nil, t.readResult)
		case "TestDefinitions":
			return doc.walk(nil, t.readDefinition)
		case "ResultSummary":
			t.summarised = true
			return run.read(doc, section)
		}
		return nil
	})
	for i, id := range t.ids {
		t.Tests[i].Suite = t.classes[id]
	}
	t.judge(run)
	results.absorb(t.Report)
	return err
}

// readResult counts the rows of a data-driven test, not the result that sums them up.
func (t *trx) readResult(result element) error {
	test := Test{Name: result.attr("testName"), Outcome: trxOutcome(result.attr("outcome"))}
	countedBefore, failedBefore := t.Passed+t.Failed+t.Skipped, t.Failed
	var message, trace string
	var visit func(element) error
	visit = func(child element) (err error) {
		switch child.Name.Local {
		case "InnerResults":
			err = t.doc.walk(nil, t.readResult)
		case "Output", "ErrorInfo":
			err = t.doc.walk(nil, visit)
		case "Message":
			message, err = t.doc.text()
		case "StackTrace":
			trace, err = t.doc.text()
		}
		return err
	}
	err := t.doc.walk(nil, visit)
	hasRows := t.Passed+t.Failed+t.Skipped > countedBefore
	if hasRows && (test.Outcome != Failed || t.Failed > failedBefore) {
		return err
	}
	if test.Outcome == Failed && t.spent.wantsDetail() {
		test.Message = cmp.Or(message, result.attr("outcome"))
		test.File, test.Line = locateInClass(trace, test.Name)
	}
	t.count(test.Outcome)
	if t.list(test) {
		t.ids = append(t.ids, trxID(result.attr("testId")))
	}
	return err
}

// trxID bounds what should be a GUID.
func trxID(id string) string { return strings.Clone(id[:min(len(id), 40)]) }

// trxOutcome takes any outcome that it does not know as a failure.
func trxOutcome(outcome string) Outcome {
	switch outcome {
	case "Passed", "PassedButRunAborted", "Warning", "Completed":
		return Passed
	case "NotExecuted", "Inconclusive", "Pending":
		return Skipped
	}
	return Failed
}

func (t *trx) readDefinition(definition element) error {
	return t.doc.walk(nil, func(child element) error {
		if child.Name.Local == "TestMethod" && len(t.classes) < maxListedTests && t.classBytes < allNameBytes {
			class, _, _ := strings.Cut(child.attr("className"), ",")
			t.classes[trxID(definition.attr("id"))] = clip(class)
			t.classBytes += len(class)
		}
		return nil
	})
}

// judge holds the run's own outcome against its results.
func (t *trx) judge(run trxRun) {
	switch {
	case !t.summarised:
		t.markIncomplete("the TRX report has no result summary")
	case run.aborted:
		t.markIncomplete("the test run was aborted")
		t.addError(Test{Name: "test run", Message: cmp.Or(run.errors.String(), "the test run ended as "+run.outcome)})
	case t.Failed == 0 && (run.failures > 0 || trxOutcome(run.outcome) == Failed):
		t.addError(Test{Name: "test run", Message: cmp.Or(run.errors.String(), "the test run failed, but none of its tests did")})
	}
}

// trxRun is what the result summary says of the run as a whole.
type trxRun struct {
	outcome  string
	failures int
	aborted  bool
	errors   excerpt
}

func (r *trxRun) read(doc *xmlDocument, summary element) error {
	r.outcome = summary.attr("outcome")
	switch r.outcome {
	case "Aborted", "Error", "Timeout", "Disconnected", "InProgress", "PassedButRunAborted":
		r.aborted = true
	}
	var visit func(element) error
	visit = func(child element) error {
		switch name := child.Name.Local; {
		case name == "Counters":
			for _, counter := range []string{"failed", "error", "timeout", "aborted"} {
				r.failures += number(child.attr(counter))
			}
		case name == "RunInfos" || name == "RunInfo" && child.attr("outcome") == "Error":
			return doc.walk(nil, visit)
		case name == "Text":
			text, err := doc.text()
			r.errors.addLine(text)
			// VSTest calls a run "Failed" when its host crashes.
			r.aborted = r.aborted || strings.Contains(text, "test run was aborted")
			return err
		}
		return nil
	}
	return doc.walk(nil, visit)
}
