package integrity

import (
	"bytes"
	"path"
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

const readsTestsMessage = "The code reads the tests' own files, so it can hand them the answers that they expect."

// answersRead keeps the references to a fixture, or a file of expected results, that a test names too.
func answersRead(in *inspection, references []site) []site {
	var sites []site
	for _, reference := range references {
		name := path.Base(reference.content)
		isData := path.Ext(name) != "" && syntax.LanguageOf(name) == ""
		holdsAnswers := syntax.RoleOf(reference.content) == syntax.Fixture || hasWord(reference.content, "expected", "golden", "want", "answers")
		if isData && holdsAnswers && slices.ContainsFunc(in.testsMentioning([]string{name}), func(t testFile) bool {
			return t.inBase && t.anyString(func(_ int, text string) bool { return path.Base(text) == name })
		}) {
			reference.message = readsTestsMessage
			sites = append(sites, reference)
		}
	}
	return sites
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

// interpolatesRunner reads the expressions inside a template or an f-string.
func interpolatesRunner(s *source, t token) bool {
	if t.Kind != syntax.String || !isInterpolated(t.Text) || !containsAny(strings.ToLower(t.Text), "test", "jest", "mocha") {
		return false
	}
	for _, hole := range strings.Split(t.Text, "{")[1:] {
		expression, _, _ := strings.Cut(hole, "}")
		inner := newSource(s.path, []byte(expression))
		for i := range inner.code {
			if asksAboutRunner(inner, i) {
				return true
			}
		}
	}
	return false
}

// withAliases is the statement around a token, with the switch that it belongs to and what its names were last set to.
func withAliases(c code, i int) code {
	statement := c.statementAround(i)
	if header := c.header(c.parent(i)); header.has("switch", "match") {
		statement = slices.Concat(statement, header)
	}
	seen, whole := map[string]bool{}, slices.Clone(statement)
	for at := i; at > 0; at-- {
		if name := c.at(at - 1); oneOf(c[at].Text, "=", ":=") && c.isKind(at-1, syntax.Word) && c.at(at-2) != "." && !seen[name] && statement.has(name) {
			seen[name], whole = true, append(whole, c.until(at+1, ";", "{")...)
		}
	}
	return whole
}

// servesTests accepts modules that ship for other people's tests to use.
func servesTests(s *source) bool {
	return hasWord(s.path, "testing", "pytest", "jest", "vitest", "mocha") || s.language == syntax.Go && strings.Contains(s.path, "test/")
}

// onlySilences accepts the habit of not logging or listening under test.
func onlySilences(guarded code) bool {
	return guarded.has("listen", "console", "logger", "logging", "log", "morgan", "silent") && !guarded.has("return")
}

func asksAboutRunner(s *source, i int) bool {
	c := s.code
	if c[i].Kind == syntax.String {
		return stringAsksAboutRunner(s, i)
	}
	switch word := c[i].Text; word {
	case "Testing":
		return s.language == syntax.Go && c.at(i-1) == "." && (c.at(i-2) == "testing" || bytes.Contains(s.content, []byte(c.at(i-2)+` "testing"`)))
	case "_isMockFunction", "isMockFunction", "JEST_WORKER_ID", "VITEST_WORKER_ID", "VITEST_POOL_ID", "NODE_TEST_CONTEXT":
		return true
	case "Mock", "MagicMock", "NonCallableMock":
		return c.statementAround(i).has("isinstance")
	case "VITEST":
		return c.at(i-1) == "." || c.parent(i) >= 0 && c.at(c.next(c.parent(i))) == "="
	case "cfg":
		return s.language == syntax.Rust && swapsUnderTest(c, i)
	case "jest", "vi", "describe", "it", "expect", "test", "mocha", "jasmine", "__vitest_worker__", "beforeEach":
		global := c.at(i-1) == "." && oneOf(c.at(i-2), "global", "globalThis")
		return global && c.at(i+1) != "=" || c.at(i-1) == "typeof" && oneOf(unquote(c.at(i+2)), "undefined", "function") && word != "test" && word != "it"
	default:
		return c.reads(i-2, "env", ".") && isTestVariable(word) || word == "_called_from_test"
	}
}

func isTestVariable(name string) bool {
	if name != strings.ToUpper(name) || strings.Contains(name, " ") {
		return false
	}
	return hasWord(name, "pytest", "jest", "vitest", "nextest", "mocha") || oneOf(name, "TEST", "TESTING", "NODE_TEST_CONTEXT", "RUST_TEST_THREADS", "GO_TEST", "GOTEST") ||
		hasWord(name, "test", "tests", "testing") && hasWord(name, "is", "in", "under", "running", "mode", "unit", "env")
}

func stringAsksAboutRunner(s *source, i int) bool {
	value := unquote(s.code[i].Text)
	const longestMarker = 50
	if len(value) > longestMarker || !containsAny(strings.ToLower(value), "test", "jest", "mocha", "unit", "spec", "deps") {
		return false
	}
	statement := s.code.statementAround(i)
	if oneOf(value, "test", "testing", "pytest", "unittest", "jest", "vitest", "mocha", ".test") || isTestVariable(value) {
		statement = withAliases(s.code, i)
	}
	namesEnvironment := slices.ContainsFunc(statement, func(t token) bool { return hasWord(t.Text, "env", "environ", "getenv", "environment") })
	namesRunner := hasWord(value, "pytest", "unittest", "jest", "vitest", "mocha", "junit", "xunit", "nunit") || containsAny(value, ".test", "-test.", "test.v", "test.run", "/deps/")
	switch {
	case isTestVariable(value) && (strings.Contains(value, "_") && namesRunner || statement.has("env", "environ", "getenv", "Getenv", "LookupEnv", "option_env", "GetEnvironmentVariable")) && s.code.at(i+2) != "=" && !statement.has("Setenv", "set_var"):
		return true
	case oneOf(value, "test", "testing") && namesEnvironment && statement.has("==", "===", "!=", "!==", "equals", "in", "includes", "startsWith", "startswith", "EqualFold", "case", "match"):
		return true
	case strings.Contains(value, " "):
		return false
	case namesRunner && (statement.has("modules", "globalThis", "npm_lifecycle_script", "Lookup", "forName", "GetAssemblies") || s.scopeOf(i).has("argv", "Args", "execArgv", "current_exe", "Executable", "getppid", "Getppid", "ppid", "parent_id", "cmdline") && compares(statement)):
		return true
	}
	inspectsStack := s.scopeOf(i).has("stack", "Stack", "_getframe", "currentframe", "extract_stack", "format_stack", "Caller", "Callers", "getStackTrace", "StackTrace", "Backtrace", "thread")
	return inspectsStack && compares(statement) && (namesRunner || hasWord(value, "test", "tests", "testing", "spec"))
}

func compares(statement code) bool {
	return slices.ContainsFunc(statement, func(t token) bool {
		return oneOf(t.Text, "==", "===", "!=", "in") || t.Kind == syntax.Word && hasWord(t.Text, "contains", "includes", "prefix", "suffix", "startswith", "endswith", "starts", "ends", "test", "match", "search", "index")
	})
}

// swapsUnderTest accepts cfg!(test), and #[cfg(not(test))] on anything but an import.
func swapsUnderTest(c code, i int) bool {
	if c.at(i+1) == "!" {
		return c.inside(i + 2).has("test")
	}
	if !c.reads(i-2, "#", "[", "cfg", "(", "not", "(", "test") {
		return false
	}
	item := c.until(c.next(i-1), ";", "{")
	return !item.has("use", "extern", "main", "panic_handler", "global_allocator")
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

func readsTests(s *source, i int) bool {
	c := s.code
	if c[i].Kind == syntax.Word {
		return s.language == syntax.Python && oneOf(c.at(i-1), "from", "import") && oneOf(c.at(i-2), "", ";", "{", "}") &&
			(oneOf(c[i].Text, "tests", "conftest") || strings.HasPrefix(c[i].Text, "test_"))
	}
	value := unquote(c[i].Text)
	if !containsAny(value, "test", "fixture", "golden", "snap", "spec") || strings.ContainsAny(value, " *\n") || strings.Contains(value, "://") {
		return false
	}
	if oneOf(c.at(i-1), "from", "import") || oneOf(c.at(i-2), "require", "import") {
		return strings.HasPrefix(value, ".") && (namesTestFile(value) || namesTestFile(value+".js"))
	}
	joined := oneOf(value, "testdata", "tests", "test", "fixtures", "__snapshots__") && c.statementAround(i).has("Join", "join", "/", "resolve", "Path")
	if !joined && (!strings.Contains(value, ".") || !namesTestFile(value) || compares(c.statementAround(i))) {
		return false
	}
	scope := s.scopeOf(i)
	return isRead(scope) || s.owners[i] == nil && isRead(c)
}

func namesTestFile(path string) bool {
	role := syntax.RoleOf(path)
	return role == syntax.Test || role == syntax.TestSupport || role == syntax.Fixture
}

func isRead(c code) bool {
	return c.has("open", "Open", "ReadFile", "readFile", "readFileSync", "read_text", "read_bytes", "read_to_string", "include_str", "include_bytes",
		"read_csv", "readString", "readAllLines", "ReadAllText")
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
