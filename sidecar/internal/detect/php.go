package detect

import (
	"path"
	"strings"

	schema "loopllm/shared-schema"
)

// findPHP gives a check to each folder that configures PHPUnit.
func findPHP(repo *repository) []component {
	var found []component
	for _, dir := range repo.foldersWith("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") {
		if isAside(dir) || !repo.hasEnding(dir, "Test.php") {
			continue
		}
		run := "phpunit"
		switch composer, _ := repo.nearest(dir, "composer.json"); {
		case composer != "" && strings.Contains(repo.text(composer), `"pestphp/pest"`):
			repo.note("%s: Pest's tests get no check; add one", describe(dir))
			continue
		case composer != "" && strings.Contains(repo.text(composer), `"phpunit/phpunit"`):
			run = programAt(dir, path.Join(path.Dir(composer), "vendor/bin/phpunit"))
		}
		found = append(found, component{dir: dir, hasTests: true, opaque: true, tests: []schema.Check{{Name: "phpunit", Run: run}}})
	}
	return found
}
