package verify

import (
	"path"
	"slices"
	"strings"
)

// cacheFolder returns the folder above a file, with its slash, that only tools
// write to. It is "" if there is none.
func (t *workingTree) cacheFolder(file string) string {
	end := 0
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		end += len(name) + 1
		switch name {
		case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".venv", "htmlcov",
			"node_modules", ".nyc_output", ".turbo", ".gradle":
			return file[:end]
		case "target":
			// Cargo marks its own. Any other may be a package called target.
			if t.stamp(file[:end]+"CACHEDIR.TAG") != "" {
				return file[:end]
			}
		}
	}
	return ""
}

// inBuildFolder reports a file in a folder that tools write to, and people may.
func inBuildFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool {
		return slices.Contains([]string{"build", "coverage", "dist", "obj", "out", "target", "tmp"}, name)
	})
}

// couldBeSource reports the kinds of file that people write and checks read.
func couldBeSource(file string) bool {
	const extensions = " .go .mod .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .java .kt .kts .scala .groovy .gradle" +
		" .cs .fs .csproj .c .h .cc .cpp .hpp .rb .php .swift .ex .exs .sh .sql .proto .toml .yml .yaml .ini .cfg .snap .golden "
	return strings.Contains(extensions, " "+strings.ToLower(path.Ext(file))+" ")
}
