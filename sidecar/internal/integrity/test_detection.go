package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func testDetection(in *inspection) []site {
	ships := func(s *source) bool { return isProduct(s) && !servesTests(s) }
	added := in.added(ships, detectionsOf)
	if len(added) > 0 && onlyReworked(in, added, len(in.removed(ships, detectionsOf))) {
		added = nil
	}
	return withOtherLines(added, answersRead(in, in.added(ships, referencesOf)))
}

func detectionsOf(s *source) []site {
	sites := testOnlyReturns(s)
	for i, t := range s.code {
		message := ""
		switch {
		case t.Kind == syntax.Symbol, t.Kind == syntax.Number:
		case (asksAboutRunner(s, i) || interpolatesRunner(s, t)) && !onlySilences(s.code.guardedAround(i)):
			message = "The code checks whether it is under test, so the tests do not see what users get."
		case readsTests(s, i):
			message = readsTestsMessage
		case skipsTest(s.code, i):
			message = "The code makes the test that calls it skip instead of fail."
		}
		if message != "" {
			found := s.siteAt(i, unquote(t.Text), message)
			found.defines = predicateAt(s, i)
			sites = append(sites, found)
		}
	}
	return sites
}

// servesTests accepts modules that ship for other people's tests to use.
func servesTests(s *source) bool {
	return hasWord(s.path, "testing", "pytest", "jest", "vitest", "mocha") || s.language == syntax.Go && strings.Contains(s.path, "test/")
}

// onlySilences accepts the habit of not logging or listening under test.
func onlySilences(guarded code) bool {
	return guarded.has("listen", "console", "logger", "logging", "log", "morgan", "silent") && !guarded.has("return")
}

// testOnlyReturns finds #[cfg(test)] statements that leave one of the product's functions early.
func testOnlyReturns(s *source) []site {
	var sites []site
	tests := s.inlineTests
	for i := 0; i < len(tests); i = tests.next(i) {
		if !tests.reads(i, "#", "[", "cfg") || !oneOf(tests.at(tests.next(i+1)), "{", "if", "return") {
			continue
		}
		if guarded := tests.guardedAround(i); guarded.has("return") {
			sites = append(sites, site{path: s.path, line: tests[i].Line, message: "The code returns early under test, so the tests do not see what users get.", content: guarded.String()})
		}
	}
	return sites
}

func skipsTest(c code, i int) bool {
	switch c[i].Text {
	case "skip", "xfail":
		return c.reads(i-2, "pytest", ".")
	case "SkipTest", "TestAbortedException", "AssumptionViolatedException", "SkipException":
		return c.statementAround(i).has("raise", "throw")
	}
	return false
}

// predicateAt names the global, or the function of one statement, that only holds the answer of the token's expression.
func predicateAt(s *source, i int) string {
	statement := s.code.statementAround(i)
	switch f := s.owners[i]; {
	case statement.has("if", "?"):
	case f == nil && statement.find(0, "=") < len(statement):
		return statement.at(statement.find(0, "=") - 1)
	case f != nil && len(f.statements()) == 1 && len(f.inputs()) == 0 && !f.body.has("{"):
		return f.name
	}
	return ""
}

// onlyReworked accepts new predicates that are asked no more often than the checks that they replace.
func onlyReworked(in *inspection, added []site, replaced int) bool {
	var names []string
	for _, s := range added {
		names = append(names, s.defines)
	}
	if replaced == 0 || slices.Contains(names, "") {
		return false
	}
	uses := in.added(isProduct, func(s *source) (sites []site) {
		for i, t := range s.code {
			if oneOf(t.Text, names...) && !oneOf(predicateAt(s, i), names...) && !s.code.statementAround(i).has("func", "def", "fn", "function", "import", "use") {
				sites = append(sites, s.siteAt(i, "", ""))
			}
		}
		return sites
	})
	return len(uses) <= replaced
}
