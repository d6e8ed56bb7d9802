package coverage

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	schema "loopllm/shared-schema"
)

// Of returns the blocks of a file, given from the repository's root. Names are
// never matched by their ending alone, which would credit a file with its namesake's tests.
func (p Profile) Of(root string, written schema.CoverageProfile, file string) []Block {
	top := slashed(root)
	if blocks := p.Files[top+"/"+file]; blocks != nil {
		return blocks
	}
	if p.ImportPaths {
		return p.Files[importPath(root, file)]
	}
	// Names are relative to a source folder, the check's folder, the package that holds the profile, or the root.
	folders := []string{written.Dir, path.Dir(path.Dir(written.Path)), path.Dir(written.Path), "."}
	if len(p.Sources) > 0 {
		folders = nil
	}
	for _, source := range p.Sources {
		if !path.IsAbs(source) && !filepath.IsAbs(source) {
			source = path.Join(top, written.Dir, source)
		}
		folders = append(folders, source)
	}
	for name, blocks := range p.Files {
		if path.Base(name) == path.Base(file) && firstThatExists(top, folders, name) == top+"/"+file {
			return blocks
		}
	}
	return nil
}

func firstThatExists(top string, folders []string, name string) string {
	for _, folder := range folders {
		full := filepath.Join(from(top, folder), name)
		if filepath.IsAbs(name) {
			full = name
		}
		if resolved, err := filepath.EvalSymlinks(full); err == nil {
			return filepath.ToSlash(resolved)
		}
	}
	return ""
}

// importPath is a Go file's name under the nearest module.
func importPath(root, file string) string {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if text, err := os.ReadFile(filepath.Join(root, folder, "go.mod")); err == nil {
			return path.Join(modfile.ModulePath(text), strings.TrimPrefix(file, folder+"/"))
		} else if folder == "." {
			return ""
		}
	}
}

// Ran says of each line up to last that the blocks speak of whether any of them ran it.
func Ran(blocks []Block, last int) map[int]bool {
	ran := map[int]bool{}
	for _, block := range blocks {
		for line := max(block.First, 1); line <= min(block.Last, last); line++ {
			ran[line] = ran[line] || block.Ran
		}
	}
	return ran
}
