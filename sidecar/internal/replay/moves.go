package replay

import (
	"path"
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
