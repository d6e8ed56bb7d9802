package testreport

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// fixture is a runner's real output, from testdata.
func fixture(t testing.TB, name string) string {
	t.Helper()
	return readFile(t, filepath.Join("testdata", name))
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// feed reuses one buffer, as the caller does.
func feed(console *Console, output string) {
	var buffer []byte
	for line := range strings.Lines(output) {
		buffer = append(buffer[:0], strings.TrimSuffix(line, "\n")...)
		console.Line(buffer)
	}
}

func readConsole(output string) (Report, string) {
	console := NewConsole()
	feed(console, output)
	report, source, _ := console.Report()
	return report, source
}

// digest reads "passed/failed/skipped", then whatever else is amiss.
func digest(report Report) string {
	text := fmt.Sprintf("%d/%d/%d", report.Passed, report.Failed, report.Skipped)
	if len(report.Errors) > 0 {
		text += fmt.Sprintf(" errors=%d", len(report.Errors))
	}
	if report.Incomplete != "" {
		text += " incomplete"
	}
	if len(report.Cached) > 0 {
		text += " cached"
	}
	return text
}

func isGreen(report Report) bool {
	return report.Passed > 0 && report.Failed == 0 && len(report.Errors) == 0 && report.Incomplete == ""
}

// wantFault looks for a failure or error that starts as "suite|name|file:line|message".
func wantFault(t *testing.T, report Report, want string) {
	t.Helper()
	var faults []string
	for _, test := range slices.Concat(report.Tests, report.Errors) {
		if test.Outcome == Failed {
			faults = append(faults, fmt.Sprintf("%s|%s|%s:%d|%s", test.Suite, test.Name, test.File, test.Line, test.Message))
		}
	}
	if want != "" && !slices.ContainsFunc(faults, func(fault string) bool { return strings.HasPrefix(fault, want) }) {
		t.Errorf("no fault starts with %q among %q", want, faults)
	}
}

var realRuns = []struct{ file, source, digest, fault string }{
	{"go-json", "go test -json", "4/3/1", "example.test/shop/calc|TestAdd|calc_test.go:11|calc_test.go:10: starting\ncalc_test.go:11: got 3,"},
	{"go-json-bench", "go test -json", "1/0/0", ""},
	{"go-json-build", "go test -json", "0/0/0 errors=1", "example.test/shop/broken|build|broken/broken_test.go:5|"},
	{"go-json-cached", "go test -json", "0/0/0 cached", ""},
	{"go-json-exit", "go test -json", "1/0/0 incomplete", ""},
	{"go-json-main", "go test -json", "1/0/0 errors=1", "example.test/shop/mainexit|package|:0|leaked a goroutine"},
	{"go-json-osexit", "go test -json", "1/1/0 incomplete", "example.test/shop/early|TestExit|/shop/early/early_test.go:6|panic: unexpected call"},
	{"go-json-panic", "go test -json", "0/1/0 incomplete", "example.test/shop/panics|TestPanic|/shop/panics/panics_test.go:7|panic: assignment"},
	{"go-json-timeout", "go test -json", "0/1/0 incomplete", "example.test/shop/slow|TestSlow|/shop/slow/slow_test.go:5|panic: test timed out"},
	{"go-verbose", "go test", "4/3/1", "example.test/shop/calc|TestTable/two|calc_test.go:15|calc_test.go:15: two is wrong"},
	{"go-verbose-bench", "go test", "1/0/0", ""},
	{"go-verbose-build", "go test", "0/0/0 errors=1", "example.test/shop/broken|build|broken/broken_test.go:5|"},
	{"go-verbose-cached", "go test", "0/0/0 cached", ""},
	{"go-verbose-exit", "go test", "1/0/0 incomplete", ""},
	{"go-verbose-main", "go test", "1/0/0 errors=1", "example.test/shop/mainexit|package|:0|leaked a goroutine"},
	{"go-verbose-panic", "go test", "0/1/0 incomplete", "example.test/shop/panics|TestPanic|/shop/panics/panics_test.go:7|panic: "},
	{"go-verbose-timeout", "go test", "0/1/0 incomplete", "example.test/shop/slow|TestSlow|/shop/slow/slow_test.go:5|panic: test timed out"},
	{"go-plain", "go test", "1/3/0", "example.test/shop/calc|TestTable|:0|a subtest failed"},
	{"go-plain-build", "go test", "0/0/0 errors=1", "example.test/shop/broken|build|broken/broken_test.go:5|"},
	{"go-plain-cached", "go test", "0/0/0 cached", ""},
	{"go-plain-main", "go test", "0/0/0 errors=1", "example.test/shop/mainexit|package|:0|PASS\nleaked a goroutine"},
	{"go-plain-panic", "go test", "0/1/0 incomplete", "example.test/shop/panics|TestPanic|/shop/panics/panics_test.go:7|panic: "},
	{"go-plain-timeout", "go test", "0/0/0 errors=1", "example.test/shop/slow|package|/shop/slow/slow_test.go:5|panic: test timed out"},
	{"cargo", "cargo test", "4/2/1", "shop src/lib.rs|tests::bad|src/lib.rs:13|assertion `left == right` failed: sum is off"},
	{"cargo-quiet", "cargo test", "4/2/1", "|src/lib.rs - add (line 4)|src/lib.rs:5|assertion"},
	{"cargo-nocapture", "cargo test", "2/1/1", "shop src/lib.rs|tests::bad|src/lib.rs:13|assertion"},
	{"cargo-build", "cargo test", "0/0/0 errors=1", "|build|tests/exit.rs:1|error[E0308]: mismatched types"},
	{"cargo-exit", "cargo test", "1/0/0 incomplete", ""},
	{"nextest", "cargo nextest summary", "3/1/1", "shop|tests::bad|src/lib.rs:13|"},
	{"bats", "TAP", "1/1/1", "|totals|cart.bats:3|"},
	{"tape", "TAP", "1/1/1", "|totals|/shop/tape.js:4|operator: equal"},
	{"mocha-tap", "TAP", "2/1/1", "|cart totals|cart.test.js:5|Expected values"},
	{"node-tap", "TAP", "4/2/2", "cart|totals|/shop/node.js:5|Expected values to be strictly equal:\n\n3 !== 4"},
	{"vitest-tap", "TAP", "2/1/1", "cart.test.js > cart|totals|/shop/cart.test.js:5|"},
	{"pytest", "pytest summary", "2/2/2 errors=1", "test_calc.py|test_bad|test_calc.py:6|assert (1 + 2) == 4"},
	{"pytest-quiet", "pytest summary", "2/2/2 errors=1", "test_calc.py|TestCart::test_total[a - b]|test_calc.py:9|ValueError: no total"},
	{"pytest-colour", "pytest summary", "2/2/2 errors=1", "|at setup of test_db|test_calc.py:17|OSError: no db"},
	{"pytest-collect", "pytest summary", "0/0/0 errors=1", "|collecting broken_check.py|broken_check.py:1|ModuleNotFoundError"},
	{"pytest-exit", "pytest summary", "0/0/0 incomplete", ""},
	{"pytest-stop", "pytest summary", "1/0/0 incomplete", ""},
	{"unittest", "unittest summary", "1/4/2 errors=1", "unit.Calc|test_bad|/shop/unit.py:6|AssertionError: 3 != 4"},
	{"unittest-verbose", "unittest summary", "1/4/2 errors=1", "unit.Db|setUpClass|/shop/unit.py:17|OSError: no db"},
	{"jest", "Jest summary", "2/1/1 errors=1", "broken.test.js|Test suite failed to run|broken.test.js:1|Cannot find module"},
	{"jest-colour", "Jest summary", "2/1/1", "cart.test.js|cart › totals|cart.test.js:5|assert.strictEqual"},
	{"vitest", "Vitest summary", "3/1/1 errors=2", "cart.test.js|cart > totals|cart.test.js:5|AssertionError"},
	{"mocha", "Mocha summary", "2/1/1", "cart|totals|cart.test.js:5|AssertionError"},
	{"node-spec", "node:test summary", "4/2/2", "node.js|totals|/shop/node.js:5|AssertionError"},
	{"bun", "bun test summary", "2/2/1 errors=1", "cart.test.js|cart > totals|/shop/cart.test.js:5|AssertionError"},
	{"maven", "Maven Surefire summary", "1/2/1", "shop.CartTest|flaky|CartTest.java:8|java.lang.AssertionError"},
	{"maven-rerun", "Maven Surefire summary", "2/1/1", "shop.CartTest|totals|CartTest.java:6|java.lang.AssertionError: expected:<4>"},
	{"gradle", "Gradle summary", "1/2/1", "CartTest|totals|CartTest.java:6|"},
	{"rspec", "RSpec summary", "1/1/1", "|Cart totals|./spec/cart_spec.rb:4|Failure/Error"},
	{"rspec-load", "RSpec summary", "0/0/0 errors=1", "|An error occurred while loading ./b_spec.rb.|./b_spec.rb:1|"},
	{"phpunit", "PHPUnit summary", "1/1/1", "CartTest|testTotals|/shop/tests/CartTest.php:4|Failed asserting"},
	{"phpunit-green", "PHPUnit summary", "1/0/0", ""},
	{"ctest", "CTest summary", "1/2/1", "|totals|:0|Failed"},
}

func TestConsoleReadsRealRuns(t *testing.T) {
	wrappers := map[string]struct{ before, after string }{
		"plain": {}, "crlf": {after: "\r"}, "colour": {"\x1b[32m", "\x1b[0m"},
		"compose": {before: "web-1  | "}, "turbo": {before: "@shop/cart:test: "}, "pnpm": {before: "packages/cart test: "},
	}
	for _, run := range realRuns {
		for name, wrapper := range wrappers {
			t.Run(run.file+"/"+name, func(t *testing.T) {
				report, source := readConsole(wrap(fixture(t, run.file+".txt"), wrapper.before, wrapper.after))
				if digest(report) != run.digest || source != run.source {
					t.Errorf("got %s from %q, want %s from %q", digest(report), source, run.digest, run.source)
				}
				wantFault(t, report, run.fault)
			})
		}
	}
}

func wrap(output, before, after string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(output) {
		wrapped.WriteString(before + strings.TrimSuffix(line, "\n") + after + "\n")
	}
	return wrapped.String()
}

func TestRunsInARowAddUp(t *testing.T) {
	for _, first := range realRuns {
		firstOutput := fixture(t, first.file+".txt")
		firstReport, _ := readConsole(firstOutput)
		for _, second := range realRuns {
			secondOutput := fixture(t, second.file+".txt")
			got, _ := readConsole(firstOutput + secondOutput)
			if firstReport.Incomplete != "" {
				if got.Incomplete == "" {
					t.Errorf("%s hides that %s was cut short", second.file, first.file)
				}
				continue
			}
			want, _ := readConsole(secondOutput)
			if want.Merge(firstReport); digest(got) != digest(want) || len(got.Tests) != len(want.Tests) {
				t.Errorf("%s then %s: got %s listing %d, want %s listing %d", first.file, second.file, digest(got), len(got.Tests), digest(want), len(want.Tests))
			}
		}
	}
}

func TestInterleavedPrefixesStayApart(t *testing.T) {
	a := slices.Collect(strings.Lines(wrap(fixture(t, "pytest.txt"), "api:test: ", "")))
	b := slices.Collect(strings.Lines(wrap(fixture(t, "vitest.txt"), "web:test: ", "")))
	var mixed strings.Builder
	for i := range max(len(a), len(b)) {
		for _, lines := range [][]string{a, b} {
			if i < len(lines) {
				mixed.WriteString(lines[i])
			}
		}
	}
	if report, source := readConsole(mixed.String()); digest(report) != "5/3/3 errors=3" || source != "pytest summary, Vitest summary" {
		t.Errorf("got %s from %q", digest(report), source)
	}
}

func TestAPassingTestMayPrintAnyRunnersOutput(t *testing.T) {
	banner := func(title string) string {
		return fmt.Sprintf("%s %s %s\n", strings.Repeat("=", 30), title, strings.Repeat("=", 48-len(title)))
	}
	hosts := map[string]func(log string) string{
		"go test -json": func(log string) string {
			events := goEventLine("run", "TestA", "")
			for line := range strings.Lines(log) {
				events += goEventLine("output", "TestA", line)
			}
			return events + goEventLine("pass", "TestA", "") + goEventLine("output", "", "PASS\n") + goEventLine("pass", "", "")
		},
		"go test": func(log string) string {
			return "=== RUN   TestHost\n" + log + "--- PASS: TestHost (0.00s)\nPASS\nok  \thost\t0.1s\n"
		},
		"cargo test": func(log string) string {
			return "\nrunning 1 test\ntest a ... ok\n\nsuccesses:\n\n---- a stdout ----\n" + log +
				"\n\nsuccesses:\n    a\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
		},
		"pytest summary": func(log string) string {
			return banner("test session starts") + banner("PASSES") + "___ test_a ___\n--- Captured stdout call ---\n" + log + "\n" + banner("1 passed in 0.01s")
		},
	}
	for host, around := range hosts {
		for _, guest := range []string{"go-json", "go-verbose", "cargo", "pytest", "jest", "mocha", "node-tap", "unittest", "maven"} {
			if host == "go test" && guest == "go-verbose" { // go's text has no framing to tell them by
				continue
			}
			if report, source := readConsole(around(fixture(t, guest+".txt"))); digest(report) != "1/0/0" || source != host {
				t.Errorf("%s inside %s: got %s from %q", guest, host, digest(report), source)
			}
		}
	}
}

func TestOtherOutputIsNotRecognised(t *testing.T) {
	for _, output := range []string{
		"", "ok\n", "ok 1\nok 2\n", "not ok 1 - at all\n", "1..3\n", "FAIL\nPASS\n", "OK\n", "FAILED (failures=1)\n", "all 3 tests passed\n",
		"test result: ok. 3 passed; 0 failed; 0 ignored\n", "  1 failing\n", "panic: no\n", "error: no\n --> a.rs:1:1\n\n", "  ● odd\n",
		`{"Time":"now","Action":"login","Package":"basic"}` + "\n", "# comment\nmain.go:1:1: unused\n", "?   \tshop\t[no test files]\n",
	} {
		console := NewConsole()
		feed(console, output)
		if report, source, ok := console.Report(); ok || digest(report) != "0/0/0" {
			t.Errorf("%q read as %s from %q", output, digest(report), source)
		}
	}
}

// These follow the runners' documented or published output, written out by hand.
func TestConsoleReadsWrittenCases(t *testing.T) {
	const dotnetFailed = "  Failed Shop.CartTests.Totals [9 ms]\n  Error Message:\n   Assert.Equal() Failure\n  Stack Trace:\n" +
		"     at Shop.CartTests.Totals() in C:\\my shop\\CartTests.cs:line 12\n\n"
	for name, c := range map[string]struct{ output, digest, fault string }{
		"vstest": {
			dotnetFailed + "Failed!  - Failed:     1, Passed:     2, Skipped:     3, Total:     6, Duration: 9 ms - A.dll (net8.0)\n" +
				"Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms - B.dll (net8.0)\n",
			"6/1/3", `|Shop.CartTests.Totals|C:\my shop\CartTests.cs:12|Assert.Equal() Failure`,
		},
		"vstest verbose":         {dotnetFailed + "Test Run Failed.\nTotal tests: 3\n     Passed: 2\n     Failed: 1\n Total time: 1.2 Seconds\n", "2/1/0", ""},
		"vstest aborted":         {"Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4\nTest Run Aborted.\n", "4/0/0 incomplete", ""},
		"dotnet terminal logger": {"Test summary: total: 3, failed: 0, succeeded: 2, skipped: 1, duration: 2.5s\n", "2/0/1", ""},
		"testing platform": {
			"failed Totals (12ms)\n  wrong\n    at Shop.Totals() in /shop/Cart.cs:6\n\nTest run summary: Failed!\n  total: 2\n  failed: 1\n  succeeded: 1\n  skipped: 0\n",
			"1/1/0", "|Totals|/shop/Cart.cs:6|wrong",
		},
		"testing platform error": {"Test run summary: Failed!\n  total: 2\n  failed: 0\n  succeeded: 2\n  skipped: 0\n", "2/0/0 errors=1", ""},
		"surefire 3": {
			"[ERROR] shop.CartTest.totals(int)[1] -- Time elapsed: 0.01 s <<< FAILURE!\norg.opentest4j.AssertionFailedError: no\n" +
				"\tat org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:151)\n\tat shop.CartTest.totals(CartTest.java:31)\n\n" +
				"[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n",
			"1/1/0", "shop.CartTest|totals(int)[1]|CartTest.java:31|org.opentest4j.AssertionFailedError: no",
		},
		"javac":            {"[ERROR] COMPILATION ERROR : \n[ERROR] /shop/Cart.java:[3,9] cannot find symbol\n", "0/0/0 errors=1", "|build|/shop/Cart.java:3|cannot find"},
		"gradle events":    {"> Task :test\n\nCartTest > adds() PASSED\n\nCartTest > later() SKIPPED\n\nBUILD SUCCESSFUL in 1s\n", "1/0/1", ""},
		"turbo cache":      {"web:test: cache hit, replaying logs 1a2b\nweb:test: Tests:       2 passed, 2 total\n", "0/0/0 cached", ""},
		"jest cut short":   {"PASS src/cart.test.js\n", "0/0/0 incomplete", ""},
		"vitest lost test": {"      Tests  1 passed (3)\n", "1/0/0 incomplete", ""},
		"vitest errors":    {"      Tests  1 passed (1)\n     Errors  1 error\n", "1/0/0 errors=1", ""},
		"pytest no trace":  {"= short test summary info =\nFAILED a.py::test_a - no\n1 failed in 0.01s\n", "0/1/0", "a.py|test_a|a.py:0|no"},
		"go without tests": {"ok  \tshop\t0.01s [no tests to run]\n", "0/0/0", ""},
		"go marked error": {
			goEventLine("run", "TestA", "") + `{"Action":"output","Package":"shop","Test":"TestA","Output":"    a_test.go:3: bad\n","OutputType":"error"}` + "\n" +
				"a line on stderr\n" + goEventLine("output", "TestA", "    a_test.go:9: cleaning up\n") + goEventLine("fail", "TestA", "") +
				goEventLine("output", "", "FAIL\n") + goEventLine("fail", "", ""),
			"0/1/0", "shop|TestA|a_test.go:3|a_test.go:3: bad",
		},
		"tap with a BOM":     {"\ufeff1..2\nok 1\nnot ok 2\n", "1/1/0", ""},
		"decimal comma":      {" T E S T S\nshop.CartTest.totals  Time elapsed: 0,01 s  <<< FAILURE!\nTests run: 2, Failures: 1, Errors: 0, Skipped: 0\n", "1/1/0", "shop.CartTest|totals|"},
		"tap short of plan":  {"1..3\nok 1\nok 2\n", "2/0/0 incomplete", ""},
		"tap past plan":      {"1..1\nok 1\nok 2\n", "2/0/0 incomplete", ""},
		"tap without plan":   {"TAP version 14\nok 1\n", "1/0/0 incomplete", ""},
		"tap subtest plan":   {"TAP version 14\n    1..2\n    ok 1\nok 1 - group\n1..1\n", "1/0/0 incomplete", ""},
		"tap failing group":  {"TAP version 14\n    ok 1\n    1..1\nnot ok 1 - group\n1..1\n", "1/0/0 errors=1", "|group|"},
		"tap bail out":       {"1..2\nok 1\nBail out! no database\n", "1/0/0 errors=1 incomplete", "|Bail out|:0|Bail out! no database"},
		"tap directives":     {"1..3\nnot ok 1 # TODO soon\nok 2 # skipped\nnot ok 3 - a \\# skip\n", "0/1/2", "|a # skip|"},
		"tap inside yaml":    {"TAP version 13\nok 1\n  ---\n  log: |\n    not ok 1\n  ...\n1..1\n", "1/0/0", ""},
		"tap after stray ok": {"ok 1\n1..2\nok 1\nok\nok 2\n", "2/0/0", ""},
		"tap too deep":       {"TAP version 14\n" + strings.Repeat("    ", maxTAPDepth+1) + "not ok 1\nok 1\n1..1\n", "1/0/0 incomplete", ""},
	} {
		t.Run(name, func(t *testing.T) {
			report, _ := readConsole(c.output)
			if digest(report) != c.digest {
				t.Errorf("got %s, want %s", digest(report), c.digest)
			}
			wantFault(t, report, c.fault)
		})
	}
}

func TestSharedGoEvents(t *testing.T) {
	folder := testkit.SharedData(t, "test-reports/go-test-json")
	for name, want := range map[string]string{
		"-misattributed": "4/1/0", "-missing-skip-msg": "40/0/2", "-missing-test-fail": "0/1/0 incomplete", "-with-attributes": "1/0/0",
		"-with-parallel-fails": "4/8/0", "-with-cover": "38/4/4 errors=1", "-with-shuffle": "42/12/5 errors=1", "": "26/12/3 errors=1 cached",
	} {
		if report, _ := readConsole(readFile(t, filepath.Join(folder, "go-test-json"+name+".out"))); digest(report) != want {
			t.Errorf("%q: got %s, want %s", name, digest(report), want)
		}
	}
}

func TestLineGivesTheReadableLog(t *testing.T) {
	console := NewConsole()
	var got [][]byte
	for _, line := range []string{"\x1b[1mplain", "", goEventLine("run", "TestA", ""), goEventLine("output", "TestA", "hello\n"), goEventLine("output", "TestA", "\n")} {
		got = append(got, console.Line([]byte(strings.TrimSuffix(line, "\n"))))
	}
	if diff := cmp.Diff([][]byte{[]byte("\x1b[1mplain"), {}, nil, []byte("hello"), {}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCountsRunAheadOfTheSummary(t *testing.T) {
	for _, output := range []string{
		goEventLine("pass", "TestA", "") + goEventLine("fail", "TestB", ""),
		"\nrunning 3 tests\ntest a ... ok\ntest b ... FAILED\n",
		"1..9\nok 1\nnot ok 2\n# Subtest: next\n",
	} {
		console := NewConsole()
		feed(console, output)
		if passed, failed, skipped := console.Counts(); passed != 1 || failed != 1 || skipped != 0 {
			t.Errorf("%q: got %d/%d/%d", output, passed, failed, skipped)
		}
	}
}
