package replay

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func (f *file) isMoved() bool { return f.OldPath != "" && f.Path != "" && f.OldPath != f.Path }

// join makes one move of a deletion and an addition.
func (c *change) join(pairs map[*file]*file) {
	absorbed := map[*file]bool{}
	for i, deleted := range c.files {
		if added := pairs[deleted]; added != nil {
			edit := syntax.Edit{OldPath: deleted.OldPath, Old: deleted.Old, Path: added.Path, New: added.New, Opaque: deleted.Opaque || added.Opaque}
			c.files[i], absorbed[added] = newFile(edit, deleted.role), true
		}
	}
	c.files = slices.DeleteFunc(c.files, func(f *file) bool { return absorbed[f] })
}

// pairMovedCode finds the moves that git misses, as it does when a small file is also edited.
func (c *change) pairMovedCode() {
	code := c.withRole(syntax.Code)
	if !slices.ContainsFunc(code, func(f *file) bool { return f.Path == "" }) {
		return
	}
	marks := func(s *source) []string {
		found := []string{path.Base(s.path)}
		inTests := s.withinInlineTests()
		for _, d := range s.declarations {
			if d.isImportable() && !inTests[d.at] {
				found = append(found, d.name, s.joined(d.at+1, d.last))
			}
		}
		return found
	}
	added := map[string]*file{}
	for _, f := range code {
		if f.OldPath == "" {
			for _, mark := range marks(f.new()) {
				added[string(f.language())+mark] = f
			}
		}
	}
	pairs, taken := map[*file]*file{}, map[*file]bool{}
	for _, f := range code {
		if f.Path != "" {
			continue
		}
		votes, all := map[*file]int{}, marks(f.old())
		for _, mark := range all {
			candidate := added[string(f.language())+mark]
			if votes[candidate]++; candidate != nil && !taken[candidate] && 3*votes[candidate] >= len(all) {
				pairs[f], taken[candidate] = candidate, true
				break
			}
		}
	}
	c.join(pairs)
}

// folderMoves maps each folder that code left to the folders it went to.
func (c *change) folderMoves() map[string][]string {
	folders := map[string][]string{}
	for _, f := range c.withRole(syntax.Code) {
		// Git pairs empty files at random.
		if !f.isMoved() || len(f.Old) == 0 {
			continue
		}
		for from, to := path.Dir(f.OldPath), path.Dir(f.Path); from != to; from, to = path.Dir(from), path.Dir(to) {
			if !slices.Contains(folders[from], to) {
				folders[from] = append(folders[from], to)
			}
			if path.Base(from) != path.Base(to) || path.Dir(from) == "." || path.Dir(to) == "." {
				break
			}
		}
	}
	return folders
}

func (c *change) movedCodeInto(folder string) bool {
	return slices.ContainsFunc(c.withRole(syntax.Code), func(f *file) bool {
		return f.isMoved() && strings.HasPrefix(f.Path, folder+"/") && !strings.HasPrefix(f.OldPath, folder+"/")
	})
}

// placeTests lets a test or fixture follow its folder, when that moved with the
// code. It keeps its own name, as the new one may hide it from the runner.
func (c *change) placeTests() {
	folders := c.folderMoves()
	pairs, taken := map[*file]*file{}, map[*file]bool{}
	for _, f := range c.files {
		for _, place := range placesFor(f, folders) {
			if added := c.byNew[place]; f.Path == "" && added != nil && added.OldPath == "" && !taken[added] && pairs[f] == nil {
				pairs[f], taken[added] = added, true
			}
		}
	}
	c.join(pairs)
	for _, f := range c.files {
		for _, place := range placesFor(f, folders) {
			if f.Path != "" && path.Dir(place) == path.Dir(f.Path) && (place == f.Path || c.after(place) == nil) {
				f.target = place
			}
		}
	}
}

func placesFor(f *file, folders map[string][]string) []string {
	if !f.servesTests() || f.OldPath == "" || f.OldPath == f.Path {
		return nil
	}
	var places []string
	for folder := path.Dir(f.OldPath); ; folder = path.Dir(folder) {
		for _, to := range folders[folder] {
			if !isIgnoredFolder(to) || isIgnoredFolder(folder) {
				places = append(places, path.Join(to, strings.TrimPrefix(f.OldPath, folder+"/")))
			}
		}
		if folder == path.Dir(folder) {
			return places
		}
	}
}

func isIgnoredFolder(folder string) bool {
	return folder != "." && slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return startsWithAny(name, "_", ".") && name != "__tests__" || oneOf(name, "testdata", "vendor", "node_modules", "build", "dist")
	})
}
