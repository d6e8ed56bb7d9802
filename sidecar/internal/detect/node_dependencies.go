package detect

import (
	"maps"
	"path"
	"strings"
)

func (p *nodePackage) dependencies() map[string]any {
	all := map[string]any{}
	m := p.manifest
	for _, section := range []any{m.PeerDependencies, m.OptionalDependencies, m.Dependencies, m.DevDependencies} {
		table, _ := section.(map[string]any)
		maps.Copy(all, table)
	}
	return all
}

func (p *nodePackage) describeDependencies(repo *repository, c *component) {
	if p.dir == "." {
		return
	}
	// A member can also import what its workspace's root depends on.
	for holder := p; holder != nil; holder = holder.workspace {
		for name, value := range holder.dependencies() {
			c.requires = append(c.requires, name)
			version, _ := value.(string)
			switch protocol, rest, _ := strings.Cut(version, ":"); protocol {
			case "file", "link", "portal":
				c.uses = appendTarget(c.uses, holder.dir, rest)
			case "workspace", "npm":
				if at := strings.LastIndex(rest, "@"); at > 0 {
					rest = rest[:at]
				}
				c.requires = append(c.requires, rest)
			}
		}
	}
	c.uses = append(c.uses, repo.referencesIn(path.Join(p.dir, "package.json"))...)
	seen := map[string]bool{}
	for _, file := range repo.under(p.dir) {
		if !strings.HasSuffix(file, ".json") || path.Dir(file) != p.dir {
			continue
		}
		if name := path.Base(file); strings.HasPrefix(name, "tsconfig") || name == "jsconfig.json" {
			c.uses = append(c.uses, repo.referencesIn(file)...)
			followTSConfig(repo, file, c, seen)
		}
	}
}

type tsconfig struct {
	Extends         any
	CompilerOptions struct {
		BaseURL string
		Paths   map[string][]string
		NoEmit  bool
	}
}

// followTSConfig adds the path aliases of a configuration and of those it extends.
func followTSConfig(repo *repository, file string, c *component, seen map[string]bool) {
	if seen[file] || !repo.has(file) {
		return
	}
	seen[file] = true
	var config tsconfig
	if !repo.parse(file, unmarshalJSONC, &config) {
		c.opaque = true
		return
	}
	dir := path.Dir(file)
	for _, targets := range config.CompilerOptions.Paths {
		for _, target := range targets {
			// What precedes a wildcard holds all that it can match.
			fixed, _, _ := strings.Cut(target, "*")
			c.uses = appendTarget(c.uses, path.Join(dir, config.CompilerOptions.BaseURL), fixed)
		}
	}
	for _, base := range stringsIn(config.Extends) {
		if strings.HasPrefix(base, ".") {
			followTSConfig(repo, strings.TrimSuffix(path.Join(dir, base), ".json")+".json", c, seen)
			continue
		}
		for name := range upFrom(base) {
			c.requires = append(c.requires, name)
		}
	}
}
