package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

type cargoManifest struct {
	Package struct {
		Workspace string
		Metadata  map[string]any
	}
	Lib struct {
		CrateType []string `toml:"crate-type"`
	}
	Workspace *struct{ Members, Exclude []string }
	broken    bool
}

// findCargo gives one check to each workspace, and to each crate outside of any.
func findCargo(repo *repository) []component {
	dirs := repo.foldersWith("Cargo.toml")
	manifests := map[string]cargoManifest{}
	for _, dir := range dirs {
		var manifest cargoManifest
		manifest.broken = !repo.parse(path.Join(dir, "Cargo.toml"), unmarshalTOML, &manifest)
		manifests[dir] = manifest
	}
	crates := map[string][]string{}
	for _, dir := range dirs {
		top := cargoTop(manifests, dir)
		crates[top] = append(crates[top], dir)
	}
	var found []component
	for _, dir := range dirs {
		if len(crates[dir]) > 0 && !isAside(dir) && manifests[dir].Package.Metadata["cargo-fuzz"] == nil {
			found = append(found, cargoComponent(repo, manifests, dir, crates[dir]))
		}
	}
	return found
}

// cargoTop finds a crate's workspace as Cargo does: the one it names, else the
// first above it that does not exclude it.
func cargoTop(manifests map[string]cargoManifest, dir string) string {
	if named := path.Join(dir, manifests[dir].Package.Workspace); manifests[named].Workspace != nil {
		return named
	}
	for above := range upFrom(dir) {
		workspace := manifests[above].Workspace
		if workspace == nil {
			continue
		}
		holds := func(folder string) bool { return within(dir, path.Join(above, folder)) }
		if !slices.ContainsFunc(workspace.Exclude, holds) || slices.ContainsFunc(workspace.Members, holds) {
			return above
		}
	}
	return dir
}

func cargoComponent(repo *repository, manifests map[string]cargoManifest, dir string, crates []string) component {
	run := "cargo test --no-fail-fast"
	if manifests[dir].Workspace != nil {
		run = "cargo test --workspace --no-fail-fast"
	}
	c := component{dir: dir, compiler: "cargo", uses: slices.Clone(crates), tests: []schema.Check{{Name: "cargo", Run: run}}}
	for _, crate := range crates {
		c.uses = append(c.uses, repo.referencesIn(path.Join(crate, "Cargo.toml"))...)
		c.opaque = c.opaque || manifests[crate].broken
		c.hasTests = c.hasTests || c.opaque || crateHasTests(repo, manifests, crate)
		if slices.Equal(manifests[crate].Lib.CrateType, []string{"cdylib"}) {
			c.compiler = "" // a native extension may not link outside its host
		}
	}
	return c
}

func crateHasTests(repo *repository, manifests map[string]cargoManifest, crate string) bool {
	return slices.ContainsFunc(repo.under(crate), func(file string) bool {
		if !strings.HasSuffix(file, ".rs") {
			return false
		}
		if owner, _ := closest(manifests, file); owner != crate {
			return false
		}
		text := repo.text(file)
		return within(file, path.Join(crate, "tests")) || containsAny(text, "#[test", "test]", "::test(") || hasDocTest(text)
	})
}

func hasDocTest(source string) bool {
	inBlock := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "///") && !strings.HasPrefix(line, "//!") {
			continue
		}
		if language, fence := strings.CutPrefix(strings.TrimSpace(line[3:]), "```"); fence {
			if !inBlock && slices.Contains([]string{"", "rust", "no_run", "should_panic", "compile_fail"}, language) {
				return true
			}
			inBlock = !inBlock
		}
	}
	return false
}
