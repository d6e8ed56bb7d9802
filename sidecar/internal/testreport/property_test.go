package testreport

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func goEventLine(action, test, output string) string {
	line, _ := json.Marshal(goEvent{Action: action, Package: "shop", Test: test, Output: output})
	return string(line) + "\n"
}

func randomRun(random *rand.Rand, outcomes ...Outcome) Report {
	pieces := []string{"é", "<a>", "&", `"`, "FAIL", "ok", "]]>", "日本", "/", "1"}
	var run Report
	for i := range 1 + random.IntN(12) {
		name := fmt.Sprintf("Test%d%s", i, pieces[random.IntN(len(pieces))])
		run.Add(Test{Name: name, Outcome: outcomes[random.IntN(len(outcomes))]})
	}
	return run
}

// spell writes each test with the template for its outcome.
func spell(run Report, quote func(string) string, passed, failed, skipped string) string {
	var text strings.Builder
	for i, test := range run.Tests {
		template := map[Outcome]string{Passed: passed, Failed: failed, Skipped: skipped}[test.Outcome]
		text.WriteString(strings.NewReplacer("NAME", quote(test.Name), "NUMBER", fmt.Sprint(i+1)).Replace(template))
	}
	return text.String()
}

func jsonQuote(text string) string { return strings.ReplaceAll(text, `"`, `\"`) }

var writers = map[string]struct {
	isFile bool
	write  func(Report) string
}{
	"junit": {true, func(run Report) string {
		return "<testsuites><testsuite>" + spell(run, html.EscapeString, `<testcase name="NAME"/>`,
			`<testcase name="NAME"><failure>NAME</failure></testcase>`, `<testcase name="NAME"><skipped/></testcase>`) + "</testsuite></testsuites>"
	}},
	"trx": {true, func(run Report) string {
		const result = `<UnitTestResult testName="NAME" outcome=`
		return trxRunWith(spell(run, html.EscapeString, result+`"Passed"/>`, result+`"Failed"/>`, result+`"NotExecuted"/>`), `<ResultSummary outcome="Completed"/>`)
	}},
	"tap": {true, func(run Report) string {
		return "TAP version 14\n" + spell(run, strings.Clone, "ok NUMBER - NAME\n", "not ok NUMBER - NAME\n", "ok NUMBER - NAME # SKIP\n") + fmt.Sprintf("1..%d", len(run.Tests))
	}},
	"go test -json": {false, func(run Report) string {
		begin := goEventLine("run", "NAME", "")
		return spell(run, jsonQuote, begin+goEventLine("pass", "NAME", ""), begin+goEventLine("fail", "NAME", ""), begin+goEventLine("skip", "NAME", "")) +
			goEventLine("output", "", "PASS\n") + strings.TrimSpace(goEventLine("pass", "", ""))
	}},
	"go test -v": {false, func(run Report) string {
		const begin = "=== RUN   NAME\n--- "
		return spell(run, strings.Clone, begin+"PASS: NAME (0.00s)\n", begin+"FAIL: NAME (0.00s)\n", begin+"SKIP: NAME (0.00s)\n") + "PASS"
	}},
	"cargo test": {false, func(run Report) string {
		return fmt.Sprintf("\nrunning %d tests\n%s\ntest result: ok. %d failed; %d ignored; %d passed", len(run.Tests),
			spell(run, strings.Clone, "test NAME ... ok\n", "test NAME ... FAILED\n", "test NAME ... ignored\n"), run.Failed, run.Skipped, run.Passed)
	}},
}

func parse(text string, isFile bool) (Report, error) {
	if isFile {
		return Read(strings.NewReader(text))
	}
	report, _ := readConsole(text)
	return report, nil
}

func TestAWrittenRunReadsBack(t *testing.T) {
	for name, format := range writers {
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			run := randomRun(random, Passed, Failed, Skipped)
			got, err := parse(format.write(run), format.isFile)
			same := slices.EqualFunc(got.Tests, run.Tests, func(a, b Test) bool { return a.Name == b.Name && a.Outcome == b.Outcome })
			if err != nil || !same || digest(got) != digest(run) {
				t.Fatalf("%s: got %+v, %v from\n%s", name, got, err, format.write(run))
			}
		}
	}
}

func TestATruncatedRunIsNeverGreen(t *testing.T) {
	for name, format := range writers {
		random := rand.New(rand.NewPCG(3, 4))
		for range 4 {
			text := format.write(randomRun(random, Passed))
			for length := range len(text) + 1 {
				if got, err := parse(text[:length], format.isFile); (err == nil && isGreen(got)) != (length == len(text)) {
					t.Fatalf("%s: got %s, %v from %d of %d bytes:\n%s", name, digest(got), err, length, len(text), text[:length])
				}
			}
		}
	}
}

func TestJunkKeepsTheReportSound(t *testing.T) {
	var runs [][]string
	for _, run := range realRuns {
		runs = append(runs, slices.Collect(strings.Lines(fixture(t, run.file+".txt"))))
	}
	for _, name := range []string{"node.xml", "pytest.xml", "surefire.xml"} {
		runs = append(runs, slices.Collect(strings.Lines(fixture(t, name))))
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		text := scramble(random, runs)
		for _, isFile := range []bool{true, false} {
			report, _ := parse(text, isFile)
			if min(report.Passed, report.Failed, report.Skipped) < 0 {
				t.Fatalf("counts %s from %q", digest(report), text)
			}
			for _, test := range slices.Concat(report.Tests, report.Errors) {
				if len(test.Message) > maxMessageBytes || !utf8.ValidString(test.Suite+test.Name+test.File+test.Message) {
					t.Fatalf("test %+v from %q", test, text)
				}
			}
		}
	}
}

// scramble mostly follows a real run, so as to reach every state of its reader.
func scramble(random *rand.Rand, runs [][]string) string {
	var text strings.Builder
	run := runs[random.IntN(len(runs))]
	for _, line := range run {
		switch cut := random.IntN(len(line)); random.IntN(16) {
		case 0:
			line = line[:cut] + "\n"
		case 1:
			line = line[:cut] + string([]byte{byte(random.Uint32())}) + line[cut:]
		case 2:
			line = run[random.IntN(len(run))]
		case 3:
			other := runs[random.IntN(len(runs))]
			line = other[random.IntN(len(other))]
		}
		text.WriteString(line)
	}
	return text.String()
}
