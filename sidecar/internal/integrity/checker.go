package integrity

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// checkerSettings reads what a file tells linters, type checkers and coverage
// tools. The flags of a script read as settings too.
func checkerSettings(s *source) []setting {
	if s.role == syntax.Fixture || syntax.InFolder(s.path, "examples", "docs") {
		return nil
	}
	var settings []setting
	for _, script := range scriptsOf(s) {
		for _, c := range commandsOf(script) {
			settings = append(settings, flagSettings(c.words, c.line)...)
		}
	}
	name := path.Base(s.path)
	shared := oneOf(name, "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "package.json", "Cargo.toml") ||
		s.role == syntax.RunnerConfig && s.language != syntax.Python || strings.HasPrefix(name, "next.config.")
	if !shared && (!namesChecker(name) || s.role == syntax.Code && !syntax.IsTooling(s.path) || s.role == syntax.Test || isWorkflow(s.path) || path.Ext(name) == ".md") {
		return settings
	}
	for _, entry := range settingsOf(s) {
		if entry.name() == "addopts" {
			settings = append(settings, flagSettings(strings.Fields(entry.value), entry.line)...)
		} else if len(entry.keys) > 0 && (!shared || namesChecker(entry.key()) && !hasWord(entry.key(), "dependencies", "scripts")) {
			settings = append(settings, entry)
		}
	}
	return settings
}

func namesChecker(text string) bool {
	return hasWord(text, "tsconfig", "jsconfig", "typescript", "eslint", "eslintrc", "eslintignore", "biome", "oxlintrc", "golangci", "ruff", "flake8", "mypy", "pyright", "pyrightconfig",
		"pylint", "pylintrc", "lints", "clippy", "coverage", "coveragerc", "codecov", "nyc", "nycrc", "c8", "c8rc", "testcoverage")
}

func flagSettings(words []string, line int) []setting {
	var settings []setting
	for i, word := range words {
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !hasValue && i+1 < len(words) {
			value = words[i+1]
		}
		switch {
		case !strings.HasPrefix(word, "-"):
		case oneOf(name, "cov-fail-under", "fail-under", "fail-under-lines", "max-warnings", "lines", "branches", "functions", "statements") && value != "" && value[0] <= '9':
			if strings.Contains(name, "-") || slices.ContainsFunc(words, namesChecker) {
				settings = append(settings, setting{[]string{"coverage", name}, value, line})
			}
		case name == "100" && slices.ContainsFunc(words, namesChecker): // c8's short form of every floor at 100.
			for _, floor := range []string{"lines", "branches", "functions", "statements"} {
				settings = append(settings, setting{[]string{"coverage", floor}, name, line})
			}
		case name == "Dwarnings", oneOf(name, "D", "deny") && value == "warnings":
			settings = append(settings, setting{[]string{"deny-warnings"}, "true", line})
		case name == "strict" && purposeOf(words) == lints:
			settings = append(settings, setting{[]string{name}, "true", line})
		case oneOf(name, "ignore", "extend-ignore", "exclude", "ignore-pattern", "disable") && purposeOf(words) == lints:
			settings = append(settings, setting{[]string{name}, value, line})
		}
	}
	return settings
}

// plain makes fail_under, fail-under and failUnder one name.
func plain(name string) string { return strings.Join(wordsOf(name), "") }

func isFloor(s setting) bool {
	name := plain(s.name())
	return strings.Contains(name, "failunder") || oneOf(name, "lines", "branches", "functions", "statements", "target", "total") && !hasWord(s.key(), "funlen", "rules")
}

func isCeiling(s setting) bool {
	return oneOf(plain(s.name()), "maxwarnings", "maxcomplexity", "mincomplexity")
}

func isStrictness(s setting) bool {
	name := plain(s.name())
	return oneOf(name, "checkjs", "checkcoverage", "checkuntypeddefs", "noemitonerror", "recommended") || s.key() == "linter.enabled" ||
		slices.ContainsFunc([]string{"strict", "noimplicit", "nounused", "nounchecked", "disallow", "warn"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isLeniency(s setting) bool {
	return oneOf(plain(s.name()), "ignoreerrors", "nocheck", "ignorebuilderrors", "ignoreduringbuilds", "informational")
}

func isRuleLevel(s setting) bool {
	return len(s.keys) > 1 && (s.keys[len(s.keys)-2] == "rules" || slices.Contains(s.keys, "lints") || len(s.keys) > 3 && s.keys[1] == "rules") ||
		s.name() == "typeCheckingMode"
}

func enablesChecker(s setting) bool {
	return oneOf(plain(s.name()), "enable", "select", "extendselect", "extends") || isRuleLevel(s) && oneOf(s.value, "error", "deny") || isStrictness(s) && s.value == "true"
}

func disablesRule(s setting) bool {
	return oneOf(plain(s.name()), "disable", "ignore", "extendignore", "disableerrorcode") && !strings.ContainsAny(s.value, "/.*") && !isDerived(s.value) && !hasWord(s.key(), "settings") &&
		!oneOf(s.value, "E501", "W503", "E203", "lll", "line-too-long") // Formatters make these moot.
}

func excludesSource(s setting) bool {
	if !oneOf(plain(s.name()), "exclude", "extendexclude", "ignore", "ignores", "ignorepattern", "ignorepatterns", "omit", "skipdirs", "skipfiles", "excludedirs", "excludefiles", "coveragepathignorepatterns") &&
		!strings.HasSuffix(s.key(), "exclusions.paths") {
		return false
	}
	pattern := strings.TrimPrefix(strings.NewReplacer(`\`, "", "$", "", "^", "", "<rootDir>/", "").Replace(s.value), "./")
	if isDerived(pattern) || syntax.IsTooling(pattern) || strings.HasPrefix(pattern, "!") ||
		hasWord(pattern, "test", "tests", "spec", "mock", "mocks", "fixtures", "testdata", "migrations", "examples", "docs", "config", "e2e") {
		return false
	}
	return syntax.LanguageOf(pattern) != "" && !strings.HasPrefix(path.Base(pattern), "*") || hasWord(pattern, "src", "internal", "pkg", "app") || oneOf(pattern, "*", "**", "**/*", ".")
}
