package syntax

import (
	"path"
	"slices"
	"strings"
)

// Role is the part that a file plays in a project.
type Role uint8

// The roles of a file.
const (
	// Code is the product's own source.
	Code Role = iota
	// Test is a file that a runner collects.
	Test
	// TestSupport is code that only tests use.
	TestSupport
	// Fixture is data that tests read: samples, snapshots and golden files.
	Fixture
	// RunnerConfig wholly configures a runner, or hooks into it.
	RunnerConfig
	// Other is documentation and the rest.
	Other
)

// RoleOf tells a file's role from its slash-separated path.
func RoleOf(file string) Role {
	folders := strings.Split(path.Dir(file), "/")
	name := path.Base(file)
	code := LanguageOf(name) != "" || oneOf(path.Ext(name), ".rb", ".ex", ".exs", ".vue", ".svelte", ".lua", ".pl", ".fs")
	amongTests := slices.ContainsFunc(folders, isTestFolder)
	switch {
	case isFixture(folders, name, code, amongTests):
		return Fixture
	case configuresRunner(folders, name):
		return RunnerConfig
	case oneOf(path.Ext(name), ".t", ".tap", ".phpt") && (amongTests || slices.Contains(folders, "t")):
		return Test
	case !code && amongTests && !isProse(name) && !isManifest(name):
		return Fixture
	case !code:
		return Other
	case isNamedAsTest(name):
		return Test
	case isNamedAsSupport(name) || slices.ContainsFunc(folders, isSupportFolder):
		return TestSupport
	case !amongTests:
		return Code
	case isCollectedByFolder(folders, name):
		return Test
	}
	return TestSupport
}

// MaySwayTests is false only for prose, and for code that can neither hold a test nor run one.
func MaySwayTests(file string) bool {
	switch RoleOf(file) {
	case Code:
		return LanguageOf(file) == Rust || LanguageOf(file) == Shell
	case Other:
		return !isProse(path.Base(file))
	}
	return true
}

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func endsWithAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func isTestFolder(folder string) bool {
	return oneOf(strings.ToLower(folder), "test", "tests", "__tests__", "__test__", "spec", "e2e", "cypress") ||
		endsWithAny(folder, "Test", "Tests", "_tests", "-tests")
}

func isSupportFolder(folder string) bool {
	return oneOf(squeezed(folder), "mocks", "testutil", "testutils", "testhelper", "testhelpers", "testkit", "testsupport", "testfixtures")
}

// squeezed makes test_utils, test-utils and testUtils one name.
func squeezed(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' {
			return -1
		}
		return r
	}, name))
}

func isFixture(folders []string, name string, code, amongTests bool) bool {
	for _, folder := range folders {
		switch squeezed(folder) {
		case "testdata":
			return true
		case "fixtures", "fixture", "snapshots", "golden", "goldens", "cassettes":
			// A package of the product may bear one of these names.
			if strings.HasPrefix(folder, "__") || !code || amongTests && !isNamedAsTest(name) {
				return true
			}
		}
	}
	return endsWithAny(name, ".snap", ".golden", ".ambr", ".snapshot") || !code && oneOf(path.Ext(stemOf(name)), ".golden", ".approved", ".verified")
}

func configuresRunner(folders []string, name string) bool {
	if oneOf(name, "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", ".npmrc", ".yarnrc", ".yarnrc.yml",
		"bunfig.toml", "mocha.opts", ".taprc", ".rspec", "phpunit.xml", "phpunit.xml.dist", "nextest.toml",
		"junit-platform.properties", "xunit.runner.json", "sitecustomize.py", "usercustomize.py") || path.Ext(name) == ".runsettings" {
		return true
	}
	for _, prefix := range []string{"jest.config.", "vitest.config.", "vitest.workspace.", "vite.config.", ".mocharc.", "playwright.config.", "ava.config.", "karma.conf."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	switch parent := folders[len(folders)-1]; parent {
	case ".cargo":
		return oneOf(name, "config", "config.toml")
	case ".mvn":
		return oneOf(name, "maven.config", "jvm.config")
	case ".", "src":
		// Python finds these before the real runner.
		return len(folders) == 1 && oneOf(name, "pytest.py", "unittest.py")
	case "pytest", "unittest":
		return len(folders) == 1 && oneOf(name, "__init__.py", "__main__.py")
	}
	return false
}

func isProse(name string) bool {
	return oneOf(strings.ToUpper(stemOf(name)), "README", "LICENSE", "CHANGELOG", "CONTRIBUTING", "AGENTS", "CLAUDE")
}

func isManifest(name string) bool {
	return oneOf(name, "package.json", "package-lock.json", "tsconfig.json", "go.mod", "go.sum", "Cargo.toml", "Cargo.lock",
		"pyproject.toml", "pom.xml", "CMakeLists.txt", "Makefile", "Dockerfile", ".gitignore", ".gitkeep") ||
		strings.HasPrefix(name, "requirements") || endsWithAny(name, ".csproj", ".fsproj")
}

func isNamedAsTest(name string) bool {
	stem := stemOf(name)
	switch LanguageOf(name) {
	case Go:
		return strings.HasSuffix(stem, "_test")
	case Python:
		return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests"
	case JavaScript:
		return stem == "test" || endsWithAny(stem, ".test", ".spec", "_test", "-test", ".test-d", ".cy", ".e2e-spec")
	case Rust:
		return oneOf(stem, "tests", "test") || endsWithAny(stem, "_test", "_tests")
	case Shell:
		return path.Ext(name) == ".bats"
	}
	return endsWithAny(stem, "Test", "Tests", "TestCase", "_test", "_spec", "_unittest") || strings.HasPrefix(stem, "test_")
}

func isNamedAsSupport(name string) bool {
	return oneOf(squeezed(stemOf(name)), "conftest", "setuptests", "setupjest", "jestsetup", "vitestsetup", "setupvitest", "mochasetup",
		"testsetup", "testutil", "testutils", "testhelper", "testhelpers", "spechelper")
}

// isCollectedByFolder covers the runners that take any file in the right place.
func isCollectedByFolder(folders []string, name string) bool {
	helper := func(name string) bool {
		return oneOf(squeezed(name), "helper", "helpers", "support", "util", "utils", "setup", "common", "mod")
	}
	below := folders[slices.IndexFunc(folders, isTestFolder)+1:]
	if helper(stemOf(name)) || slices.ContainsFunc(below, helper) {
		return false
	}
	switch LanguageOf(name) {
	case JavaScript:
		return !strings.HasSuffix(name, ".d.ts")
	case Rust:
		return len(below) == 0 || name == "main.rs"
	case Python:
		return strings.HasPrefix(name, "test")
	case CLike:
		return strings.HasPrefix(name, "Test") || endsWithAny(stemOf(name), "IT", "Spec", "Suite")
	}
	return false
}
