package testreport

import "strings"

var rspecTotals = lazyPattern(`^\d+ examples?, \d+ failures?(?:, \d+ pending)?(?:, \d+ errors? occurred outside of examples)?$`)

// rspec reads RSpec's progress and documentation formats.
type rspec struct {
	summary
	inFailures bool
}

func (r *rspec) read(line string) bool {
	switch {
	case line == "Failures:":
		r.inFailures = true
	case strings.HasPrefix(line, "An error occurred "):
		r.beginError(Test{Name: line})
	case strings.HasPrefix(line, "Finished in "):
		r.inFailures = false
		r.endBlock()
	case startsWithDigit(line) && strings.Contains(line, " example") && rspecTotals().MatchString(line):
		t := totals{failed: countBefore(line, "failure"), skipped: countBefore(line, "pending"), errors: countBefore(line, "error")}
		t.passed = max(0, number(line)-t.failed-t.skipped)
		r.total(t)
	case r.inFailures && strings.HasPrefix(line, "  "):
		if title, ok := cutListNumber(line[2:]); ok {
			r.beginFailure(Test{Name: title})
		} else {
			r.collect(line)
		}
	default:
		r.collect(line)
	}
	return false
}
