package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// findMake proposes a test or check target, unless it runs the tests that another check does.
func findMake(repo *repository) []component {
	names := []string{"GNUmakefile", "makefile", "Makefile"} // in the order that make tries them
	var found []component
	recursive := map[string]bool{}
	for _, dir := range repo.foldersWith(names...) {
		if _, called := closest(recursive, dir); called || isAside(dir) {
			continue
		}
		name := names[slices.IndexFunc(names, func(name string) bool { return repo.has(path.Join(dir, name)) })]
		rules := parseMakefile(repo.text(path.Join(dir, name)))
		target := testTarget(repo, dir, rules)
		if target == "" {
			continue
		}
		recipe := rules.recipe(target)
		if repeatsOtherChecks(repo, dir, recipe) {
			continue
		}
		if containsAny(strings.Join(recipe, "\n"), "$(MAKE)", "${MAKE}", "make ") {
			recursive[dir] = true
		}
		found = append(found, component{dir: dir, hasTests: true, opaque: true, tests: []schema.Check{{Name: "make", Run: "make " + target}}})
	}
	return found
}

func testTarget(repo *repository, dir string, rules makefile) string {
	if rules["test"] != nil {
		return "test"
	}
	// Where nothing is a test, check means lint.
	mentionsTests := func(text string) bool {
		return strings.Contains(strings.ToLower(strings.TrimPrefix(text, dir)), "test")
	}
	if rules["check"] != nil && (slices.ContainsFunc(repo.under(dir), mentionsTests) || slices.ContainsFunc(rules.recipe("check"), mentionsTests)) {
		return "check"
	}
	return ""
}

// repeatsOtherChecks says no when in doubt: a suite run twice is better than one not run.
func repeatsOtherChecks(repo *repository, dir string, recipe []string) bool {
	var others []component
	for _, c := range repo.components {
		if len(c.tests) > 0 && (within(c.dir, dir) || within(dir, c.dir)) {
			others = append(others, c)
		}
	}
	repeated := 0
	for _, line := range recipe {
		if slices.ContainsFunc(others, func(c component) bool { return lineRunsTestsOf(line, dir, c) }) {
			repeated++
		}
	}
	if repeated > 0 && repeated == len(recipe) {
		return true
	}
	sameFolder := slices.ContainsFunc(others, func(c component) bool { return c.hasTests && c.dir == dir })
	unknown := slices.ContainsFunc(repo.unknown, func(suite unknownSuite) bool { return within(suite.dir, dir) })
	return (repeated > 0 || sameFolder) && !unknown && !slices.ContainsFunc(repo.under(dir), isTestOnlyMakeRuns)
}

func lineRunsTestsOf(line, dir string, c component) bool {
	runners := map[string][]string{
		"go":     {"go test", "gotestsum", "ginkgo"},
		"node":   {"npm ", "yarn ", "bun ", "npx ", "jest", "vitest", "mocha", "node --test"},
		"python": {"pytest", "py.test", "unittest", "manage.py", "tox", "nox"},
		"cargo":  {"cargo "},
		"maven":  {"mvn"},
		"gradle": {"gradle"},
		"dotnet": {"dotnet "},
		"ruby":   {"rspec"},
		"php":    {"phpunit"},
	}
	plain := strings.NewReplacer("$(", "", "${", "", ")", "", "}", "").Replace(strings.ToLower(line))
	delegates := strings.Contains(plain, "make") && c.dir != dir && slices.Contains(strings.Fields(line), relative(dir, c.dir))
	return delegates || containsAny(plain, runners[c.ecosystem]...)
}

func isTestOnlyMakeRuns(file string) bool {
	return (hasExtension(file, ".bats") || hasExtension(file, ".c", ".cc", ".cpp", ".cxx") && strings.Contains(file, "test")) &&
		!isAside(path.Dir(file))
}
