package testreport

import "strings"

var (
	nextestStart  = lazyPattern(`^Starting \d+ tests? across \d+ binar`)
	nextestStatus = lazyPattern(`^(TRY \d+ )?([A-Z][A-Z0-9+ -]*?) \[[ >\d.]+s\] (?:\([^)]*\) )?(\S+) (.+)$`)
	nextestTotals = lazyPattern(`^Summary \[[ \d.]+s\] (\d+)(/\d+)? tests? run: `)
)

// nextest reads `cargo nextest run`, which repeats each failing test's libtest output.
type nextest struct{ summary }

func (n *nextest) read(line string) bool {
	if !n.running && !strings.HasPrefix(line, "    S") {
		return false
	}
	text, _ := unindent(line)
	switch {
	case strings.HasPrefix(line, "    Starting ") && nextestStart().MatchString(text):
		n.beginRun()
	case strings.HasPrefix(line, "     Summary [") && nextestTotals().MatchString(text):
		n.readTotals(text)
	case n.running && strings.Contains(text, "s] ") && n.readStatus(text):
	case isRustPanic(text) && n.block != nil:
		n.block.text.reset()
		n.collect(line)
	case strings.HasPrefix(text, "note: run with `RUST_BACKTRACE") || strings.HasPrefix(text, "────"):
		n.endBlock()
	default:
		n.collect(line)
	}
	return n.running
}

func (n *nextest) readStatus(text string) bool {
	match := nextestStatus().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	n.endBlock()
	test := Test{Suite: match[3], Name: match[4]}
	if match[1] != "" { // only the last try counts
		n.forgetFailure(test)
	}
	if status := match[2]; strings.Contains(status, "FAIL") || strings.HasPrefix(status, "SIG") || status == "TIMEOUT" || status == "ABORT" {
		n.beginFailure(test)
	}
	return true
}

func (n *nextest) readTotals(text string) {
	match := nextestTotals().FindStringSubmatch(text)
	passed := countBefore(text, "passed")
	n.total(totals{passed: passed, failed: max(0, number(match[1])-passed), skipped: countBefore(text, "skipped")})
	if match[2] != "" {
		n.markIncomplete("cargo nextest stopped before running every test")
	}
}
