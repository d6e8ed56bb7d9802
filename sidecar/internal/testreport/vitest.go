package testreport

import "strings"

var vitestTotals = lazyPattern(`^ +Tests  (?:no tests|\d+ [a-z ]+(?: \| \d+ [a-z ]+)* \((\d+)\))$`)

// vitest reads Vitest's default reporter.
type vitest struct {
	summary
	// section is the title of the last ⎯⎯ banner.
	section     string
	failedFiles int
	unhandled   int
	// afterTotals is set on the lines that close the summary.
	afterTotals bool
}

func (v *vitest) read(line string) bool {
	switch {
	case strings.HasPrefix(line, " RUN  v") && startsWithDigit(line[len(" RUN  v"):]):
		v.beginRun()
	case strings.HasPrefix(line, "⎯"):
		v.readBanner(strings.Trim(line, "⎯ "))
	case strings.HasPrefix(line, " FAIL  ") && v.section != "":
		v.readHeading(strings.TrimSpace(line[len(" FAIL  "):]))
	case strings.HasPrefix(line, " Test Files  "):
		v.endBlock()
		v.failedFiles = countBefore(line, "failed")
	case strings.HasPrefix(line, "      Tests  ") && vitestTotals().MatchString(line):
		v.readTotals(line)
	case v.afterTotals && strings.HasPrefix(line, "     Errors  ") && len(v.Errors) == 0:
		v.total(totals{errors: countBefore(line, "error")})
	default:
		v.afterTotals = v.afterTotals && line != ""
		v.collect(line)
	}
	return v.running
}

func (v *vitest) readBanner(title string) {
	v.endBlock()
	switch {
	case strings.HasPrefix(title, "Failed "):
		v.section = title
	case title == "Unhandled Rejection" || title == "Uncaught Exception" || title == "Unhandled Error":
		v.unhandled++
		v.beginError(Test{Name: title})
	}
}

func (v *vitest) readHeading(title string) {
	file, name, _ := strings.Cut(title, " > ")
	file = dropSuffix(file, " [ ")
	if strings.HasPrefix(v.section, "Failed Suites") {
		v.beginError(Test{Suite: file, Name: strings.TrimSpace("suite " + name), File: file})
	} else {
		v.beginFailure(Test{Suite: file, Name: name, File: file})
	}
}

func (v *vitest) readTotals(line string) {
	t := totals{
		passed: countBefore(line, "passed") + countBefore(line, "expected fail"), failed: countBefore(line, "failed"),
		skipped: countBefore(line, "skipped") + countBefore(line, "todo"), errors: v.unhandled,
	}
	if t.passed+t.failed+t.skipped < number(vitestTotals().FindStringSubmatch(line)[1]) {
		v.markIncomplete("Vitest collected tests that never ended")
	}
	v.total(v.withFileErrors(v.failedFiles, t))
	v.section, v.failedFiles, v.unhandled, v.afterTotals = "", 0, 0, true
}
