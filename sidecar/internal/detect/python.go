package detect

import (
	"maps"
	"path"
	"slices"
	"strings"
)

type pyproject struct {
	Project struct {
		Name         string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct{ Name string }
		UV     struct {
			Sources   map[string]any
			Workspace struct{ Members, Exclude []string }
		}
	}
}

type pythonProject struct {
	dir         string
	manifest    pyproject
	broken      bool
	uvWorkspace string   // the folder of the workspace that lists it, if any
	settings    string   // the text of all its manifests
	testFiles   []string // its own, without those of the projects inside it
	foreign     []string // folders inside it with other projects' tests
}

func findPython(repo *repository) []component {
	projects := pythonProjects(repo)
	assignPythonTests(repo, projects)
	var found []component
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		project := projects[dir]
		project.uvWorkspace = uvWorkspaceOf(projects, dir)
		if isAside(dir) && project.uvWorkspace == "" {
			continue
		}
		c := component{dir: dir, opaque: project.broken, hasTests: len(project.testFiles) > 0 || project.configuresTests() || project.broken}
		project.describeDependencies(repo, projects, &c)
		if c.hasTests || project.isPackage(repo) {
			c.tests = pythonChecks(repo, project)
		}
		found = append(found, c)
	}
	return found
}

// pythonProjects takes a folder with a package's manifest for a project. Lesser
// files, such as requirements, make one only where there is no package above.
func pythonProjects(repo *repository) map[string]*pythonProject {
	projects := map[string]*pythonProject{}
	packages := setOf(repo.foldersWith("pyproject.toml", "setup.py"))
	for _, dir := range repo.foldersWith("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt", "Pipfile", "manage.py") {
		_, belowPackage := closest(packages, dir)
		_, belowOuter := closest(packages, path.Dir(dir))
		auxiliary := inFolder(dir+"/", "test", "tests", "testing", "docs", "doc")
		if !packages[dir] && (belowPackage || auxiliary) || belowOuter && auxiliary {
			continue
		}
		project := &pythonProject{dir: dir}
		if file := path.Join(dir, "pyproject.toml"); repo.has(file) {
			project.broken = !repo.parse(file, unmarshalTOML, &project.manifest)
		} else if dir != "." && repo.has(path.Join(dir, "__init__.py")) {
			continue // a module that happens to be called setup or manage
		}
		for _, file := range pythonManifests(repo, dir) {
			project.settings += repo.text(file) + "\n"
		}
		if _, belowProject := closest(projects, dir); belowProject && project.settings == "" && !packages[dir] {
			continue // only a manage.py, whose requirements and settings are the outer project's
		}
		projects[dir] = project
	}
	return projects
}

func pythonManifests(repo *repository, dir string) []string {
	var files []string
	for _, name := range []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "Pipfile"} {
		if file := path.Join(dir, name); repo.listed(file) {
			files = append(files, file)
		}
	}
	for _, file := range repo.under(dir) {
		if strings.HasSuffix(file, ".txt") && strings.Contains(file, "requirements") &&
			(path.Dir(file) == dir || path.Dir(file) == path.Join(dir, "requirements")) {
			files = append(files, file)
		}
	}
	return files
}

func (p *pythonProject) isPackage(repo *repository) bool {
	declared := p.manifest.Project.Name != "" || p.manifest.Tool.Poetry.Name != "" || strings.Contains(p.settings, "pytest")
	return declared || repo.has(path.Join(p.dir, "setup.py")) || repo.has(path.Join(p.dir, "manage.py"))
}

func uvWorkspaceOf(projects map[string]*pythonProject, dir string) string {
	for above := range upFrom(dir) {
		if outer := projects[above]; outer != nil && above != dir && !isAside(above) {
			workspace := outer.manifest.Tool.UV.Workspace
			if listsMember(above, workspace.Members, dir) && !listsMember(above, workspace.Exclude, dir) {
				return above
			}
		}
	}
	return ""
}
