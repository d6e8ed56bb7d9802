package testreport

import "strings"

var (
	surefireTotals  = lazyPattern(`^Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$`)
	surefireFailure = lazyPattern(`^(.+?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)
	javacError      = lazyPattern(`^(.+\.(?:java|kt)):\[(\d+),\d+\] (.+)$`)
)

// surefire reads Maven's Surefire and Failsafe. It counts each module's totals, not each class's.
type surefire struct {
	summary
	inFlakes, inCompilerErrors bool
}

func (s *surefire) read(line string) bool {
	text, logged := cutMavenLevel(line)
	switch {
	case text == " T E S T S":
		s.beginRun()
	case strings.HasPrefix(text, "Tests run: "):
		s.endBlock()
		s.readTotals(text)
	case strings.HasSuffix(text, "!") && surefireFailure().MatchString(text):
		test := parseJavaTestName(surefireFailure().FindStringSubmatch(text)[1])
		s.forgetFailure(test)
		s.beginFailure(test)
	case !logged:
		s.collect(line)
	default:
		s.endBlock()
		s.readMavenLine(strings.TrimSpace(text))
	}
	return s.running
}

func cutMavenLevel(line string) (text string, logged bool) {
	if strings.HasPrefix(line, "[") {
		for _, level := range []string{"[INFO] ", "[ERROR] ", "[WARNING] "} {
			if text, ok := strings.CutPrefix(line, level); ok {
				return text, true
			}
		}
	}
	return line, false
}

func (s *surefire) readTotals(text string) {
	if !surefireTotals().MatchString(text) {
		return
	}
	t := totals{failed: countAfter(text, "Failures:") + countAfter(text, "Errors:"), skipped: countAfter(text, "Skipped:")}
	t.passed = max(0, countAfter(text, "run:")-t.failed-t.skipped)
	s.total(t)
	s.inFlakes = false
}

func (s *surefire) readMavenLine(text string) {
	switch {
	case text == "Flakes:":
		s.inFlakes = true
	case s.inFlakes: // these passed on a later try
		s.forgetFailure(parseJavaTestName(text))
	case text == "COMPILATION ERROR :":
		s.inCompilerErrors = true
	case text == "BUILD FAILURE": // Maven repeats the errors after this
		s.inCompilerErrors = false
	case s.inCompilerErrors:
		if match := javacError().FindStringSubmatch(text); match != nil {
			s.recognised = true
			s.addError(Test{Name: "build", File: match[1], Line: number(match[2]), Message: match[3]})
		}
	}
}

// parseJavaTestName reads "method(pkg.Class)" and "pkg.Class.method(Type)[1]".
func parseJavaTestName(title string) Test {
	head, inner, hasParentheses := strings.Cut(title, "(")
	class, _ := cutLast(head, ".")
	if inner = strings.TrimSuffix(inner, ")"); hasParentheses && (class == "" || class == inner) {
		return Test{Suite: inner, Name: strings.TrimPrefix(head, inner+".")}
	}
	return Test{Suite: class, Name: strings.TrimPrefix(title, class+".")}
}
