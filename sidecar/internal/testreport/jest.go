package testreport

import "strings"

var (
	jestFileLine = lazyPattern(`^ ?(?:PASS|FAIL) +(?:\S+ +)??(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$`)
	jestTotals   = lazyPattern(`^Tests: +(?:\d+ [a-z]+, )*\d+ total$`)
)

// jest reads Jest's default reporter.
type jest struct {
	summary
	file        string
	failedFiles int
}

func (j *jest) read(line string) bool {
	switch {
	case startsWithJestStatus(line) && jestFileLine().MatchString(line):
		j.endBlock()
		j.file = strings.TrimPrefix(jestFileLine().FindStringSubmatch(line)[1], "./")
		// Other tools print such lines too, but hardly for a file named like a test.
		if strings.Contains(j.file, ".test.") || strings.Contains(j.file, "__tests__") {
			j.running, j.recognised = true, true
		}
	case strings.HasPrefix(line, "  ● "):
		j.readHeading(line[len("  ● "):])
	case line == "Summary of all failing tests":
		j.forgetDescribed()
	case strings.HasPrefix(line, "Test Suites: "):
		j.endBlock()
		j.failedFiles = countBefore(line, "failed")
	case strings.HasPrefix(line, "Tests: ") && jestTotals().MatchString(line):
		j.total(j.withFileErrors(j.failedFiles, totals{
			passed: countBefore(line, "passed"), failed: countBefore(line, "failed"),
			skipped: countBefore(line, "skipped") + countBefore(line, "todo"),
		}))
		j.file, j.failedFiles = "", 0
	default:
		j.collect(line)
	}
	return false
}

func startsWithJestStatus(line string) bool {
	line = strings.TrimPrefix(line, " ")
	return strings.HasPrefix(line, "PASS ") || strings.HasPrefix(line, "FAIL ")
}

func (j *jest) readHeading(title string) {
	test := Test{Suite: j.file, Name: title, File: j.file}
	switch {
	case title == "Console" || strings.HasPrefix(title, " "):
		j.endBlock()
	case title == "Test suite failed to run":
		j.beginError(test)
	case j.block != nil && j.block.Name == title: // a second error of the same test
	default:
		j.beginFailure(test)
	}
}
