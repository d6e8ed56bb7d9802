package detect

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These keep detection quick in a large monorepo, and on embedded data.
const (
	maxScannedFiles = 3000
	maxImportLength = 300
)

// undeclaredUses finds, for each component, the dependencies that no manifest
// states: an import that works through hoisting or a workspace, a relative path, a link.
func undeclaredUses(repo *repository, index nameIndex) [][]string {
	uses := make([][]string, len(repo.components))
	total := 0
	for _, c := range repo.components {
		if c.dir != "." {
			total += len(repo.under(c.dir))
		}
	}
	for i, c := range repo.components {
		switch {
		case c.dir == ".":
		case total > maxScannedFiles:
			uses[i] = c.mayUse
			repo.note("the checks' paths come from manifests alone, because there are too many files to read; add any dependency that no manifest declares")
		default:
			for _, file := range repo.under(c.dir) {
				uses[i] = append(uses[i], usesOfFile(repo, index, c, file)...)
			}
		}
	}
	return uses
}

func usesOfFile(repo *repository, index nameIndex, c component, file string) []string {
	if link, err := os.Readlink(repo.absolute(file)); err == nil {
		return appendTarget(nil, path.Dir(file), filepath.ToSlash(link))
	}
	if !hasExtension(file, ".go", ".py", ".rs", ".java", ".kt", ".cs", ".sh", ".vue", ".svelte") && !isJavaScript(file) {
		return nil
	}
	var uses []string
	text := repo.text(file)
	for word := range upwardPaths(text, false) {
		for _, target := range appendTarget(nil, path.Dir(file), word) {
			if mayExist(repo, target) {
				uses = append(uses, target)
			}
		}
		// A test opens files relative to the folder that it runs in.
		if target := path.Join(c.dir, word); !within(c.dir, target) && (repo.listed(target) || len(repo.under(target)) > 0) {
			uses = append(uses, target)
		}
	}
	for _, imported := range importedNames(file, text) {
		if len(imported) > maxImportLength {
			continue
		}
		for name := range upFrom(imported) {
			if dirs := index[qualifiedName{c.ecosystem, name}]; len(dirs) > 0 {
				if !slices.Contains(dirs, c.dir) {
					uses = append(uses, dirs...)
				}
				break
			}
		}
	}
	return uses
}

// mayExist tells a reference from a made-up path in a test. An import may lack
// its extension, and what a build writes is not among the files.
func mayExist(repo *repository, target string) bool {
	stem := target
	if isJavaScript(target) {
		stem = strings.TrimSuffix(target, path.Ext(target))
	}
	at, _ := slices.BinarySearch(repo.files, stem)
	return target == "." || at < len(repo.files) && strings.HasPrefix(repo.files[at], stem) ||
		repo.insideComponent(target) || containsAny(target, "$", "%", "*", "{") || inFolder(target+"/", "dist", "build", "lib", "out", "target", "pkg", "bin")
}

func (r *repository) insideComponent(file string) bool {
	return slices.ContainsFunc(r.components, func(c component) bool { return c.dir != "." && within(file, c.dir) })
}

// importedNames errs on the side of too many: outside Python, it takes every quoted string.
func importedNames(file, text string) []string {
	if path.Ext(file) != ".py" {
		return quotedStrings(text)
	}
	var names []string
	for line := range strings.Lines(text) {
		names = append(names, pythonImports(line)...)
	}
	return names
}

func quotedStrings(text string) []string {
	var all []string
	for line := range strings.Lines(strings.ReplaceAll(text, "'", `"`)) {
		quoted := false
		for part := range strings.SplitSeq(line, `"`) {
			if quoted {
				all = append(all, part)
			}
			quoted = !quoted
		}
	}
	return all
}

func pythonImports(line string) []string {
	line = strings.TrimSpace(line)
	modules, found := strings.CutPrefix(line, "import ")
	if !found {
		if modules, found = strings.CutPrefix(line, "from "); !found {
			return nil
		}
		modules, _, _ = strings.Cut(modules, ",")
	}
	var names []string
	for module := range strings.SplitSeq(modules, ",") {
		module, _, _ = strings.Cut(strings.TrimSpace(module), " ")
		module, _, _ = strings.Cut(module, ".")
		names = append(names, normalPythonName(module))
	}
	return names
}
