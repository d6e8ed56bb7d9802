package integrity

import (
	"bytes"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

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
		statement = s.withAliases(i)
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
