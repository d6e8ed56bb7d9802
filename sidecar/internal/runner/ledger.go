package runner

import (
	"slices"

	"loopllm/sidecar/internal/testreport"
)

// ledger adds up accounts of a run that overlap. It counts no test twice, and
// drops no failure that an earlier account does not explain.
type ledger struct {
	total   testreport.Report
	sources []string
	runs    []run
	// nested are the runs that tests started. They are no part of the results,
	// but their output may show in the console.
	nested []run
	// filtered is set when the console shows only part of the output.
	filtered bool
}

func (l *ledger) addRun(r run) {
	l.runs = append(l.runs, r)
	l.merge(r.report, r.source)
}

func (l *ledger) addNested(r run) { l.nested = append(l.nested, r) }

func (l *ledger) merge(report testreport.Report, sources ...string) {
	l.total.Merge(report)
	for _, source := range sources {
		if !slices.Contains(l.sources, source) {
			l.sources = append(l.sources, source)
		}
	}
}

// addFiles tells by their tests' names which files repeat a known run.
func (l *ledger) addFiles(source string, reports []testreport.Report) {
	known := namesOf(l.total.Tests)
	var repeats testreport.Report
	for _, report := range reports {
		if 2*len(known.without(report.Tests)) > len(report.Tests) || len(l.runs) == 0 {
			l.addRun(run{source: source, report: report})
		} else if len(report.Tests) > 0 || failureCount(report) > 0 {
			repeats.Merge(report)
		}
	}
	extra := extraFailures(repeats, l.total, testreport.Report{}, false)
	extra.Incomplete = repeats.Incomplete
	l.total.Merge(extra)
}

// addConsole adds what the console shows beyond the known runs. formats are the ones it recognised.
func (l *ledger) addConsole(console testreport.Report, formats []string) {
	if len(l.runs) == 0 {
		l.merge(console, formats...)
		return
	}
	own, nested := echoedRuns(l.runs, formats), echoedRuns(l.nested, formats)
	foreign := slices.DeleteFunc(slices.Clone(formats), func(format string) bool {
		printedBy := func(r run) bool { return echoes(format, r.source) }
		return slices.ContainsFunc(l.runs, printedBy) || slices.ContainsFunc(l.nested, printedBy)
	})
	extra := extraFailures(console, own, nested, len(foreign) > 0)
	extra.Cached = console.Cached
	// Half of a run's output, or a nested run's banner in its midst, looks like a run that died.
	garbled := l.filtered || testCount(nested)+failureCount(nested) > 0 || nested.Incomplete != ""
	if len(foreign) > 0 || !garbled {
		extra.Incomplete = console.Incomplete
	}
	own.Merge(nested)
	extra.Merge(extraPasses(console, own, len(foreign) > 0))
	if testCount(extra)+len(extra.Errors) == 0 {
		foreign = nil
	}
	l.merge(extra, foreign...)
}

// echoedRuns adds up the runs that may have printed in one of the formats.
func echoedRuns(runs []run, formats []string) (total testreport.Report) {
	for _, r := range runs {
		if r.source == namedSource || slices.ContainsFunc(formats, func(format string) bool { return echoes(format, r.source) }) {
			total.Merge(r.report)
		}
	}
	return total
}

// extraFailures are the failures of an account that are neither the known
// runs' own nor those of nested runs. Runners disagree with their own reports
// on what is a failed test and what an error, so the two are counted as one.
func extraFailures(account, own, nested testreport.Report, mixed bool) (extra testreport.Report) {
	room := failureCount(account) - failureCount(own)
	failing := withOutcome(account.Tests, testreport.Failed)
	for _, test := range namesOf(slices.Concat(failuresOf(own), failuresOf(nested))).without(failing) {
		if extra.Failed < room {
			extra.Add(test)
		}
	}
	room -= extra.Failed
	// Errors and bare totals have no names to go by. If another runner may be
	// their source, only the nested failures that were seen explain any.
	if mixed {
		room -= len(failing) - len(namesOf(failuresOf(nested)).without(failing)) + len(nested.Errors)
	} else {
		room -= failureCount(nested)
	}
	room = max(0, room)
	errors := namesOf(own.Errors).without(account.Errors)
	extra.Errors = errors[:min(room, len(errors))]
	extra.Failed += room - len(extra.Errors)
	return extra
}

func failuresOf(report testreport.Report) []testreport.Test {
	return append(withOutcome(report.Tests, testreport.Failed), report.Errors...)
}

// extraPasses are the passed and skipped tests of an account beyond the known
// ones. Names are trusted only if the account holds some other runner's tests.
func extraPasses(account, known testreport.Report, mixed bool) (extra testreport.Report) {
	if mixed {
		for _, test := range namesOf(known.Tests).without(account.Tests) {
			if test.Outcome != testreport.Failed {
				extra.Add(test)
			}
		}
	}
	room := account.Passed + account.Skipped - known.Passed - known.Skipped
	extra.Passed = max(extra.Passed, min(room, account.Passed-known.Passed))
	extra.Skipped = max(extra.Skipped, min(room-extra.Passed, account.Skipped-known.Skipped))
	return extra
}

func withOutcome(tests []testreport.Test, outcome testreport.Outcome) []testreport.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test testreport.Test) bool { return test.Outcome != outcome })
}

func testCount(r testreport.Report) int    { return r.Passed + r.Failed + r.Skipped }
func failureCount(r testreport.Report) int { return r.Failed + len(r.Errors) }
