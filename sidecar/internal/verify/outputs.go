package verify

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"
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

// buildFolder returns the folder above a file that tools write to, and people may. It is "" if there is none.
func buildFolder(file string) string {
	names := strings.Split(path.Dir(file), "/")
	depth := slices.IndexFunc(names, func(name string) bool {
		return slices.Contains([]string{"build", "coverage", "dist", "obj", "out", "target", "tmp"}, name)
	})
	return strings.Join(names[:depth+1], "/")
}

// inNewBuildFolder reports a file in a build folder that a tree lacks. known remembers the answers.
func (t *workingTree) inNewBuildFolder(ctx context.Context, file, tree string, known map[string]bool) bool {
	folder := buildFolder(file)
	if _, asked := known[folder]; !asked && folder != "" {
		present, err := t.objects.Has(ctx, tree, folder)
		known[folder] = err == nil && !present // in doubt, the file counts
	}
	return known[folder]
}

// couldBeSource reports the kinds of file that people write and checks read.
func couldBeSource(file string) bool {
	const extensions = " .go .mod .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .java .kt .kts .scala .groovy .gradle" +
		" .cs .fs .csproj .c .h .cc .cpp .hpp .rb .php .swift .ex .exs .sh .sql .proto .toml .yml .yaml .ini .cfg .snap .golden" +
		" .md .mdx .rst .css .scss .less .graphql .tf .lua .dart .zig .hs .ml .clj .erl .pl .r .m .bash .ps1 .cmake "
	return slices.Contains([]string{"package.json", "tsconfig.json", "Makefile", "Dockerfile"}, path.Base(file)) ||
		strings.Contains(extensions, " "+strings.ToLower(path.Ext(file))+" ")
}

// couldBeData reports the kinds of file that both people and tools write, unless the path gives a tool away.
func couldBeData(file string) bool {
	const (
		extensions = " .json .jsonl .txt .csv .tsv .xml .html .env .conf .properties "
		toolsWords = " artifact artifacts cache cobertura cov cover coverage jacoco junit log logs out output report reports result results "
	)
	file = strings.ToLower(file)
	words := strings.FieldsFunc(file, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Contains(extensions, " "+path.Ext(file)+" ") &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.Contains(toolsWords, " "+word+" ") })
}
