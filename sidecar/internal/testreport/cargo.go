package testreport

import (
	"path"
	"strings"
)

var (
	libtestStart = lazyPattern(`^running \d+ tests?$`)
	cargoTarget  = lazyPattern(`Running (?:unittests )?(\S+) \((.+)-[0-9a-f]{16}(?:\.exe)?\)$`)
)

// cargo reads `cargo test`: the compiler's errors, then one libtest run for each binary.
type cargo struct {
	tally
	recognised bool
	suite      string
	afterBlank bool
	// run is nil between binaries.
	run *libtestRun
	// compiler gathers errors until cargo confirms that a build failed.
	compiler summary
}

func newCargo(spent *budget) *cargo {
	return &cargo{tally: tally{spent: spent}, compiler: newSummary("cargo", spent)}
}

func (c *cargo) read(line string) bool {
	starts := c.afterBlank && strings.HasPrefix(line, "running ") && libtestStart().MatchString(line)
	c.afterBlank = line == ""
	switch {
	case c.run != nil && c.run.captured:
		c.run.read(line, starts)
	case c.readTarget(line):
	case c.run != nil:
		c.readRun(line, starts)
	case starts:
		c.recognised = true
		c.run = newLibtestRun(c.suite, countAfter(line, "running "), c.spent)
	case c.compiler.block != nil || strings.HasPrefix(line, "error"):
		c.readCompiler(line)
	}
	return c.run != nil
}

// readTarget reads cargo's heading for the next binary, which may follow a
// line that the last one left unfinished.
func (c *cargo) readTarget(line string) bool {
	if line == "" || line[0] != ' ' && c.run == nil {
		return false
	}
	var suite string
	if _, crate, isDoc := strings.Cut(line, "   Doc-tests "); isDoc {
		suite = crate + " doc"
	} else if strings.HasSuffix(line, ")") && strings.Contains(line, "     Running ") {
		if match := cargoTarget().FindStringSubmatch(strings.ReplaceAll(line, `\`, "/")); match != nil {
			suite = path.Base(match[2]) + " " + match[1]
		}
	}
	if suite != "" {
		c.finish()
		c.suite = clip(suite)
	}
	return suite != ""
}

func (c *cargo) readRun(line string, starts bool) {
	if strings.HasPrefix(line, "error: test failed, to rerun") {
		c.addError(Test{Suite: c.suite, Name: "test binary", Message: c.run.recent.take() + line})
		c.finish()
	} else if c.run.read(line, starts) {
		c.absorb(c.run.close())
		c.run = nil
	}
}

func (c *cargo) readCompiler(line string) {
	switch {
	case strings.HasPrefix(line, "error: could not compile `"):
		c.recognised = true
		c.compiler.endBlock()
		if len(c.compiler.described.Errors) == 0 {
			c.addError(Test{Name: "build", Message: line})
		}
		c.absorb(c.compiler.described.Report)
		c.compiler.forgetDescribed()
	case strings.HasPrefix(line, "error[E") || strings.HasPrefix(line, "error: "):
		c.compiler.block = nil
		c.compiler.beginError(Test{Name: "build"})
		c.compiler.collect(line)
	case c.compiler.block == nil:
	case c.compiler.block.Line > 0 && line == "":
		c.compiler.endBlock()
	case c.compiler.block.Line > 0:
		c.compiler.collect(line)
	default:
		c.locateCompilerError(line)
	}
}

// locateCompilerError drops an "error:" line that no " --> file:line" follows: it is not rustc's.
func (c *cargo) locateCompilerError(line string) {
	place, isPlace := strings.CutPrefix(strings.TrimSpace(line), "--> ")
	if !isPlace {
		c.compiler.block = nil
		return
	}
	file, row := cutLast(dropSuffix(place, ":"), ":")
	c.compiler.block.File, c.compiler.block.Line = file, number(row)
	c.compiler.collect(line)
}

func (c *cargo) finish() {
	if c.run != nil {
		c.absorb(c.run.close())
		c.markIncomplete(strings.TrimSpace("the test binary "+c.suite) + " ended before its result")
		c.run = nil
	}
}

func (c *cargo) results() (Report, bool) {
	report := c.Report
	if c.run != nil {
		report.addCounts(c.run.Report)
	}
	return report, c.recognised
}
