package testreport

import (
	"strings"
	"unicode/utf8"
)

var pytestTotals = lazyPattern(`^(?:no tests (?:ran|collected)|\d+(?:/\d+)? (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|tests? collected))` +
	`(?: \(\d+ deselected\))?(?:, \d+ [a-z ]+)* in \d+\.\d+(?:s| seconds)(?: \([^)]*\))?$`)

// pytest reads pytest's console report, with or without -q.
type pytest struct {
	summary
	// width is that of the session's banner. It is 0 under -q, which prints none.
	width   int
	section string
	// captured is set inside what a test printed, and nested counts the sessions that it ran.
	captured            bool
	nested, nestedWidth int
	// named is how many lines of the short summary have been matched to failures.
	named int
	// justEnded is set on the line after the totals, where -q reports an interruption.
	justEnded bool
}

func (p *pytest) read(line string) bool {
	justEnded := p.justEnded
	p.justEnded = false
	switch {
	case strings.HasSuffix(line, "=") && p.readBanner(line):
	case p.nested > 0:
	case startsWithDigit(line) || strings.HasPrefix(line, "no tests "):
		p.readTotals(line, 0)
	case strings.HasPrefix(line, "!") && (p.running && !p.captured || justEnded):
		p.readInterruption(line)
	case !p.running:
	case p.section == "short test summary info":
		p.readShortSummary(line)
	case p.section != "":
		p.readDetail(line)
	}
	return p.running
}

func (p *pytest) readBanner(line string) bool {
	title := strings.Trim(line, "= ")
	switch {
	// A session that died leaves its last line unfinished, so this may not start the line.
	case strings.HasSuffix(title, "test session starts") && p.captured:
		p.nested++
		p.nestedWidth = len(line) - strings.Index(line, "=")
	case strings.HasSuffix(title, "test session starts"):
		p.beginRun()
		p.width, p.section, p.named = len(line)-strings.Index(line, "="), "", 0
	case line[0] != '=':
		return false
	case p.readTotals(title, utf8.RuneCountInString(line)) || p.nested > 0:
	case title == "FAILURES" || title == "ERRORS" || title == "PASSES" || title == "short test summary info":
		// Under -q, the first sign of pytest is one of these.
		p.running, p.recognised = true, true
		p.endBlock()
		p.section, p.captured = title, false
	case title == "warnings summary" || title == "XFAILURES" || title == "XPASSES":
		p.endBlock()
		p.section, p.captured = "", false
	}
	return true
}

func (p *pytest) readTotals(text string, width int) bool {
	if !strings.HasSuffix(text, "s") && !strings.HasSuffix(text, ")") || !strings.Contains(text, " in ") || !pytestTotals().MatchString(text) {
		return false
	}
	t := totals{
		passed:  countBefore(text, "passed") + countBefore(text, "xpassed"),
		failed:  countBefore(text, "failed") + countBefore(text, "subtests failed"),
		skipped: countBefore(text, "skipped") + countBefore(text, "xfailed"),
		errors:  countBefore(text, "error"),
	}
	switch {
	case p.nested > 0 && width >= p.nestedWidth-1:
		p.nested--
	case p.nested > 0:
	case !p.running || p.isOwnTotals(t, width):
		p.total(t)
		p.width, p.section, p.captured, p.named, p.justEnded = 0, "", false, 0, true
	}
	return true
}

// isOwnTotals tells the session's last line from one that a test printed: it
// is framed like the banner, and admits to the failures shown above it.
func (p *pytest) isOwnTotals(t totals, width int) bool {
	showedFailures := p.block != nil || len(p.described.Tests)+len(p.described.Errors) > 0
	if showedFailures && t.failed+t.errors == 0 {
		return false
	}
	if p.width == 0 {
		return width == 0 || !p.captured
	}
	return width >= p.width-1
}

func (p *pytest) readInterruption(line string) {
	title := strings.Trim(line, "! ")
	if strings.Contains(title, "outcomes.Exit") || strings.HasPrefix(title, "KeyboardInterrupt") ||
		strings.HasPrefix(title, "Interrupted") && !strings.HasSuffix(title, "during collection") {
		p.markIncomplete("pytest was interrupted: " + clip(title))
	}
}

func (p *pytest) readDetail(line string) {
	switch {
	case strings.HasPrefix(line, "_") && strings.HasSuffix(line, "_") && strings.Contains(line, "_ ") && strings.Trim(line, "_ ") != "":
		p.captured = false
		switch title := strings.TrimSpace(strings.Trim(line, "_")); p.section {
		case "FAILURES":
			p.beginFailure(Test{Name: title})
		case "ERRORS":
			p.beginError(Test{Name: strings.TrimPrefix(title, "ERROR ")})
		}
	case strings.HasPrefix(line, "-") && strings.Contains(line, "- Captured "):
		p.captured = true
	case p.captured || p.block == nil:
	case strings.HasPrefix(line, "E  "):
		p.collect(line[1:])
	case p.block.Line == 0 && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, ">"):
		// The outermost frame is the test's own.
		if place, ok := parseFrame(line); ok {
			p.block.File, p.block.Line = place.file, place.line
		}
	}
}

// readShortSummary gives each failure its file and exact name. Both lists have the same order.
func (p *pytest) readShortSummary(line string) {
	rest, failed := strings.CutPrefix(line, "FAILED ")
	if !failed {
		return
	}
	id, message := cutPytestID(rest)
	file, name, _ := strings.Cut(id, "::")
	if p.named >= len(p.described.Tests) { // tracebacks are switched off
		p.described.list(Test{Suite: file, Name: name, Outcome: Failed, File: file, Message: message})
		p.named++
		return
	}
	heading := strings.ReplaceAll(name, "::", ".")
	for i := p.named; i < len(p.described.Tests); i++ {
		if test := &p.described.Tests[i]; strings.HasSuffix(strings.ReplaceAll(test.Name, "::", "."), heading) {
			test.Suite, test.Name = clip(file), clip(name)
			if test.Message == "" {
				test.Message = p.spent.message(message)
			}
			p.named = i + 1
			return
		}
	}
}

// cutPytestID splits "id - message", where the id's parameters may hold " - " too.
func cutPytestID(text string) (id, message string) {
	id, message, _ = strings.Cut(text, " - ")
	if !strings.Contains(id, "[") {
		return id, message
	}
	if id, message, found := strings.Cut(text, "] - "); found {
		return id + "]", message
	}
	return text, ""
}
