package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// findGradle gives one check to each build: a folder with settings, or a build script below none.
func findGradle(repo *repository) []component {
	settings := setOf(repo.foldersWith("settings.gradle", "settings.gradle.kts"))
	var found []component
	for _, dir := range repo.foldersWith("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts") {
		_, nested := closest(settings, path.Dir(dir))
		nested = nested && dir != "."
		if nested && !settings[dir] || isAside(dir) || containsAny("/"+dir+"/", "/buildSrc/", "/src/test/", "/resources/") {
			continue
		}
		if builtByMaven(repo, dir) {
			continue
		}
		c := gradleComponent(repo, dir)
		if nested || path.Base(dir) == "android" {
			c.compiler = "" // build logic, or an app's shell, which is not built alone
		}
		found = append(found, c)
	}
	return found
}

func builtByMaven(repo *repository, dir string) bool {
	return slices.ContainsFunc(repo.components, func(c component) bool { return c.ecosystem == "maven" && c.dir == dir })
}

func gradleComponent(repo *repository, dir string) component {
	c := component{dir: dir, compiler: "gradle", hasTests: hasJVMTests(repo, dir)}
	task := "test"
	for _, file := range repo.under(dir) {
		if strings.HasSuffix(file, ".gradle") || strings.HasSuffix(file, ".gradle.kts") {
			c.uses = append(c.uses, repo.referencesIn(file)...)
			c.opaque = c.opaque || containsAny(repo.text(file), "includeFlat", "parentFile")
		}
		if strings.Contains(file, "src/commonTest/") || strings.Contains(file, "src/jvmTest/") {
			task = "check" // Kotlin Multiplatform has no task named test
		}
	}
	c.tests = []schema.Check{{Name: "gradle", Run: repo.wrapperOr("gradle", dir, "gradlew", "gradlew.bat") + " " + task + " --continue"}}
	return c
}
