package testreport

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"loopllm/sidecar/internal/testkit"
)

func TestSharedReports(t *testing.T) {
	folder := testkit.SharedData(t, "test-reports")
	var expected map[string]json.RawMessage
	if err := json.Unmarshal([]byte(readFile(t, filepath.Join(folder, "expected.json"))), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("%d samples, %v", len(expected), err)
	}
	for name, raw := range expected {
		t.Run(name, func(t *testing.T) {
			report, err := Read(strings.NewReader(readFile(t, filepath.Join(folder, name))))
			if unreadable := string(raw) == `"unreadable"`; unreadable != (err != nil) {
				t.Fatalf("want %s, got error %v", raw, err)
			} else if unreadable {
				return
			}
			var counts Report
			if err := json.Unmarshal(raw, &counts); err != nil {
				t.Fatal(err)
			}
			want := digest(counts)
			// The list takes this run's Aborted and NotRunnable tests as skipped. Nobody chose
			// to skip them, and the run's own outcome is Error, so here they fail.
			if strings.HasPrefix(name, "trx/yami_") {
				want = "2/4/19 errors=1 incomplete"
			}
			if digest(report) != want {
				t.Errorf("got %s, want %s", digest(report), want)
			}
			if name == "trx/xunit-dotnet-trx.trx" {
				wantFault(t, report, `DotnetTests.XUnitTests.CalculatorTests|Should be even number(i: 3)|C:\Users\`)
			}
		})
	}
}

func trxRunWith(results, summary string) string {
	return `<TestRun><Results>` + results + `</Results>` + summary + `</TestRun>`
}

func TestRead(t *testing.T) {
	const (
		passedResult = `<UnitTestResult testName="a" outcome="Passed"/>`
		accented     = `<testsuite><testcase name="é"><failure/></testcase></testsuite>`
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + accented)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ text, digest, fault string }{
		"pytest":             {fixture(t, "pytest.xml"), "2/3/2", "test_calc|test_bad|test_calc.py:6|assert (1 + 2) == 4"},
		"pytest collection":  {fixture(t, "pytest-collect.xml"), "0/0/0 errors=1", "pytest|broken_check|broken_check.py:1|"},
		"pytest interrupted": {fixture(t, "pytest-stop.xml"), "1/0/0 incomplete", ""},
		"node:test":          {fixture(t, "node.xml"), "3/2/2", "cart|totals|/shop/node.js:5|"},
		"surefire reruns":    {fixture(t, "surefire.xml"), "2/1/1", "shop.CartTest|totals|CartTest.java:6|java.lang.AssertionError: expected:<4>"},
		"tap":                {fixture(t, "node-tap.txt"), "4/2/2", "cart|totals|/shop/node.js:5|"},
		"tap with BOM, CRLF": {"\ufeff1..2\r\nok\r\nnot ok - b\r\n", "1/1/0", "|b|"},
		"tap with long line": {"1..1\n# " + strings.Repeat("x", maxLineBytes-2) + "not ok 1\nok 1\n", "1/0/0", ""},
		"only flaky":         {`<testsuite failures="1"><testcase><flakyFailure/></testcase></testsuite>`, "1/0/0", ""},
		"hidden failure":     {`<testsuite name="s" failures="1"><testcase/></testsuite>`, "1/0/0 errors=1", "s|suite|:0|the suite declares 1"},
		"hidden at the root": {`<testsuites errors="1"><testsuite><testcase/></testsuite></testsuites>`, "1/0/0 errors=1", ""},
		"suite error":        {`<testsuite name="s"><testcase/><error message="no"/></testsuite>`, "1/0/0 errors=1", "s|suite|:0|no"},
		"failed by status":   {`<testsuite><testcase name="a" status="fail" file="a.c" line="4"/></testsuite>`, "0/1/0", "|a|a.c:4|"},
		"utf-16":             {utf16, "0/1/0", "|é|"},
		"latin-1":            {`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(accented, "é", "\xe9"), "0/1/0", "|é|"},
		"forbidden characters": {
			"<testsuite><testcase name=\"a\"><failure>\x1b[31mred&#x1B;[0m\x00\xff&#233;</failure></testcase></testsuite>", "0/1/0", "|a|:0|red??é",
		},
		"trx aborted":        {trxRunWith(passedResult, `<ResultSummary outcome="Aborted"/>`), "1/0/0 errors=1 incomplete", ""},
		"trx failed run":     {trxRunWith(passedResult, `<ResultSummary outcome="Failed"/>`), "1/0/0 errors=1", ""},
		"trx hidden failure": {trxRunWith(passedResult, `<ResultSummary outcome="Completed"><Counters failed="1"/></ResultSummary>`), "1/0/0 errors=1", ""},
		"trx no summary":     {trxRunWith(passedResult, ""), "1/0/0 incomplete", ""},
		"trx rows": {
			trxRunWith(`<UnitTestResult outcome="Passed"><InnerResults>`+passedResult+passedResult+`</InnerResults></UnitTestResult>`, `<ResultSummary outcome="Completed"/>`),
			"2/0/0", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := Read(strings.NewReader(c.text))
			if err != nil || digest(report) != c.digest {
				t.Errorf("got %s, %v; want %s", digest(report), err, c.digest)
			}
			wantFault(t, report, c.fault)
		})
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ text, cause string }{
		{" \n", "empty"},
		{`{"tests": 3}`, "not JUnit XML, TRX or TAP"},
		{"<html></html>", "its root is <html>"},
		{`<?xml version="1.0"?>`, "truncated"},
		{"<testsuite><testcase/>", "truncated"},
		{"<testsuite></testcase>", "closed by </testcase>"},
		{`<?xml version="1.0" encoding="odd"?><testsuite/>`, `"odd"`},
		{"1..2\nok 1\n", "planned 2 tests and ran 1"},
		{"ok 1\n", "without a plan"},
	} {
		if _, err := Read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.cause)
		}
	}
}
