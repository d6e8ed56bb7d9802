package runner

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"loopllm/sidecar/internal/testreport"
)

// locator turns the paths that runners print into paths from the repository's root.
type locator struct {
	// roots are the root as given and with its links resolved, as runners print it.
	roots []string
	dir   string
	// byName lists the repository's files by base name. A plain green run does not pay for it.
	byName func() map[string][]string
}

func newLocator(root, dir string) locator {
	resolved := resolve(root)
	byName := sync.OnceValue(func() map[string][]string { return indexFiles(resolved) })
	return locator{roots: []string{root, resolved}, dir: dir, byName: byName}
}

// resolve follows links, and leaves a path that does not exist as it is.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (l locator) resolvedRoot() string { return l.roots[1] }

func (l locator) relocate(report *testreport.Report) {
	for _, tests := range [][]testreport.Test{report.Tests, report.Errors} {
		for i := range tests {
			test := &tests[i]
			test.Suite = l.fromRoot(test.Suite)
			if filepath.IsAbs(test.File) {
				test.File = l.fromRoot(test.File)
			} else if found := l.find(*test); found != "" {
				test.File = found
			}
		}
	}
}

// fromRoot leaves alone what is not an absolute path in the repository.
func (l locator) fromRoot(file string) string {
	if !filepath.IsAbs(file) {
		return file
	}
	for _, root := range l.roots {
		if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return file
}

// find looks for a file that is relative to some folder, or that only the suite names.
func (l locator) find(test testreport.Test) string {
	file, failed := filepath.ToSlash(test.File), test.Outcome == testreport.Failed
	if failed && path.Ext(file) == ".go" && !strings.Contains(file, "/") {
		for _, candidate := range l.byName()[file] {
			if l.importPath(path.Dir(candidate)) == test.Suite {
				return candidate
			}
		}
	}
	// Cargo's paths start at the workspace, which may be above the working folder.
	for _, folder := range foldersUpTo(l.dir, l.roots[0]) {
		if candidate := filepath.Join(folder, file); file != "" && isFile(candidate) {
			return l.fromRoot(candidate)
		}
	}
	if !failed {
		return ""
	}
	class, _, _ := strings.Cut(strings.ReplaceAll(test.Suite, ".", "/"), "$")
	endings := []string{path.Join(path.Dir(class), file), path.Clean(file)}
	if file == "" {
		endings = []string{class + ".java", class + ".kt", class + ".py"}
	}
	return l.onlyFileEndingIn(endings)
}

func (l locator) onlyFileEndingIn(endings []string) string {
	for _, ending := range endings {
		matches := slices.DeleteFunc(slices.Clone(l.byName()[path.Base(ending)]), func(file string) bool {
			return !strings.HasSuffix("/"+file, "/"+ending)
		})
		if len(matches) == 1 {
			return matches[0]
		}
	}
	return ""
}

// importPath is a folder's Go package, going by the nearest go.mod.
func (l locator) importPath(folder string) string {
	start := filepath.Join(l.roots[0], folder)
	for _, module := range foldersUpTo(start, l.roots[0]) {
		if content, err := os.ReadFile(filepath.Join(module, "go.mod")); err == nil {
			return modfile.ModulePath(content) + filepath.ToSlash(strings.TrimPrefix(start, module))
		}
	}
	return ""
}

func foldersUpTo(folder, root string) []string {
	folders := []string{folder}
	for len(folder) > len(root) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

func indexFiles(root string) map[string][]string {
	byName := map[string][]string{}
	// An unreadable folder only leaves a path as the runner spelled it.
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
		case !entry.IsDir():
			byName[entry.Name()] = append(byName[entry.Name()], file)
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return byName
}
