package testreport

import "strings"

// nodeSpec reads the spec reporter of node:test, where the failures follow the totals.
type nodeSpec struct {
	summary
	figures    totals
	inFailures bool
	// file and line are where the next failing test is declared.
	file string
	line int
}

func (n *nodeSpec) read(line string) bool {
	switch {
	case strings.HasPrefix(line, "ℹ "):
		n.readFigure(line[len("ℹ "):])
	case line == "✖ failing tests:":
		n.inFailures = true
	case !n.inFailures:
	case line == "" || line[0] == ' ':
		n.collect(line)
	case strings.HasPrefix(line, "test at "):
		n.endFailure()
		file, row := cutLast(dropSuffix(line[len("test at "):], ":"), ":")
		n.file, n.line = urlToPath(file), number(row)
	case strings.HasPrefix(line, "✖ ") || strings.HasPrefix(line, "⚠ "):
		n.endFailure()
		if title := line[len("✖ "):]; !strings.Contains(title, "ms) # ") { // not a TODO test
			n.beginFailure(Test{Suite: n.file, Name: dropSuffix(title, " ("), File: n.file})
		}
	default:
		n.finish()
	}
	return false
}

func (n *nodeSpec) readFigure(text string) {
	label, value, _ := strings.Cut(text, " ")
	if !startsWithDigit(value) {
		return
	}
	switch label {
	case "tests":
		n.finish()
		n.figures = totals{}
	case "pass":
		n.figures.passed = number(value)
	case "fail", "cancelled":
		n.figures.failed += number(value)
	case "skipped", "todo":
		n.figures.skipped += number(value)
	case "duration_ms":
		n.total(n.figures)
		n.figures = totals{}
	}
}

// endFailure falls back on the test's declaration when the error has no stack.
func (n *nodeSpec) endFailure() {
	if n.block != nil {
		if file, _ := Locate(n.block.text.String(), ""); file == "" {
			n.block.Line = n.line
		}
	}
	n.listDescribed()
}

func (n *nodeSpec) finish() {
	n.endFailure()
	n.inFailures = false
}
