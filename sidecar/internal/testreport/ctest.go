package testreport

import "strings"

var (
	ctestResult = lazyPattern(`^ *\d+/\d+ Test +#\d+: (.+?) \.* *(Passed|\*\*\*.+?) +[\d.]+ sec$`)
	ctestEnd    = lazyPattern(`^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$`)
)

// ctest reads CTest. It counts CTest's tests, not those that each prints when it runs.
type ctest struct {
	summary
	skipped, disabled int
}

func (c *ctest) read(line string) bool {
	switch {
	case strings.HasPrefix(line, "Test project /") || strings.HasPrefix(line, "Test project ") && strings.Contains(line, ":/"):
		c.beginRun()
		c.skipped, c.disabled = 0, 0
	case !c.running:
	case line == "No tests were found!!!":
		c.total(totals{})
	case strings.HasSuffix(line, " sec") && ctestResult().MatchString(line):
		match := ctestResult().FindStringSubmatch(line)
		c.readResult(match[1], strings.TrimLeft(match[2], "*"))
	case strings.Contains(line, "% tests passed") && ctestEnd().MatchString(line):
		// CTest's figure leaves out disabled tests, and takes skipped ones as passed.
		failed := countAfter(line, "passed,")
		c.total(totals{passed: max(0, countAfter(line, "out of")-failed-c.skipped), failed: failed, skipped: c.skipped + c.disabled})
	case strings.HasPrefix(strings.TrimSpace(line), "Start "):
		c.endBlock()
	default:
		c.collect(line)
	}
	return c.running
}

func (c *ctest) readResult(name, status string) {
	c.endBlock()
	switch status {
	case "Passed":
	case "Skipped":
		c.skipped++
	case "Not Run (Disabled)":
		c.disabled++
	default:
		c.beginFailure(Test{Name: name})
		c.collect(status)
	}
}
