package detect

import (
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	schema "loopllm/shared-schema"
)

// findGo gives each module its own check, because ./... stops at a module's edge.
func findGo(repo *repository) []component {
	dirs := repo.foldersWith("go.mod")
	if len(dirs) == 0 {
		return nil
	}
	modules := setOf(dirs)
	workspaces := readGoWorkspaces(repo)
	var found []component
	for _, dir := range dirs {
		workDir, belowWork := closest(workspaces, dir)
		work := workspaces[workDir]
		member := slices.Contains(work.members, dir)
		if isAside(dir) && !member {
			continue
		}
		c := readGoModule(repo, dir, modules)
		switch {
		case member:
			c.mayUse = work.members
			c.uses = append(c.uses, work.replacements...)
			for _, other := range work.members {
				// A workspace picks its dependencies' versions from all members together.
				c.watches = append(c.watches, path.Join(other, "go.mod"))
			}
		case belowWork && work.members != nil && len(c.tests) > 0:
			// The go command refuses a module that the go.work above it leaves out.
			c.tests[0].Env = map[string]string{"GOWORK": "off"}
		}
		found = append(found, c)
	}
	return found
}

func readGoModule(repo *repository, dir string, modules map[string]bool) component {
	c := component{dir: dir, compiler: "go", tests: []schema.Check{{Name: "go", Run: "go test ./..."}}}
	manifest := path.Join(dir, "go.mod")
	var module *modfile.File
	// The lax parser accepts the directives of later Go releases, but drops replacements.
	parse := func(content []byte, _ any) (err error) {
		if module, err = modfile.Parse("go.mod", content, nil); err != nil {
			c.opaque = true
			module, err = modfile.ParseLax("go.mod", content, nil)
		}
		return err
	}
	if !repo.parse(manifest, parse, nil) {
		c.opaque, c.hasTests = true, true
		return c
	}
	if module.Module != nil {
		c.names = []string{module.Module.Mod.Path}
	}
	for _, required := range module.Require {
		c.requires = append(c.requires, required.Mod.Path)
	}
	c.uses = localReplacements(dir, module.Replace)

	builds := func(suffix string) bool {
		return slices.ContainsFunc(repo.under(dir), func(file string) bool {
			return strings.HasSuffix(file, suffix) && goBuilds(repo, dir, modules, file)
		})
	}
	c.hasTests = builds("_test.go")
	if !c.hasTests && !builds(".go") {
		c.compiler = "" // go test fails where there is no package
	}
	return c
}

// goBuilds reports whether ./... takes in a file, with no build tags set.
func goBuilds(repo *repository, module string, modules map[string]bool, file string) bool {
	rel := "/" + relative(module, file)
	if owner, _ := closest(modules, file); owner != module || containsAny(rel, "/testdata/", "/vendor/", "/_", "/.") {
		return false
	}
	for line := range strings.Lines(repo.text(file)) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		if condition, err := constraint.Parse(strings.TrimSpace(line)); err == nil {
			return condition.Eval(func(tag string) bool {
				return tag == runtime.GOOS || tag == runtime.GOARCH || tag == "cgo" || tag == "gc" ||
					tag == "unix" && !onWindows || strings.HasPrefix(tag, "go1.")
			})
		}
	}
	return repo.onDisk(file)
}

type goWorkspace struct{ members, replacements []string }

func readGoWorkspaces(repo *repository) map[string]goWorkspace {
	workspaces := map[string]goWorkspace{}
	for _, dir := range repo.foldersWith("go.work") {
		var file *modfile.WorkFile
		parse := func(content []byte, _ any) (err error) {
			file, err = modfile.ParseWork("go.work", content, nil)
			return err
		}
		var work goWorkspace
		if repo.parse(path.Join(dir, "go.work"), parse, nil) {
			for _, use := range file.Use {
				work.members = appendTarget(work.members, dir, use.Path)
			}
			work.replacements = localReplacements(dir, file.Replace)
		}
		workspaces[dir] = work
	}
	return workspaces
}

func localReplacements(dir string, replacements []*modfile.Replace) []string {
	var targets []string
	for _, replacement := range replacements {
		if replacement.New.Version == "" {
			targets = appendTarget(targets, dir, replacement.New.Path)
		}
	}
	return targets
}
