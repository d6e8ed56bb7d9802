package detect

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// assignPythonTests gives each test file to the closest project. Those outside
// of any make the root one.
func assignPythonTests(repo *repository, projects map[string]*pythonProject) {
	for _, file := range repo.files {
		if !isPythonTestFile(file) {
			continue
		}
		dir, found := closest(projects, file)
		if !found {
			if isAside(path.Dir(file)) || !strings.Contains(repo.text(file), "def test") {
				continue
			}
			dir = "."
			projects[dir] = &pythonProject{dir: dir}
		}
		projects[dir].testFiles = append(projects[dir].testFiles, file)
	}
	if root := projects["."]; root != nil && root.settings == "" {
		root.foreign = foreignTestFolders(repo)
	}
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		project := projects[dir]
		if !slices.ContainsFunc(project.testFiles, func(file string) bool { return holdsPythonTests(repo, dir, file) }) {
			project.testFiles = nil
			continue
		}
		for above := range upFrom(dir) {
			if outer := projects[above]; outer != nil && above != dir {
				outer.foreign = append(outer.foreign, dir)
			}
		}
	}
}

// foreignTestFolders lists the fixtures that pytest would collect where nothing configures it.
func foreignTestFolders(repo *repository) []string {
	var folders []string
	for _, file := range repo.files {
		if !isPythonTestFile(file) || holdsPythonTests(repo, ".", file) {
			continue
		}
		dir := path.Dir(file)
		for isForeign(path.Dir(dir)) {
			dir = path.Dir(dir)
		}
		if isForeign(dir) && !strings.HasPrefix(path.Base(dir), ".") {
			folders = append(folders, dir)
		}
	}
	return slices.Compact(folders)
}

func isPythonTestFile(file string) bool {
	if !strings.HasSuffix(file, ".py") {
		return false
	}
	name := path.Base(file)
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py") || name == "tests.py" || name == "test.py"
}

func holdsPythonTests(repo *repository, dir, file string) bool {
	rel := relative(dir, file)
	inSuite := inFolder(rel, "test", "tests")
	return inSuite && repo.onDisk(file) || !isForeign(path.Dir(rel)) && strings.Contains(repo.text(file), "def test")
}

// configuresTests reports whether pytest is told to collect what no file name gives away.
func (p *pythonProject) configuresTests() bool {
	return containsAny(p.settings, "python_files", "--doctest-modules") && len(p.foreign) == 0
}
