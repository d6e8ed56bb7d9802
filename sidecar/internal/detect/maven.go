package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

type pom struct {
	Modules        []string `xml:"modules>module"`
	Subprojects    []string `xml:"subprojects>subproject"`
	ProfileModules []string `xml:"profiles>profile>modules>module"`
}

// findMaven gives one check to each build that is not a module of another.
func findMaven(repo *repository) []component {
	dirs := repo.foldersWith("pom.xml")
	modules, isModule, broken := map[string][]string{}, map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		var manifest pom
		broken[dir] = !repo.parse(path.Join(dir, "pom.xml"), unmarshalXML, &manifest)
		for _, module := range slices.Concat(manifest.Modules, manifest.Subprojects, manifest.ProfileModules) {
			module = path.Join(dir, strings.TrimSpace(module))
			if path.Ext(module) == ".xml" {
				module = path.Dir(module)
			}
			if module != dir && !isAside(dir) {
				modules[dir] = append(modules[dir], module)
				isModule[module] = true
			}
		}
	}
	var found []component
	for _, dir := range dirs {
		if isModule[dir] || isAside(dir) || containsAny("/"+dir+"/", "/src/it/", "/src/test/", "/src/main/") {
			continue
		}
		run := repo.wrapperOr("mvn", dir, "mvnw", "mvnw.cmd") + " --batch-mode --fail-at-end test"
		c := component{dir: dir, compiler: "mvn", tests: []schema.Check{{Name: "maven", Run: run}}}
		for _, module := range reachable(modules, dir) {
			c.uses = append(append(c.uses, module), repo.referencesIn(path.Join(module, "pom.xml"))...)
			c.opaque = c.opaque || broken[module]
			c.hasTests = c.hasTests || c.opaque || hasJVMTests(repo, module)
		}
		found = append(found, c)
	}
	return found
}

// reachable lists start and all that the edges lead to from it.
func reachable(edges map[string][]string, start string) []string {
	all, seen := []string{start}, map[string]bool{start: true}
	for i := 0; i < len(all); i++ {
		for _, next := range edges[all[i]] {
			if !seen[next] && !within(next, "..") {
				seen[next] = true
				all = append(all, next)
			}
		}
	}
	return all
}

func hasJVMTests(repo *repository, dir string) bool {
	return slices.ContainsFunc(repo.under(dir), func(file string) bool {
		return hasExtension(file, ".java", ".kt", ".groovy", ".scala") &&
			!strings.Contains(file, "src/main/") && containsAny("/"+relative(dir, file), "/test/", "/tests/", "Test", "Spec")
	})
}
