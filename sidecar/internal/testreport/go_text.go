package testreport

import (
	"cmp"
	"strings"
)

var goResultLine = lazyPattern(`--- (PASS|FAIL|SKIP): (\S+) \(\d+\.\d+s\)$`)

// goText reads `go test`, with or without -v. A package's output comes in one
// piece, and its name comes last.
type goText struct {
	tally
	recognised bool
	// pkg is nil between packages.
	pkg     *goPackage
	verbose bool
	// current is the test that is printing. Its outcome, once known, is held
	// back: without -v, and for a panic, the explanation follows the result.
	current string
	outcome Outcome
	// recent explains a package that fails having named no test.
	recent      recentLines
	build       excerpt
	buildHeader bool
}

func newGoText(spent *budget) *goText { return &goText{tally: tally{spent: spent}} }

func (g *goText) read(line string) bool {
	switch {
	case strings.HasPrefix(line, "=== ") && g.readMarker(line):
	case strings.HasSuffix(line, "s)") && strings.Contains(line, "--- ") && g.readResult(line):
	case (strings.HasPrefix(line, "ok  \t") || strings.HasPrefix(line, "FAIL\t")) && g.readPackageLine(line):
	case g.pkg == nil:
		g.readBetweenPackages(line)
	case line == "PASS" || line == "FAIL":
		g.endCurrent()
		g.pkg.saidResult = true
	default:
		g.pkg.write(g.current, line+"\n", false)
	}
	return g.verbose && (!g.pkg.saidResult || len(g.pkg.running) > 0)
}

func (g *goText) readMarker(line string) bool {
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return false
	}
	switch marker, name := fields[1], fields[2]; {
	case marker == "RUN" && strings.HasPrefix(line, "=== RUN   "):
		g.open()
		g.verbose = true
		g.pkg.begin(name)
	case g.verbose && (marker == "PAUSE" || marker == "CONT" || marker == "NAME"):
		g.endCurrent()
		g.pkg.setPaused(name, marker == "PAUSE")
	default:
		return false
	}
	g.current = fields[2]
	return true
}

func (g *goText) readResult(line string) bool {
	match := goResultLine().FindStringSubmatch(line)
	if match == nil {
		return false
	}
	name := match[2]
	// With -v, a result for a test that never began is only something a test printed.
	if g.verbose && g.pkg.running[name] == nil && !g.pkg.untracked {
		return false
	}
	g.open()
	if !g.verbose {
		g.pkg.begin(name)
	}
	g.current = name
	g.outcome, _ = goOutcome(match[1])
	return true
}

func (g *goText) readPackageLine(line string) bool {
	name, note, failed, ok := cutGoPackageLine(line)
	if !ok {
		return false
	}
	g.recognised = true
	ending := goEnding{failed: failed, cached: strings.HasPrefix(note, "(cached)")}
	if strings.HasSuffix(note, " failed]") {
		ending.buildErrors = cmp.Or(g.build.String(), g.recent.take(), line)
		g.build.reset()
	}
	if g.pkg == nil {
		g.open()
		g.pkg.write("", g.recent.take(), false)
	}
	// Without -v, all that is known of a passing package is that it ran some test.
	if !failed && g.pkg.began == 0 && !strings.Contains(note, "[no tests to run]") {
		g.pkg.count(Passed)
	}
	g.close(name, ending)
	return true
}

func (g *goText) readBetweenPackages(line string) {
	switch {
	case strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: "):
		g.open()
		g.pkg.write("", line+"\n", false)
	case strings.HasPrefix(line, "# "):
		g.buildHeader = true
	case g.buildHeader && (strings.Contains(line, ".go:") || strings.HasPrefix(line, "\t")):
		g.build.addLine(line)
	default:
		g.buildHeader = false
		g.recent.add(line)
	}
}

func (g *goText) open() {
	if g.pkg == nil {
		g.pkg = newGoPackage(g.spent)
	}
	g.endCurrent()
}

func (g *goText) endCurrent() {
	if g.outcome != "" {
		g.pkg.end(g.current, g.outcome)
		g.current, g.outcome = "", ""
	}
}

func (g *goText) close(name string, ending goEnding) {
	g.endCurrent()
	g.absorb(g.pkg.close(name, ending))
	g.pkg, g.verbose, g.current, g.recent = nil, false, "", recentLines{}
}

// finish closes the output of a test binary that ran on its own, or was cut off.
func (g *goText) finish() {
	if g.pkg != nil && g.pkg.began > 0 {
		g.recognised = true
		g.close("", goEnding{})
	}
}

func (g *goText) results() (Report, bool) {
	report := g.Report
	if g.pkg != nil {
		report.addCounts(g.pkg.Report)
	}
	return report, g.recognised
}
