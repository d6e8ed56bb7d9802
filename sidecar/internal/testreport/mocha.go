package testreport

import "strings"

var mochaTotal = lazyPattern(`^  (\d+) (passing \(\d+[a-z]+\)|pending|failing)$`)

// mocha reads Mocha's epilogue, where the failures follow the totals.
type mocha struct {
	summary
	inTotals bool
	// inTitle and inStack say how far the current failure has come.
	inTitle, inStack bool
}

func (m *mocha) read(line string) bool {
	text, indent := unindent(line)
	if indent == 2 && startsWithDigit(text) && m.readNumbered(line) {
		return false
	}
	m.inTotals = false
	switch isFrame := strings.HasPrefix(text, "at "); {
	case m.block == nil:
	case m.inTitle:
		m.extendTitle(text)
	case m.inStack && !isFrame:
		m.listDescribed()
	default:
		m.inStack = isFrame
		m.collect(line)
	}
	return false
}

func (m *mocha) readNumbered(line string) bool {
	if title, ok := cutListNumber(line[2:]); ok && m.unnamed > 0 {
		m.listDescribed()
		m.beginFailure(Test{})
		m.inStack = false
		m.extendTitle(title)
		return true
	}
	match := mochaTotal().FindStringSubmatch(line)
	if match == nil {
		return false
	}
	m.listDescribed()
	switch n := number(match[1]); {
	case strings.HasPrefix(match[2], "passing"):
		m.total(totals{passed: n})
		m.inTotals = true
	case m.inTotals && match[2] == "pending":
		m.total(totals{skipped: n})
	case m.inTotals:
		m.total(totals{failed: n})
	}
	return true
}

// extendTitle reads the suites, one to a line, and then "name:".
func (m *mocha) extendTitle(text string) {
	name, isLast := strings.CutSuffix(text, ":")
	m.inTitle = !isLast && text != ""
	if isLast {
		m.block.Name = name
	} else {
		m.block.Suite = clip(strings.TrimSpace(m.block.Suite + " " + text))
	}
}

func (m *mocha) finish() { m.listDescribed() }
