package detect

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

func pythonChecks(repo *repository, project *pythonProject) []schema.Check {
	if manage, found := djangoScript(repo, project); found {
		dir := path.Dir(manage)
		return []schema.Check{{Name: "django", Dir: dir, Run: findInterpreter(repo, project, dir).python + " manage.py test --noinput"}}
	}
	env := findInterpreter(repo, project, project.dir)
	var checks []schema.Check
	// pytest does not collect test.py and tests.py unless it is told to.
	collected := slices.ContainsFunc(project.testFiles, func(file string) bool { return strings.Contains(path.Base(file), "_") })
	if (!env.hasPytest || !collected) && usesOnlyUnittest(repo, project) {
		checks = unittestChecks(repo, project, env.python)
	} else {
		if !env.hasPytest && len(project.testFiles) > 0 {
			repo.note("%s: pytest is not installed %s", describe(project.dir), env.place)
		}
		checks = []schema.Check{{Name: "pytest", Run: env.pytest + pytestArguments(project, collected)}}
	}
	for i := range checks {
		if env.global {
			checks[i].Env = importPath(repo, project)
		}
	}
	return checks
}

func pytestArguments(project *pythonProject, collected bool) string {
	arguments := ""
	for _, dir := range project.foreign {
		if !isAside(dir) || !strings.Contains(project.settings, "testpaths") {
			arguments += " " + quote("--ignore="+relative(project.dir, dir))
		}
	}
	if !collected && !project.configuresTests() {
		for _, file := range project.testFiles {
			arguments += " " + fileArgument(relative(project.dir, file))
		}
	}
	return arguments
}

// importPath makes a Python that the project is not installed in import this
// tree's code, and not fail or find another copy.
func importPath(repo *repository, project *pythonProject) map[string]string {
	if containsAny(project.settings, "maturin", "ext_modules", "ext-modules", "scikit-build", "mesonpy", "setuptools-rust") {
		return nil // the tree lacks the compiled half
	}
	folders := "."
	src := path.Join(project.dir, "src")
	isSource := func(file string) bool { return strings.HasSuffix(file, ".py") }
	if slices.ContainsFunc(repo.under(src), isSource) && !repo.listed(path.Join(src, "__init__.py")) {
		folders = "src" + string(os.PathListSeparator) + folders
	}
	return map[string]string{"PYTHONPATH": folders}
}

// djangoScript finds the manage.py of a project that does not test through pytest.
func djangoScript(repo *repository, project *pythonProject) (string, bool) {
	if containsAny(project.settings, "pytest-django", "pytest_django", "[pytest]", "[tool.pytest", "[tool:pytest]") {
		return "", false
	}
	for _, file := range repo.under(project.dir) {
		if !strings.HasSuffix(file, "manage.py") || path.Base(file) != "manage.py" {
			continue
		}
		outside := func(test string) bool { return !within(test, path.Dir(file)) }
		if !slices.ContainsFunc(project.testFiles, outside) && strings.Contains(repo.text(file), "django") {
			return file, !slices.ContainsFunc(project.testFiles, func(test string) bool { return needsPytest(repo.text(test)) })
		}
	}
	return "", false
}

// usesOnlyUnittest must be strict: unittest passes over pytest's tests without a word.
func usesOnlyUnittest(repo *repository, project *pythonProject) bool {
	uses := false
	for _, file := range project.testFiles {
		source := repo.text(file)
		if needsPytest(source) {
			return false
		}
		uses = uses || containsAny(source, "unittest", "TestCase")
	}
	return uses
}

func needsPytest(source string) bool {
	for line := range strings.Lines(source) {
		plainClass := strings.HasPrefix(line, "class Test") && (!strings.Contains(line, "(") || containsAny(line, "()", "(object)"))
		if plainClass || slices.ContainsFunc([]string{"def test", "async def test", "import pytest", "from pytest"},
			func(start string) bool { return strings.HasPrefix(line, start) }) {
			return true
		}
	}
	return false
}

// unittestChecks starts one discovery for each folder that needs its own,
// because discovery descends only into packages.
func unittestChecks(repo *repository, project *pythonProject, python string) []schema.Check {
	commands := map[string]bool{}
	for _, file := range project.testFiles {
		if !holdsPythonTests(repo, project.dir, file) {
			continue
		}
		start := path.Dir(file)
		for start != project.dir && repo.has(path.Join(start, "__init__.py")) {
			start = path.Dir(start)
		}
		run := python + " -m unittest discover"
		if start != project.dir {
			run += " -s " + fileArgument(relative(project.dir, start))
		}
		if !strings.HasPrefix(path.Base(file), "test") {
			run += ` -p "*_test.py"`
		}
		commands[run] = true
	}
	var checks []schema.Check
	for _, run := range slices.Sorted(maps.Keys(commands)) {
		checks = append(checks, schema.Check{Name: "unittest", Run: run})
	}
	return checks
}
