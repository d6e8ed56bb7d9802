package testreport

import (
	"slices"
	"strings"
)

// What one report keeps. Tests past a limit are counted but not listed.
const (
	maxListedTests    = 100_000
	maxListedFailures = 10_000
	maxListedErrors   = 1_000
	maxNameBytes      = 1024
	allNameBytes      = 12 << 20
	allMessageBytes   = 4 << 20
)

// budget is how much of those limits is spent. All tallies of a report share one.
type budget struct {
	tests, failures, errors int
	nameBytes, messageBytes int
	// runningBytes is held for tests that have not ended.
	runningBytes int
}

// tally is a Report that grows within a budget.
type tally struct {
	Report
	spent *budget
}

func (t *tally) add(test Test) {
	t.count(test.Outcome)
	t.list(test)
}

// list records a test without counting it, and says whether there was room.
// Failures have their own allowance, so passing tests cannot crowd them out.
func (t *tally) list(test Test) bool {
	if test.Outcome == Failed {
		if t.spent.failures >= maxListedFailures {
			return false
		}
		t.spent.failures++
	} else {
		if t.spent.tests >= maxListedTests || t.spent.nameBytes >= allNameBytes {
			return false
		}
		t.spent.tests++
	}
	t.Tests = append(t.Tests, t.spent.bound(test))
	return true
}

// addError always keeps a tally's first error: no count would show its loss.
func (t *tally) addError(test Test) {
	if t.spent.errors >= maxListedErrors && len(t.Errors) > 0 {
		return
	}
	t.spent.errors++
	test.Outcome = Failed
	t.Errors = append(t.Errors, t.spent.bound(test))
}

// absorb adds a part of the run, such as one package.
// It takes over a first list of tests, which can be large, instead of copying it.
func (r *Report) absorb(part Report) {
	if len(r.Tests) == 0 {
		r.Tests, part.Tests = slices.Clip(part.Tests), nil
	}
	if len(r.Errors) >= maxListedErrors {
		part.Errors = nil
	}
	if len(r.Cached) >= maxListedErrors {
		part.Cached = nil
	}
	r.Merge(part)
}

// wantsDetail says whether a failure's text is still worth working through.
func (b *budget) wantsDetail() bool { return b.failures < maxListedFailures }

func (b *budget) bound(test Test) Test {
	test.Suite, test.Name, test.File = clip(test.Suite), clip(test.Name), clip(test.File)
	b.nameBytes += len(test.Suite) + len(test.Name)
	test.Message = b.message(test.Message)
	return test
}

func (b *budget) message(text string) string {
	if text == "" || b.messageBytes >= allMessageBytes {
		return ""
	}
	text = Message(text)
	b.messageBytes += len(text)
	return text
}

// clip bounds a name and copies it, so that it does not keep its whole line alive.
func clip(name string) string {
	return strings.Clone(strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], ""))
}
