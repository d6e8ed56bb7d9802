package testreport

import "strings"

var (
	unittestHeading = lazyPattern(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^)]*)\)(.*)$`)
	unittestRan     = lazyPattern(`^Ran \d+ tests? in \d+\.\d+s$`)
)

const unittestRuleWidth = 70

// unittest reads Python's unittest, and Django's runner, which is built on it.
type unittest struct {
	summary
	afterDoubleRule bool
	inFrames        bool
	ran             int
	// The runner's figures include class and module fixtures, which are not
	// tests, and every failing subtest of one test.
	fixtureErrors, repeats int
	lastFailure            string
}

func (u *unittest) read(line string) bool {
	afterDoubleRule := u.afterDoubleRule
	u.afterDoubleRule = isRule(line, "=")
	switch {
	case u.afterDoubleRule:
		u.endBlock()
	case afterDoubleRule && unittestHeading().MatchString(line):
		u.readHeading(unittestHeading().FindStringSubmatch(line))
	case strings.HasPrefix(line, "Ran ") && unittestRan().MatchString(line):
		u.endBlock()
		u.ran, u.running, u.recognised = countAfter(line, "Ran "), true, true
	case u.running && isUnittestVerdict(line):
		u.readVerdict(line)
	case u.block != nil && !isRule(line, "-"):
		u.readTraceback(line)
	}
	return false
}

func isRule(line, mark string) bool {
	return len(line) == unittestRuleWidth && strings.Trim(line, mark) == ""
}

func isUnittestVerdict(line string) bool {
	word, _, _ := strings.Cut(line, " (")
	return word == "OK" || word == "FAILED" || word == "NO TESTS RAN"
}

func (u *unittest) readHeading(match []string) {
	method := match[1]
	test := Test{Suite: strings.TrimSuffix(match[2], "."+method), Name: method + match[3]}
	switch method {
	case "setUpClass", "tearDownClass", "setUpModule", "tearDownModule":
		u.fixtureErrors++
		u.beginError(test)
		return
	}
	id := test.Suite + "." + method
	if id == u.lastFailure {
		u.repeats++
	}
	u.lastFailure = id
	u.beginFailure(test)
}

// readTraceback keeps the exception as the message, and takes the place from the frames before it.
func (u *unittest) readTraceback(line string) {
	indented := strings.HasPrefix(line, " ")
	if text := &u.block.text; u.inFrames && !indented && u.block.Line == 0 {
		if u.block.File, u.block.Line = locateInClass(text.String(), u.block.Suite); u.block.Line > 0 {
			text.reset()
		}
	}
	u.inFrames = strings.HasPrefix(line, `  File "`) || u.inFrames && indented
	u.collect(line)
}

func (u *unittest) readVerdict(line string) {
	figures := strings.NewReplacer("expected failures", "known", "unexpected successes", "lucky").Replace(line)
	failed := max(0, countAfter(figures, "failures=")+countAfter(figures, "errors=")+countAfter(figures, "lucky=")-u.fixtureErrors)
	t := totals{failed: failed, skipped: countAfter(figures, "skipped=") + countAfter(figures, "known=")}
	t.passed = max(0, u.ran-t.skipped-max(0, failed-u.repeats))
	if strings.HasPrefix(line, "FAILED") && (failed == 0 || u.fixtureErrors > 0) {
		t.errors = 1
	}
	u.total(t)
	u.fixtureErrors, u.repeats, u.lastFailure = 0, 0, ""
}
