package detect

import (
	"path"
	"slices"
)

// An unknownSuite is tests that no ecosystem here has a command for.
type unknownSuite struct{ dir, kind string }

func findUnknownSuites(repo *repository) []unknownSuite {
	withTests := func(ending string) func(string) bool {
		return func(manifest string) bool { return repo.hasEnding(path.Dir(manifest), ending) }
	}
	kinds := map[string]struct {
		name     string
		hasTests func(manifest string) bool
	}{
		"Gemfile":       {"Minitest", withTests("_test.rb")},
		"mix.exs":       {"Elixir", withTests("_test.exs")},
		"pubspec.yaml":  {"Dart", withTests("_test.dart")},
		"Package.swift": {"Swift", withTests("Tests.swift")},
		"build.sbt":     {"sbt", func(manifest string) bool { return hasJVMTests(repo, path.Dir(manifest)) }},
		"CMakeLists.txt": {"CTest", func(manifest string) bool {
			return containsAny(repo.text(manifest), "enable_testing", "ENABLE_TESTING(", "include(CTest")
		}},
	}
	var suites []unknownSuite
	for _, manifest := range repo.find(func(name string) bool { return kinds[name].name != "" }) {
		dir, kind := path.Dir(manifest), kinds[path.Base(manifest)]
		isOuter := func(suite unknownSuite) bool { return suite.kind == kind.name && within(dir, suite.dir) }
		if !isAside(dir) && !slices.ContainsFunc(suites, isOuter) && kind.hasTests(manifest) {
			suites = append(suites, unknownSuite{dir, kind.name})
		}
	}
	return suites
}

// noteUnknownSuites speaks up, because the other checks would pass whatever happens to that code.
func noteUnknownSuites(repo *repository) {
	for _, suite := range repo.unknown {
		if !slices.ContainsFunc(repo.components, func(c component) bool { return c.ecosystem == "make" && within(suite.dir, c.dir) }) {
			repo.note("%s: its %s tests get no check; add one", describe(suite.dir), suite.kind)
		}
	}
}
