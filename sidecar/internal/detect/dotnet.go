package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// findDotnet runs each test project once: through the solution that holds
// most of them if it can, else by itself.
func findDotnet(repo *repository) []component {
	projects := repo.find(isDotnetProject)
	if len(projects) == 0 {
		return nil
	}
	pending := map[string]bool{}
	for _, project := range projects {
		if !isAside(path.Dir(project)) && isDotnetTestProject(repo, project) {
			pending[project] = true
		}
	}
	solutions := readSolutions(repo, pending)
	untested := len(pending) == 0
	var found []component
	for _, s := range solutions {
		done := func(project string) bool { return !pending[project] }
		if slices.ContainsFunc(s.tests, done) || len(s.tests) == 0 && (!untested || len(found) > 0) {
			continue
		}
		for _, project := range s.tests {
			delete(pending, project)
		}
		found = append(found, dotnetComponent(repo, s.file, !untested))
	}
	for _, project := range projects {
		switch {
		case isAside(path.Dir(project)):
		case pending[project], untested && len(solutions) == 0:
			found = append(found, dotnetComponent(repo, project, !untested))
		default:
			c := dotnetComponent(repo, project, false)
			c.tests = nil
			found = append(found, c)
		}
	}
	return found
}

type solution struct {
	file  string
	tests []string
}

// readSolutions puts the solutions with the most test projects first.
func readSolutions(repo *repository, testProjects map[string]bool) []solution {
	var solutions []solution
	for _, file := range repo.find(func(name string) bool { return hasExtension(name, ".sln", ".slnx") }) {
		if isAside(path.Dir(file)) {
			continue
		}
		s := solution{file: file}
		for quoted := range strings.SplitSeq(repo.text(file), `"`) {
			if project := path.Join(path.Dir(file), strings.ReplaceAll(quoted, `\`, "/")); testProjects[project] {
				s.tests = append(s.tests, project)
			}
		}
		solutions = append(solutions, s)
	}
	slices.SortStableFunc(solutions, func(a, b solution) int { return len(b.tests) - len(a.tests) })
	return solutions
}

func dotnetComponent(repo *repository, file string, hasTests bool) component {
	dir := path.Dir(file)
	c := component{dir: dir, compiler: "dotnet", hasTests: hasTests, uses: repo.referencesIn(file)}
	for above := range upFrom(dir) {
		for _, name := range []string{"Directory.Build.props", "Directory.Build.targets"} {
			shared := path.Join(above, name)
			c.opaque = c.opaque || repo.listed(shared) && containsAny(repo.text(shared), "<ProjectReference", "<Compile ")
		}
	}
	c.opaque = c.opaque || strings.Contains(repo.text(file), `Include="$(`)

	run := "dotnet test "
	// With this runner, dotnet test takes its target only through an option.
	if settings, found := repo.nearest(dir, "global.json"); found && strings.Contains(repo.text(settings), `"Microsoft.Testing.Platform"`) {
		if isDotnetProject(file) {
			run += "--project "
		} else {
			run += "--solution "
		}
	}
	c.tests = []schema.Check{{Name: "dotnet", Run: run + fileArgument(path.Base(file))}}
	return c
}

func isDotnetProject(file string) bool {
	return strings.HasSuffix(file, "proj") && hasExtension(file, ".csproj", ".fsproj", ".vbproj")
}

func isDotnetTestProject(repo *repository, project string) bool {
	text := strings.ToLower(repo.text(project))
	if strings.Contains(text, "<istestproject>false") {
		return false
	}
	// The name counts because the test packages often come from Directory.Build.props.
	name := strings.TrimSuffix(project, path.Ext(project))
	return strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, ".Test") ||
		containsAny(text, "<istestproject>true", `"microsoft.net.test.sdk"`, `"mstest.sdk`, `"mstest"`, `"xunit.v3"`, `"tunit"`, `"nunit3testadapter"`)
}
