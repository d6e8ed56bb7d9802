package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// fillPaths gives each check the folders of its component and of all that this depends on.
//
// Only components' folders are ever listed. Lock files, workspace manifests and
// other shared files thus match no check, and a change to them runs every check.
func fillPaths(repo *repository, checks []schema.Check) {
	inSubfolder := func(check schema.Check) bool { return check.Dir != "." }
	elsewhere := func(c component) bool { return c.dir != repo.components[0].dir }
	if !slices.ContainsFunc(checks, inSubfolder) || !slices.ContainsFunc(repo.components, elsewhere) {
		return
	}
	graph := newGraph(repo)
	claimed := map[string]bool{}
	for _, check := range checks {
		maps.Copy(claimed, graph.reach(check.Dir, nil))
	}
	for i, check := range checks {
		folders := graph.reach(check.Dir, claimed)
		for _, dir := range slices.Sorted(maps.Keys(folders)) {
			if _, nested := closest(folders, path.Dir(dir)); !nested {
				checks[i].Paths = append(checks[i].Paths, escapeGlob(dir)+"/**")
			}
		}
		checks[i].Paths = append(checks[i].Paths, watchedFiles(repo, folders, claimed)...)
	}
}

// watchedFiles lists the single files that affect the folders and would otherwise run only other checks.
func watchedFiles(repo *repository, folders, claimed map[string]bool) []string {
	files := map[string]bool{}
	for _, c := range repo.components {
		if !folders[c.dir] {
			continue
		}
		for _, file := range c.watches {
			_, own := closest(folders, file)
			if _, taken := closest(claimed, file); taken && !own {
				files[escapeGlob(file)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// A graph maps each component's folder to those of the components it depends
// on. "." stands for anything at all.
type graph map[string]map[string]bool

func newGraph(repo *repository) graph {
	g := graph{".": {}}
	for _, c := range repo.components {
		g[c.dir] = map[string]bool{}
	}
	index := indexNames(repo.components)
	undeclared := undeclaredUses(repo, index)
	for i, c := range repo.components {
		uses := slices.Concat(c.uses, undeclared[i])
		for _, name := range c.requires {
			uses = append(uses, index[qualifiedName{c.ecosystem, name}]...)
		}
		if c.opaque {
			uses = append(uses, ".")
		}
		for _, used := range uses {
			if owner, _ := closest(g, used); owner != "." || !isInert(used) {
				g[c.dir][owner] = true
			}
		}
		// A folder is listed whole, so it needs what the components inside it need.
		outer, _ := closest(g, path.Dir(c.dir))
		g[outer][c.dir] = true
	}
	return g
}

// reach lists the folders that can affect a check in dir, or nothing if any file can.
// A folder inside a claimed one brings that one in: the files that the two share,
// such as a lock file, no longer run every check.
func (g graph) reach(dir string, claimed map[string]bool) map[string]bool {
	start, _ := closest(g, dir)
	reached := map[string]bool{}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next == "." {
			return nil
		}
		if reached[next] {
			continue
		}
		reached[next] = true
		queue = slices.AppendSeq(queue, maps.Keys(g[next]))
		if outer, found := closest(claimed, path.Dir(next)); found {
			queue = append(queue, outer)
		}
	}
	return reached
}

// isInert reports whether a file cannot lead on to further code.
func isInert(file string) bool {
	return hasExtension(file, ".md", ".rst", ".json", ".png", ".svg", ".snk") || strings.HasPrefix(path.Base(file), "LICENSE")
}

func escapeGlob(dir string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(dir)
}

type qualifiedName struct{ ecosystem, name string }

// A nameIndex finds the folders of the components that go by a name.
type nameIndex map[qualifiedName][]string

func indexNames(components []component) nameIndex {
	index := nameIndex{}
	for _, c := range components {
		for _, name := range c.names {
			if key := (qualifiedName{c.ecosystem, name}); name != "" {
				index[key] = append(index[key], c.dir)
			}
		}
	}
	return index
}
