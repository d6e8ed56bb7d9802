package detect

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// An interpreter says how to start Python with the project's dependencies.
type interpreter struct {
	python, pytest string // commands
	hasPytest      bool
	global         bool   // it is not the project's own
	place          string // for notes
}

// findInterpreter gives commands that run in dir.
func findInterpreter(repo *repository, project *pythonProject, dir string) interpreter {
	venv, hasVenv := virtualEnvironment(repo, project.dir, dir)
	if hasVenv && venv.hasPytest {
		return venv
	}
	if managed, found := managedEnvironment(repo, project); found {
		return managed
	}
	if hasVenv {
		return venv
	}
	global := interpreter{python: "python3", pytest: "pytest", hasPytest: repo.canRun("pytest"), global: true, place: "on PATH"}
	if onWindows || !repo.canRun("python3") && repo.canRun("python") {
		global.python = "python"
	}
	return global
}

func virtualEnvironment(repo *repository, projectDir, dir string) (interpreter, bool) {
	python, pytest := "bin/python", "bin/pytest"
	if onWindows {
		python, pytest = "Scripts/python.exe", "Scripts/pytest.exe"
	}
	for above := range upFrom(projectDir) {
		for _, name := range []string{".venv", "venv", "env", ".env"} {
			venv := path.Join(above, name)
			if !repo.onDisk(path.Join(venv, python)) {
				continue
			}
			inherits := strings.Contains(repo.text(path.Join(venv, "pyvenv.cfg")), "include-system-site-packages = true")
			hasPytest := repo.onDisk(path.Join(venv, pytest)) || inherits && repo.canRun("pytest")
			return ownInterpreter(programAt(dir, path.Join(venv, python)), hasPytest, "in "+venv), true
		}
		if repo.has(path.Join(above, "uv.lock")) || repo.has(path.Join(above, "poetry.lock")) {
			break // an environment further up is another project's
		}
	}
	return interpreter{}, false
}

func managedEnvironment(repo *repository, project *pythonProject) (interpreter, bool) {
	for _, manager := range []struct{ program, lock, run string }{
		{"uv", "uv.lock", "uv run --frozen" + uvSelection(project.manifest)},
		{"poetry", "poetry.lock", "poetry run"},
		{"pdm", "pdm.lock", "pdm run"},
		{"pipenv", "Pipfile.lock", "pipenv run"},
	} {
		lock := path.Join(project.dir, manager.lock)
		if manager.program == "uv" && project.uvWorkspace != "" {
			lock = path.Join(project.uvWorkspace, manager.lock)
		}
		if !repo.has(lock) {
			continue
		}
		if !repo.canRun(manager.program) {
			repo.note("%s is not used, because %s is not on PATH", lock, manager.program)
			continue
		}
		run := manager.run
		if path.Dir(lock) != project.dir && !strings.Contains(project.settings, "pytest") {
			run += " --all-packages" // pytest then comes from the workspace's root
		}
		return ownInterpreter(run+" python", strings.Contains(repo.text(lock), `"pytest"`), "by "+lock), true
	}
	return interpreter{}, false
}

func ownInterpreter(python string, hasPytest bool, place string) interpreter {
	return interpreter{python: python, pytest: python + " -m pytest", hasPytest: hasPytest, place: place}
}

// uvSelection asks for the group or extra that holds pytest, if uv would not install it anyway.
func uvSelection(manifest pyproject) string {
	options := map[string]string{}
	for extra, requirements := range manifest.Project.Extras {
		if slices.ContainsFunc(requirements, isPytest) {
			options[extra] = " --extra " + quote(extra)
		}
	}
	for group, entries := range manifest.Groups {
		for _, entry := range entries {
			if requirement, _ := entry.(string); isPytest(requirement) {
				options[group] = " --group " + quote(group)
			}
		}
	}
	if options["dev"] == " --group dev" || slices.ContainsFunc(manifest.Project.Dependencies, isPytest) {
		return ""
	}
	for _, name := range append([]string{"test", "tests", "testing", "dev"}, slices.Sorted(maps.Keys(options))...) {
		if option, found := options[name]; found {
			return option
		}
	}
	return ""
}

func isPytest(requirement string) bool {
	return strings.HasPrefix(strings.ToLower(requirement), "pytest")
}
