package detect

import (
	"path"

	schema "loopllm/shared-schema"
)

// findRuby gives a check to each project with RSpec examples.
func findRuby(repo *repository) []component {
	var found []component
	for _, dir := range repo.foldersWith("Gemfile", ".rspec") {
		if isAside(dir) || !repo.hasEnding(path.Join(dir, "spec"), "_spec.rb") {
			continue
		}
		run := "rspec"
		if _, bundled := repo.nearest(dir, "Gemfile"); bundled {
			run = "bundle exec rspec"
		}
		found = append(found, component{dir: dir, hasTests: true, opaque: true, tests: []schema.Check{{Name: "rspec", Run: run}}})
	}
	return found
}
