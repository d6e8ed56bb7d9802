package testreport

import (
	"cmp"
	"fmt"
	"strings"
)

// junit reads JUnit XML in its many dialects.
type junit struct {
	doc     *xmlDocument
	results *tally
}

// suiteContent is what a suite's elements show, to hold against what its attributes declare.
type suiteContent struct {
	cases int
	// faults counts failures and errors, those of earlier tries included.
	faults int
}

func (j junit) readSuite(suite element, parents string) (suiteContent, error) {
	var content suiteContent
	name, path := clip(suite.attr("name")), parents
	if suite.Name.Local == "testsuite" {
		path = clip(strings.TrimPrefix(parents+" > "+name, " > "))
	}
	err := j.doc.walk(nil, func(child element) error {
		var inner suiteContent
		var err error
		switch child.Name.Local {
		case "testsuite", "testsuites":
			inner, err = j.readSuite(child, path)
		case "testcase":
			inner.cases = 1
			inner.faults, err = j.readCase(child, path)
		case "error", "failure":
			test := Test{Suite: name, Name: "suite"}
			inner.faults, err = 1, j.readFault(child, &test)
			j.results.addError(test)
		}
		content.cases, content.faults = content.cases+inner.cases, content.faults+inner.faults
		return err
	})
	return j.reconcile(suite, content), err
}

// reconcile counts a suite that gives only totals, and keeps one that declares
// more failures than it shows from passing.
func (j junit) reconcile(suite element, content suiteContent) suiteContent {
	tests := number(suite.attr("tests"))
	declared := number(suite.attr("failures")) + number(suite.attr("errors"))
	switch {
	case content == suiteContent{} && tests > 0:
		skipped := number(suite.attr("skipped")) + number(suite.attr("skips")) + number(suite.attr("disabled"))
		j.results.addCounts(Report{Passed: max(0, tests-declared-skipped), Failed: declared, Skipped: skipped})
		content.cases = tests
	case declared > content.faults:
		message := fmt.Sprintf("the suite declares %d failures and errors, but its tests show %d", declared, content.faults)
		j.results.addError(Test{Suite: suite.attr("name"), Name: "suite", Message: message})
	}
	content.faults = max(content.faults, declared)
	return content
}

func (j junit) readCase(testcase element, suitePath string) (faults int, err error) {
	test := Test{Suite: testcase.attr("classname"), Name: testcase.attr("name"), Outcome: statedOutcome(testcase), File: testcase.attr("file")}
	// node:test gives every test the class "test".
	if test.Suite == "" || test.Suite == "test" && suitePath != "pytest" {
		test.Suite = suitePath
	}
	var explained, isTodo, uncollected bool
	err = j.doc.walk(nil, func(child element) error {
		switch child.Name.Local {
		case "failure", "error":
			faults++
			test.Outcome = Failed
			uncollected = child.attr("message") == "collection failure"
			if !explained {
				explained = true
				return j.readFault(child, &test)
			}
		case "skipped":
			isTodo = child.attr("type") == "todo"
			if test.Outcome == Passed {
				test.Outcome = Skipped
			}
		case "flakyFailure", "flakyError", "rerunFailure", "rerunError":
			faults++
		}
		return nil
	})
	if test.Outcome == Failed {
		faults = max(faults, 1)
		test.Line = cmp.Or(test.Line, number(testcase.attr("line")))
	}
	switch {
	case uncollected:
		j.results.addError(test)
	case isTodo: // node:test lets a TODO test fail
		j.results.add(Test{Suite: test.Suite, Name: test.Name, Outcome: Skipped})
	case suitePath == "pytest" && test.Name == "" && test.Outcome == Passed:
		j.results.markIncomplete("pytest was interrupted during a test")
	default:
		j.results.add(test)
	}
	return faults, err
}

// statedOutcome reads the attributes that GoogleTest, CTest and others use in place of child elements.
func statedOutcome(testcase element) Outcome {
	for _, attribute := range []string{"status", "result"} {
		switch strings.ToLower(testcase.attr(attribute)) {
		case "fail", "failed", "failure", "error", "errored":
			return Failed
		case "skipped", "disabled", "notrun", "suppressed", "ignored", "pending":
			return Skipped
		}
	}
	return Passed
}

func (j junit) readFault(fault element, test *Test) error {
	text, err := j.doc.text()
	if !j.results.spent.wantsDetail() {
		return err
	}
	text = strings.TrimSpace(text)
	// The attribute is the gist and the text the trace, which often opens with the gist.
	gist := Message(fault.attr("message"))
	if opening := text[:min(len(text), 2*len(gist)+80)]; !strings.Contains(squeeze(opening), squeeze(gist)) {
		text = gist + "\n" + text
	}
	test.Message = text
	test.locateIn(text)
	return err
}

// squeeze drops white space, which attributes do not always keep.
func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
