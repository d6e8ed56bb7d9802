package replay

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// moves says where the code went. It is built from the edits to the code alone,
// so a test that merely imports something else finds nothing here.
type moves struct {
	// modules maps a file without its extension, or a folder, to its new place.
	modules map[string]string
	// symbols maps a module and a name, as it is now spelt, to the file that declares it now.
	symbols map[moved]*source
	// byTail finds a module that lost something by the end of its path.
	byTail map[string]string
	// heirs maps a file to one that took over some of its declarations.
	heirs map[string]string
}

type moved struct{ module, name string }

// moduleOf is how imports know a file: Go's by its folder, others without the extension.
func moduleOf(name string) string {
	if syntax.LanguageOf(name) == syntax.Go {
		return path.Dir(name)
	}
	if syntax.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if oneOf(path.Base(name), "__init__", "index", "mod") {
		return path.Dir(name)
	}
	return name
}

// tails are a/b/c, b/c and c.
func tails(name string) []string {
	all := []string{name}
	for i, r := range name {
		if r == '/' {
			all = append(all, name[i+1:])
		}
	}
	return all
}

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

func (c *change) findMoves() *moves {
	m := &moves{map[string]string{}, map[moved]*source{}, map[string]string{}, map[string]string{}}
	for from, to := range c.folderMoves() {
		if len(to) == 1 && c.after(path.Join(from, "__init__.py")) == nil {
			m.modules[from] = to[0]
		}
	}
	for _, f := range c.files {
		if f.role == syntax.Code && f.isMoved() && len(f.Old) > 0 && c.byNew[f.OldPath] == nil {
			m.modules[moduleOf(f.OldPath)] = moduleOf(f.Path)
		} else if f.servesTests() && f.target != f.OldPath && f.language() != syntax.Go {
			m.modules[moduleOf(f.OldPath)] = moduleOf(f.target)
		}
	}
	c.findMovedSymbols(m)
	var left []string
	for module, now := range m.modules {
		if module != now {
			left = append(left, module)
		}
	}
	for symbol := range m.symbols {
		left = append(left, symbol.module)
	}
	for _, module := range sorted(left) {
		for _, tail := range tails(module) {
			if other, found := m.byTail[tail]; !found || len(module) < len(other) {
				m.byTail[tail] = module
			}
		}
	}
	return m
}

func (c *change) findMovedSymbols(m *moves) {
	before := c.symbols(func(f *file) *source { return f.old() })
	had, has, arrivals := map[moved]bool{}, map[moved]bool{}, map[string][]symbol{}
	for _, one := range before {
		if one.isImportable() {
			had[moved{moduleOf(one.in.path), renamedIn(c.renames(), one.name)}] = true
		}
	}
	for _, one := range c.symbols(func(f *file) *source { return f.new() }) {
		if here := (moved{moduleOf(one.in.path), one.name}); one.isImportable() {
			if has[here] = true; !had[here] {
				arrivals[one.name] = append(arrivals[one.name], one)
			}
		}
	}
	for _, one := range before {
		here := moved{moduleOf(one.in.path), renamedIn(c.renames(), one.name)}
		if !one.isImportable() || has[here] {
			continue
		}
		for _, arrival := range arrivals[here.name] {
			if arrival.in.language == one.in.language && (m.symbols[here] == nil || arrival.file == one.file) {
				m.symbols[here], m.heirs[one.in.path] = arrival.in, arrival.in.path
			}
		}
	}
}

// homeOf is the module that now has what a module had under a name. The name may be empty.
func (m *moves) homeOf(module, name string) string {
	if home := m.symbols[moved{module, name}]; home != nil {
		return moduleOf(home.path)
	}
	return renamedIn(m.modules, module)
}

// homeOfTail is homeOf for an import that starts from a root we do not know.
// The answer starts from the same root, or else from where the new tests start.
func (m *moves) homeOfTail(tail, name string, importedNow map[string]bool) string {
	module, found := m.byTail[tail]
	home := m.homeOf(module, name)
	if !found || home == module {
		return tail
	}
	for _, spelling := range tails(home) {
		if importedNow[spelling] {
			return spelling
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(home, strings.TrimSuffix(module, tail)), "src/")
}

func (c *change) movePatches(f *file, s *source) []patch {
	switch s.language {
	case syntax.Go:
		return c.goMovePatches(f, s)
	case syntax.Python:
		return c.pythonMovePatches(f, s)
	case syntax.JavaScript:
		return c.javaScriptMovePatches(f, s)
	case syntax.Rust:
		return c.rustMovePatches(f, s)
	}
	return nil
}

// relative is the way from a folder to a path: how many levels up, and then down.
func relative(folder, target string) (up int, down string) {
	for folder != "." && folder != "/" && target != folder && !strings.HasPrefix(target, folder+"/") {
		up, folder = up+1, path.Dir(folder)
	}
	if folder == "." && target != "." {
		return up, target
	}
	return up, strings.TrimPrefix(strings.TrimPrefix(target, folder), "/")
}
