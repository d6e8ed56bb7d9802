package testreport

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func addSamples(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.*")
	for _, file := range files {
		sample, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(sample)
	}
}

func wantSound(t *testing.T, report Report) {
	t.Helper()
	if min(report.Passed, report.Failed, report.Skipped) < 0 {
		t.Fatalf("a count is negative: %+v", report)
	}
	for _, test := range append(report.Tests, report.Errors...) {
		if !utf8.ValidString(test.Message) || len(test.Message) > 2*maxMessageBytes || test.Line < 0 {
			t.Fatalf("unfit to show: %+v", test)
		}
	}
	for _, test := range Leaves(report.Tests) {
		if test.Outcome == Failed && report.Failed+len(report.Errors) == 0 && report.Incomplete == "" {
			t.Fatalf("a failure is listed and not counted: %+v", report)
		}
	}
}

func FuzzRead(f *testing.F) {
	addSamples(f)
	f.Add([]byte(`<TestRun><Results><UnitTestResult testName="Adds" outcome="Failed"/></Results><ResultSummary outcome="Failed"><Counters total="1" failed="1"/></ResultSummary></TestRun>`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if report, err := Read(bytes.NewReader(file)); err == nil {
			wantSound(t, report)
		}
	})
}

func FuzzConsole(f *testing.F) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, output []byte) {
		console := NewConsole()
		for line := range bytes.SplitSeq(output, []byte("\n")) {
			console.Line(line)
		}
		report, _, _ := console.Report()
		wantSound(t, report)
	})
}

func TestATAPFileReadsTheSameWithColoursAndStraySpaces(t *testing.T) {
	const clean = "TAP version 13\n1..2\nnot ok 1 - adds\n  ---\n  error: got 3\n  ...\nok 2 - later # SKIP no\n"
	for _, change := range [][2]string{{"\n", " \n"}, {"# SKIP", "\x1b[33m# SKIP\x1b[0m"}, {"not ok", "\x1b[31mnot ok\x1b[0m"}, {" # ", "\u00a0#\u00a0"}} {
		report, err := Read(strings.NewReader(strings.ReplaceAll(clean, change[0], change[1])))
		if err != nil || report.Passed != 0 || report.Failed != 1 || report.Skipped != 1 || report.Tests[0].Message != "got 3" {
			t.Errorf("%q: %+v, %v", change[1], report, err)
		}
	}
}
