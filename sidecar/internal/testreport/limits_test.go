package testreport

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestALongLogIsNotKept(t *testing.T) {
	line := strings.Repeat("x", 1000) + "\n"
	for name, c := range map[string]struct{ opening, line string }{
		"go test -json": {goEventLine("run", "TestA", ""), goEventLine("output", "TestA", "    a_test.go:1: "+line)},
		"go test":       {"=== RUN   TestA\npanic: no\n", line},
		"cargo test":    {"\nrunning 1 test\nfailures:\n---- a stdout ----\n", line},
		"TAP":           {"1..1\nnot ok 1\n  ---\n", line},
		"Jest":          {"  ● a\n", line},
		"prefixes":      {"", "jobNUMBER | " + line},
	} {
		console, before := NewConsole(), liveBytes()
		feed(console, c.opening)
		for i := range 10_000 {
			feed(console, strings.Replace(c.line, "NUMBER", fmt.Sprint(i), 1))
		}
		if kept := liveBytes() - before; kept > 4<<20 {
			t.Errorf("%s kept %d bytes of a 10 MB log", name, kept)
		}
		runtime.KeepAlive(console)
	}
}

func TestCountsOutlastTheListOfTests(t *testing.T) {
	const passed, failed = maxListedTests + 5, maxListedFailures + 5
	failure := `<testcase name="b"><failure>` + strings.Repeat("x", 600) + `</failure></testcase>`
	report, err := Read(strings.NewReader("<testsuite>" + strings.Repeat("<testcase/>", passed) + strings.Repeat(failure, failed) + "</testsuite>"))
	if err != nil || report.Passed != passed || report.Failed != failed || len(report.Tests) != maxListedTests+maxListedFailures {
		t.Fatalf("got %s listing %d, %v", digest(report), len(report.Tests), err)
	}
	messageBytes := 0
	for _, test := range report.Tests {
		messageBytes += len(test.Message)
	}
	if messageBytes == 0 || messageBytes > allMessageBytes+maxMessageBytes {
		t.Errorf("kept %d bytes of messages", messageBytes)
	}
}

func BenchmarkConsole(b *testing.B) {
	const text = "2026-01-01 10:00:00 INFO served /cart/items in 12 ms for session 5f2a9c, cache warm"
	for name, line := range map[string]string{
		"log": text, "words": "The server " + text, "indented": "    " + text,
		"go event": strings.TrimSpace(goEventLine("output", "TestA", text+"\n")),
	} {
		b.Run(name, func(b *testing.B) {
			console, line := NewConsole(), []byte(line)
			b.SetBytes(int64(len(line) + 1))
			for b.Loop() {
				console.Line(line)
			}
		})
	}
}

func TestAReportIsReadUpToEachLimitAndNoFurther(t *testing.T) {
	for cause, report := range map[string]func(past int) string{
		"deeper than 100": func(past int) string {
			suites := maxXMLDepth - 1 + past
			return strings.Repeat("<testsuite>", suites) + "<testcase/>" + strings.Repeat("</testsuite>", suites)
		},
		"over 16 MiB": func(past int) string {
			return "<testsuite><testcase/>" + strings.Repeat("x", maxXMLTokenBytes-1+past) + "</testsuite>"
		},
		"over 100 attributes": func(past int) string {
			return "<testsuite><testcase" + strings.Repeat(` a=""`, maxXMLAttributes+past) + "/></testsuite>"
		},
		"deeper than 32": func(past int) (text string) {
			for depth := maxTAPDepth + past; depth >= 0; depth-- {
				text += wrap("ok 1\n1..1\n", strings.Repeat(" ", depth*tapIndent), "")
			}
			return "TAP version 14\n" + text
		},
	} {
		if got, err := Read(strings.NewReader(report(0))); err != nil || digest(got) != "1/0/0" {
			t.Errorf("not yet %s: got %s, %v", cause, digest(got), err)
		}
		if _, err := Read(strings.NewReader(report(1))); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}
