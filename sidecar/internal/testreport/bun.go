package testreport

import "strings"

var (
	bunFigure = lazyPattern(`^ +(\d+) (pass|fail|skip|todo|errors?)$`)
	bunEnd    = lazyPattern(`^Ran \d+ tests? across \d+ files?\.`)
)

// bun reads `bun test`, which prints a failure's error before its name.
type bun struct {
	summary
	figures totals
	file    string
	// pending is the output since the last test ended.
	pending excerpt
	// inRecap is set once bun starts to list skipped and failed tests again.
	inRecap bool
}

func (b *bun) read(line string) bool {
	switch text, indent := unindent(line); {
	case strings.HasPrefix(line, "bun test v"):
		b.beginRun()
		b.figures, b.inRecap = totals{}, false
	case !b.running:
	case strings.HasPrefix(line, "Ran ") && bunEnd().MatchString(line):
		b.total(b.figures)
	case indent > 0 && startsWithDigit(text) && bunFigure().MatchString(line):
		b.readFigure(text)
	case strings.HasSuffix(line, " tests failed:") || strings.HasSuffix(line, " tests skipped:"):
		b.inRecap = true
	case !b.inRecap:
		b.readProgress(line)
	}
	return b.running
}

func (b *bun) readFigure(text string) {
	switch n, label := cutNumber(text); label {
	case " pass": // always the first, so anything before it was a test's output
		b.figures = totals{passed: n}
	case " fail":
		b.figures.failed = n
	case " skip", " todo":
		b.figures.skipped += n
	default:
		b.figures.errors = n
	}
}

func (b *bun) readProgress(line string) {
	switch status, title, _ := strings.Cut(line, " "); {
	case status == "(fail)" || status == "✗":
		b.beginFailure(Test{Suite: b.file, Name: dropSuffix(title, " ["), File: b.file})
		b.collect(b.pending.String())
		b.endBlock()
		b.pending.reset()
	case status == "(pass)" || status == "✓" || status == "(skip)" || status == "(todo)":
		b.pending.reset()
	case title == "" && (strings.HasSuffix(line, "s:") || strings.HasSuffix(line, "sx:")) && strings.Contains(line, "."):
		b.file = strings.TrimSuffix(line, ":")
		b.pending.reset()
	case line == "# Unhandled error between tests":
		b.beginError(Test{Suite: b.file, Name: "Unhandled error", File: b.file})
	case strings.TrimSpace(line) == "^": // the source listing is over, and the error follows
		b.pending.reset()
	case b.block == nil:
		b.pending.addLine(line)
	case !strings.HasPrefix(line, "-----"):
		b.collect(line)
	case b.block.text.size() > 0:
		b.endBlock()
	}
}
