package scratch

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const installedCopy = "is an installed copy of the working tree's code"

func (f *furnisher) mirrorNodeModules(from, to string) error {
	if !isFolder(from) {
		return nil
	}
	f.doubtCopiedPackages(from)
	treat := func(name string, entry fs.DirEntry) treatment {
		if path.Dir(name) == ".pnpm" && strings.Contains(name, "file+") && !strings.Contains(name, ".tgz") {
			f.doubt(filepath.Join(from, name), installedCopy)
		}
		return treatNodeModule(name, entry)
	}
	return mirror{f, resolve(from), to, treat}.folder(".")
}

func treatNodeModule(name string, entry fs.DirEntry) treatment {
	base := entry.Name()
	switch {
	case path.Base(path.Dir(name)) == ".bin":
		return repointed
	case base == ".modules.yaml" || strings.HasPrefix(base, ".pnpm-workspace-state"):
		// With these, pnpm would take the links for its own and install through them.
		return omitted
	case !entry.IsDir():
		return repointed
	case base == ".bin" || base[0] == '@' && path.Dir(name) != ".pnpm" || name == ".pnpm" || name == ".pnpm/node_modules":
		return descended
	case base[0] == '.' && !slices.Contains([]string{".prisma", ".store", ".bun", ".deno"}, base):
		// Tools keep their caches in the other hidden folders.
		return omitted
	}
	return linked
}

// doubtCopiedPackages finds `file:` dependencies that were copied and not linked, as Yarn does.
func (f *furnisher) doubtCopiedPackages(modules string) {
	var manifest struct{ Dependencies, DevDependencies map[string]string }
	content, _ := os.ReadFile(filepath.Join(filepath.Dir(modules), "package.json"))
	_ = json.Unmarshal(content, &manifest) // Without a manifest there are none.
	for _, versions := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
		for _, name := range slices.Sorted(maps.Keys(versions)) {
			folder, isLocal := strings.CutPrefix(versions[name], "file:")
			if !isLocal || !isFolder(filepath.Join(filepath.Dir(modules), folder)) {
				continue
			}
			if info, err := os.Lstat(filepath.Join(modules, name)); err == nil && info.IsDir() {
				f.doubt(filepath.Join(modules, name), installedCopy)
			}
		}
	}
}
