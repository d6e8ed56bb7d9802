package claim

import (
	"slices"
	"strings"
)

// sentence is a piece of the agent's own prose.
type sentence struct {
	text    string
	clauses []clause
	// aside: it stands under a heading such as "Before" or "Next steps".
	aside bool
}

// readProse gives the sentences of a Markdown text, without fenced or quoted
// lines. A table's row is a sentence.
func readProse(text string) []sentence {
	var sentences []sentence
	var page layout
	for line := range strings.Lines(text) {
		if page.isQuoted(line) {
			continue
		}
		line = strings.TrimSpace(line)
		aside := page.isAside(line)
		for line = withoutBullet(line); line != ""; {
			end := sentenceEnd(line)
			sentences = append(sentences, sentence{text: line[:end], clauses: withoutPadding(splitClauses(line[:end])), aside: aside})
			line = strings.TrimSpace(line[end:])
		}
	}
	return sentences
}

// layout follows the blocks of a Markdown text from line to line.
type layout struct {
	fence string
	// asideLevel is the level of the heading that began an aside, or 0.
	asideLevel int
	// asideList: a lead-in line or a table's header made what follows an aside.
	asideList, listBegun bool
	// underLabel: the last heading was a name, such as "Playwright".
	underLabel bool
	inTable    bool
}

func (l *layout) isQuoted(line string) bool {
	trimmed := strings.TrimSpace(line)
	switch {
	case l.fence != "":
		if strings.HasPrefix(trimmed, l.fence) {
			l.fence, l.listBegun = "", true
		}
	case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1, strings.HasPrefix(trimmed, "~~~"):
		l.fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
	default:
		indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		return strings.HasPrefix(trimmed, ">") || indented && withoutBullet(trimmed) == trimmed
	}
	return true
}

func (l *layout) isAside(line string) bool {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	isRow := strings.HasPrefix(line, "|")
	switch {
	case line == "":
		l.asideList = l.asideList && !l.listBegun
	case level > 0:
		l.asideList = false
		l.underLabel = len(strings.Fields(line)) <= 3 && !isPlainTitle(line)
		if l.asideLevel == 0 || level <= l.asideLevel {
			l.asideLevel = 0
			if setsAside(line) {
				l.asideLevel = level
			}
		}
	case isRow && !l.inTable:
		l.asideList, l.listBegun = l.asideList || setsAside(line), true
	case isLeadIn(line):
		nested := l.asideList && withoutBullet(line) != line
		l.asideList, l.listBegun = nested || setsAside(line) || strings.Contains(line, ":") && !isPlainTitle(line), false
	default:
		l.listBegun = true
	}
	l.inTable = isRow
	return l.asideLevel > 0 || l.underLabel || l.asideList || strings.HasPrefix(withoutBullet(line), "[ ]")
}

func isLeadIn(line string) bool {
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2
	return bold || strings.HasSuffix(strings.TrimRight(line, "*"), ":")
}

// setsAside knows titles of what is past, planned, or true of one part only.
func setsAside(title string) bool {
	words := slices.Concat(splitClauses(title)...)
	return slices.ContainsFunc(words, isHedge) || slices.ContainsFunc(words, isEarlier) || slices.ContainsFunc(words, isPartTitle) || namesSomeTests(words)
}

// isPlainTitle tells "Test results:" from "Parser:", whose list speaks of the parser alone.
func isPlainTitle(title string) bool {
	clauses := splitClauses(title)
	return len(clauses) == 0 || parse(clauses[len(clauses)-1]).understood || slices.ContainsFunc(clauses[len(clauses)-1], isSummaryWord)
}

func withoutBullet(line string) string {
	marker, rest, found := strings.Cut(line, " ")
	numbered := len(marker) > 1 && isNumber(marker[:len(marker)-1]) && strings.ContainsAny(marker[len(marker)-1:], ".)")
	if found && (numbered || marker == "-" || marker == "*" || marker == "+" || marker == "•" || strings.Trim(marker, "#") == "") {
		return strings.TrimPrefix(strings.TrimSpace(rest), "[x] ")
	}
	return line
}

func sentenceEnd(text string) int {
	for i := range len(text) {
		if text[i] == '\n' || (text[i] == '.' || text[i] == '!' || text[i] == '?') && endsSentence(text[:i], text[i+1:]) {
			return i + 1
		}
	}
	return len(text)
}

// endsSentence passes over the dots of "go test ./..." and "ruff check .".
func endsSentence(before, after string) bool {
	after = strings.TrimPrefix(after, "**")
	return (after == "" || after[0] == ' ' || after[0] == '\n' || after[0] == '\r') &&
		!strings.HasSuffix(before, "/..") && !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "e.g")
}
