package testreport

import "strings"

var (
	dotnetTotals  = lazyPattern(`^(?:(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: |Test summary: total: \d+, failed: )`)
	dotnetFailure = lazyPattern(`^(?:  Failed (.+) \[[^\]]*[smh]\]|failed (.+) \([\d ms]+\))$`)
	dotnetFigure  = lazyPattern(`^ +(passed|succeeded|failed|skipped|error): (\d+)$`)
)

// dotnet reads `dotnet test`, on VSTest or on Microsoft.Testing.Platform.
type dotnet struct {
	summary
	// figures is set within a summary that gives each figure its own line.
	figures   *totals
	runFailed bool
}

func (d *dotnet) read(line string) bool {
	if d.figures != nil && d.readFigure(line) {
		return false
	}
	switch {
	case line == "" || line[0] == ' ' && !strings.HasPrefix(line, "  Failed "):
		if d.block != nil && line != "  Error Message:" {
			d.collect(line)
		}
	case !strings.ContainsRune("PFSTf ", rune(line[0])):
		d.collect(line)
	case strings.HasPrefix(line, "  Failed ") || strings.HasPrefix(line, "failed "):
		if match := dotnetFailure().FindStringSubmatch(line); match != nil {
			d.beginFailure(Test{Name: match[1] + match[2]})
		}
	case strings.HasPrefix(line, "Test run summary: ") || strings.HasPrefix(line, "Total tests: "):
		d.endBlock()
		d.figures, d.runFailed = &totals{}, strings.Contains(line, "Failed!")
	case strings.HasPrefix(line, "Test Run Aborted") || strings.HasPrefix(line, "The active test run was aborted"):
		d.recognised = true
		d.markIncomplete("dotnet test was aborted")
	case strings.Contains(line, "ailed: ") && dotnetTotals().MatchString(line):
		line = strings.ToLower(line)
		d.total(totals{
			passed: countAfter(line, "passed:") + countAfter(line, "succeeded:"),
			failed: countAfter(line, "failed:"), skipped: countAfter(line, "skipped:"),
		})
	}
	return false
}

// readFigure returns false for the first line after the summary.
func (d *dotnet) readFigure(line string) bool {
	if !strings.HasPrefix(line, " ") {
		// Several test modules are listed, with a blank line, before the figures.
		if line != "" || *d.figures != (totals{}) {
			d.finish()
		}
		return false
	}
	if match := dotnetFigure().FindStringSubmatch(strings.ToLower(line)); match != nil {
		switch n := number(match[2]); match[1] {
		case "failed":
			d.figures.failed = n
		case "skipped":
			d.figures.skipped = n
		case "error":
			d.figures.errors = n
		default:
			d.figures.passed = n
		}
	}
	return true
}

func (d *dotnet) finish() {
	if d.figures == nil {
		return
	}
	t := *d.figures
	d.figures = nil
	if d.runFailed && t.failed == 0 {
		t.errors++
	}
	if t != (totals{}) {
		d.total(t)
	}
}
