package detect

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// packageJSON is loose where package managers are.
type packageJSON struct {
	Name           string
	PackageManager string
	Scripts        scripts
	Workspaces     any

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies any
}

type nodePackage struct {
	dir       string
	manifest  packageJSON
	broken    bool
	members   []string     // the globs of its workspaces
	workspace *nodePackage // the one that lists it, if any
	manager   string
}

func findNode(repo *repository) []component {
	packages := nodePackages(repo)
	delegated := map[*nodePackage]bool{} // packages whose tests an outer script runs
	linted := map[*nodePackage]bool{}
	var found []component
	for _, p := range packages {
		c := component{dir: p.dir, names: []string{p.manifest.Name}, opaque: p.broken}
		p.describeDependencies(repo, &c)
		if !delegated[p] {
			for _, inner := range p.proposeTests(repo, packages, &c) {
				delegated[inner] = true
			}
		}
		if p.workspace == nil || len(c.tests) > 0 && !linted[p.workspace] {
			commands := p.lintChecks(repo)
			c.commands = append(c.commands, commands...)
			linted[p] = len(commands) > 0
		}
		if len(c.tests)+len(c.commands) > 0 {
			p.noteMissingInstall(repo)
		}
		found = append(found, c)
	}
	return found
}

// nodePackages lists the project's own packages, outer ones first.
func nodePackages(repo *repository) []*nodePackage {
	var packages []*nodePackage
	workspaces := map[string]*nodePackage{}
	for _, dir := range repo.foldersWith("package.json", "pnpm-workspace.yaml") {
		p := &nodePackage{dir: dir}
		for above := range upFrom(dir) {
			if outer := workspaces[above]; outer != nil && listsMember(above, outer.members, dir) {
				p.workspace = outer
				break
			}
		}
		if isAside(dir) && p.workspace == nil {
			continue
		}
		p.read(repo)
		workspaces[dir] = p
		packages = append(packages, p)
	}
	return packages
}

func (p *nodePackage) read(repo *repository) {
	if file := path.Join(p.dir, "package.json"); repo.has(file) {
		p.broken = !repo.parse(file, json.Unmarshal, &p.manifest)
	}
	globs := p.manifest.Workspaces
	if table, isTable := globs.(map[string]any); isTable {
		globs = table["packages"]
	}
	p.members = stringsIn(globs)
	if file := path.Join(p.dir, "pnpm-workspace.yaml"); repo.has(file) {
		var pnpm struct{ Packages []string }
		repo.parse(file, unmarshalYAML, &pnpm)
		p.members = append(p.members, pnpm.Packages...)
	}
	p.manager = p.findManager(repo)
}

func (p *nodePackage) findManager(repo *repository) string {
	if p.workspace != nil {
		return p.workspace.manager
	}
	if name, _, _ := strings.Cut(p.manifest.PackageManager, "@"); slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name) {
		return name
	}
	for _, sign := range []struct{ file, manager string }{
		{"pnpm-lock.yaml", "pnpm"}, {"pnpm-workspace.yaml", "pnpm"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"yarn.lock", "yarn"},
	} {
		if repo.onDisk(path.Join(p.dir, sign.file)) {
			return sign.manager
		}
	}
	return "npm"
}

func (p *nodePackage) noteMissingInstall(repo *repository) {
	top := p
	for top.workspace != nil {
		top = top.workspace
	}
	if !repo.canRun(p.manager) {
		repo.note("%s: %s is not on PATH", describe(top.dir), p.manager)
	}
	for dir := range upFrom(p.dir) {
		if repo.onDisk(path.Join(dir, "node_modules")) || repo.onDisk(path.Join(dir, ".pnp.cjs")) {
			return
		}
	}
	if len(p.dependencies()) > 0 {
		repo.note("%s: dependencies are not installed; run `%s install` there", describe(top.dir), p.manager)
	}
}

// stringsIn reads a JSON value that is a string or a list of them.
func stringsIn(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, stringsIn(item)...)
		}
		return all
	}
	return nil
}

func isJavaScript(file string) bool {
	return hasExtension(file, ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
}
