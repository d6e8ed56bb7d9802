package testreport

import "strings"

var gradleTotals = lazyPattern(`^\d+ tests? completed, \d+ failed(?:, \d+ skipped)?$`)

// gradle reads Gradle's test task. It prints totals only when a test fails, and
// passing tests only when the build asks for them with testLogging.
type gradle struct {
	summary
	// inBuild is set from the first task on, as the other lines say too little by themselves.
	inBuild bool
	events  totals
}

func (g *gradle) read(line string) bool {
	switch {
	case strings.HasPrefix(line, "> Task :"):
		g.inBuild = true
	case strings.HasSuffix(line, "ed") && startsWithDigit(line) && gradleTotals().MatchString(line):
		t := totals{failed: countBefore(line, "failed"), skipped: countBefore(line, "skipped")}
		t.passed = max(0, number(line)-t.failed-t.skipped)
		g.events = totals{}
		g.total(t)
	case !g.inBuild:
	case strings.HasPrefix(line, "BUILD SUCCESSFUL") || strings.HasPrefix(line, "BUILD FAILED"):
		g.inBuild = false
		g.countEvents()
	case line == "" || line[0] == ' ':
		g.collect(line)
	default:
		g.readEvent(line)
	}
	return false
}

func (g *gradle) readEvent(line string) {
	g.endBlock()
	title, word := cutLast(line, " ")
	class, name, isTest := strings.Cut(title, " > ")
	switch {
	case !isTest:
	case word == "PASSED":
		g.events.passed++
	case word == "SKIPPED":
		g.events.skipped++
	case word == "FAILED":
		g.events.failed++
		g.beginFailure(Test{Suite: class, Name: name})
	}
}

func (g *gradle) countEvents() {
	if g.events != (totals{}) {
		g.total(g.events)
		g.events = totals{}
	}
}

func (g *gradle) finish() {
	if g.events != (totals{}) {
		g.countEvents()
		g.markIncomplete("Gradle ended before its summary")
	}
}
