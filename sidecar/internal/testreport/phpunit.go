package testreport

import "strings"

var (
	phpunitSection = lazyPattern(`^There (?:was|were) \d+ (.+):$`)
	phpunitTotals  = lazyPattern(`^(?:OK \(|Tests: )(\d+)(?: tests?, \d+ assertions?\)$|, Assertions: \d+)`)
)

// phpunit reads PHPUnit's default output.
type phpunit struct {
	summary
	inFailures bool
}

func (p *phpunit) read(line string) bool {
	switch {
	case strings.HasPrefix(line, "PHPUnit ") && strings.HasSuffix(line, " and contributors."):
		p.beginRun()
	case !p.running:
	case line == "No tests executed!":
		p.total(totals{})
	case (strings.HasPrefix(line, "OK (") || strings.HasPrefix(line, "Tests: ")) && phpunitTotals().MatchString(line):
		t := totals{
			failed:  countAfter(line, ", Failures:") + countAfter(line, ", Errors:"),
			skipped: countAfter(line, ", Skipped:") + countAfter(line, ", Incomplete:"),
		}
		t.passed = max(0, number(phpunitTotals().FindStringSubmatch(line)[1])-t.failed-t.skipped)
		p.total(t)
		p.inFailures = false
	case strings.HasPrefix(line, "There w") && phpunitSection().MatchString(line):
		p.endBlock()
		kind := strings.TrimSuffix(phpunitSection().FindStringSubmatch(line)[1], "s")
		p.inFailures = kind == "failure" || kind == "error"
	case line == "--" || line == "FAILURES!" || line == "ERRORS!":
		p.endBlock()
	case p.inFailures:
		if title, ok := cutListNumber(line); ok && strings.Contains(title, "::") {
			class, name, _ := strings.Cut(title, "::")
			p.beginFailure(Test{Suite: class, Name: name})
		} else {
			p.collect(line)
		}
	}
	return p.running
}
