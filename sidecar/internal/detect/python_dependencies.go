package detect

import (
	"cmp"
	"path"
	"strings"
)

func (p *pythonProject) describeDependencies(repo *repository, projects map[string]*pythonProject, c *component) {
	c.names = p.importNames(repo)
	siblings := map[string]bool{}
	for _, project := range projects {
		siblings[project.name()] = true
	}
	// Any word may be a requirement, in whichever of the many formats.
	for word := range strings.FieldsFuncSeq(p.settings, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_.", r) }) {
		if name := normalPythonName(word); siblings[name] {
			c.requires = append(c.requires, name)
		}
	}
	for _, file := range pythonManifests(repo, p.dir) {
		c.uses = append(c.uses, repo.referencesIn(file)...)
		for word := range upwardPaths(repo.text(file), true) {
			c.uses = appendTarget(c.uses, p.dir, word) // pip resolves -e from where it runs
		}
	}
	for above := range upFrom(path.Dir(p.dir)) {
		if outer := projects[above]; outer != nil {
			c.uses = append(c.uses, outer.pathSources()...)
		}
	}
}

// pathSources lists the folders of tool.uv.sources, which a workspace's members inherit.
func (p *pythonProject) pathSources() []string {
	var targets []string
	for _, source := range p.manifest.Tool.UV.Sources {
		table, _ := source.(map[string]any)
		if folder, isPath := table["path"].(string); isPath {
			targets = appendTarget(targets, p.dir, folder)
		}
	}
	return targets
}

func (p *pythonProject) name() string {
	return normalPythonName(cmp.Or(p.manifest.Project.Name, p.manifest.Tool.Poetry.Name, path.Base(p.dir)))
}

// importNames lists the project's name and its top-level packages and modules.
func (p *pythonProject) importNames(repo *repository) []string {
	names := []string{p.name()}
	for _, file := range repo.under(p.dir) {
		if module, isSource := strings.CutSuffix(file, ".py"); isSource {
			top, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(module, p.dir+"/"), "src/"), "/")
			if top != names[len(names)-1] {
				names = append(names, top)
			}
		}
	}
	for i, name := range names {
		names[i] = normalPythonName(name)
	}
	return names
}

func normalPythonName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '.' {
			return '-'
		}
		return r
	}, strings.ToLower(name))
}
