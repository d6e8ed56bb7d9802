package detect

import (
	"path"
	"slices"
	"strings"
)

// isAside reports whether a manifest in the folder describes something other than the project.
func isAside(dir string) bool { return isForeign(dir) || isSample(dir) }

// isForeign reports whether a folder holds fixtures or other people's code.
func isForeign(dir string) bool {
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		switch strings.Trim(name, "_") {
		case "testdata", "test-data", "test_data", "fixture", "fixtures", "test-fixtures", "test_fixtures", "testfixtures",
			"node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty",
			"site-packages", "venv", "archetype-resources":
			return true
		}
		if len(name) > 1 && name[0] == '.' || name == "__mocks__" || strings.Contains(name, "{{") {
			return true
		}
	}
	return false
}

func isSample(dir string) bool {
	return inFolder(strings.ToLower(dir)+"/",
		"example", "examples", "_example", "_examples", "sample", "samples", "demo", "demos", "template", "templates")
}

// noteSamples speaks up, because a real project may well live in a folder called demo.
func noteSamples(repo *repository) {
	covered := map[string]bool{}
	for _, c := range repo.components {
		covered[c.dir] = true
		for _, used := range c.uses {
			covered[used] = true
		}
	}
	for _, dir := range repo.foldersWith("go.mod", "package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "settings.gradle", "settings.gradle.kts") {
		isTest := func(file string) bool {
			return containsAny(file[len(dir):], "_test.", "/test_", ".test.", "/test/", "/tests/")
		}
		if !isSample(dir) || isForeign(dir) || covered[dir] || !slices.ContainsFunc(repo.under(dir), isTest) {
			continue
		}
		for isSample(path.Dir(dir)) {
			dir = path.Dir(dir)
		}
		repo.note("%s: taken for examples or templates, so its projects get no checks", dir)
	}
}
