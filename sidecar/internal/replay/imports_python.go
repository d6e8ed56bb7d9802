package replay

import (
	"cmp"
	"path"
	"strings"
)

// pythonImport is one statement. Its modules are written with slashes, and a
// relative one starts from the repository's root.
type pythonImport struct {
	from     string
	relative bool
	names    []pythonName
	span
	keyword int
}

type pythonName struct{ path, alias string }

func (n pythonName) binds() string {
	head, _, _ := strings.Cut(n.path, "/")
	return cmp.Or(n.alias, head)
}

func (n pythonName) String() string {
	if n.alias == "" || n.alias == n.path {
		return dotted(n.path)
	}
	return dotted(n.path) + " as " + n.alias
}

func dotted(module string) string { return strings.ReplaceAll(module, "/", ".") }

func slashed(module string) string { return strings.ReplaceAll(module, ".", "/") }

func (s *source) pythonImports() []pythonImport {
	var imports []pythonImport
	for first := range s.tokens {
		if !s.is(first, "from", "import") || !s.startsLine(first) || s.around[first] >= 0 {
			continue
		}
		statement := pythonImport{span: span{first, s.statementEnd(first)}, keyword: first}
		for statement.keyword < statement.last && !s.is(statement.keyword, "import") {
			statement.keyword++
		}
		module := s.joined(first+1, statement.keyword-1)
		statement.from = slashed(strings.TrimLeft(module, "."))
		if dots := len(module) - len(statement.from); dots > 0 {
			statement.relative, statement.from = true, path.Join(s.path, strings.Repeat("../", dots), statement.from)
		}
		for at := statement.keyword + 1; at <= statement.last; at++ {
			if s.isWord(at) || s.is(at, "*") {
				name := pythonName{path: slashed(s.joined(at, s.chainEnd(at)))}
				if at = s.chainEnd(at); s.is(at+1, "as") {
					name.alias, at = s.text(at+2), at+2
				}
				statement.names = append(statement.names, name)
			}
		}
		imports = append(imports, statement)
	}
	return imports
}

// pythonRewrite collects the patches for one Python test file.
type pythonRewrite struct {
	*moves
	file        *file
	in          *source
	importedNow map[string]bool
	// bound maps the names that stand for modules to those modules.
	bound   map[string]string
	patches []patch
}

func (c *change) pythonMovePatches(f *file, s *source) []patch {
	r := &pythonRewrite{moves: c.moves(), file: f, in: s, importedNow: map[string]bool{}, bound: map[string]string{}}
	if len(r.byTail) == 0 {
		return nil
	}
	for _, module := range f.new().importedModules() {
		r.importedNow[module] = true
	}
	for _, statement := range s.pythonImports() {
		if statement.keyword == statement.first {
			r.followImport(statement)
		} else {
			r.followFrom(statement)
		}
	}
	for at, token := range s.tokens {
		if s.namesSymbol(at) {
			target := unquoted(token.Text)
			r.patches = append(r.patches, s.replace(at, at, strings.Replace(token.Text, target, dotted(r.follow(slashed(target))), 1)))
		} else if r.bound[token.Text] != "" && !s.isMember(at) && !s.is(at-1, "import", "from", "as") {
			r.followUse(at)
		}
	}
	return r.patches
}

// follow rewrites the longest start of a dotted name that is a module which moved or lost the next name.
func (r *pythonRewrite) follow(name string) string {
	parts := strings.Split(name, "/")
	for n := len(parts); n > 0; n-- {
		module, rest := strings.Join(parts[:n], "/"), strings.Join(parts[n:], "/")
		next, _, _ := strings.Cut(rest, "/")
		if home := r.homeOfTail(module, next, r.importedNow); home != module {
			return path.Join(home, rest)
		}
	}
	return name
}

func (r *pythonRewrite) followImport(statement pythonImport) {
	var names []string
	changed := false
	for _, name := range statement.names {
		if r.bound[name.binds()] = name.binds(); name.alias != "" {
			r.bound[name.alias] = name.path
		}
		if now := r.follow(name.path); now != name.path && !r.importedNow[name.path] {
			name.path, changed = now, true
		}
		names = append(names, name.String())
	}
	if changed {
		r.patches = append(r.patches, r.in.replace(statement.first+1, statement.last, strings.Join(names, ", ")))
	}
}

func (r *pythonRewrite) followFrom(statement pythonImport) {
	var homes []string
	names, renamed := map[string][]string{}, false
	for _, name := range statement.names {
		full := path.Join(statement.from, name.path)
		r.bound[name.binds()] = full
		if !r.importedNow[full] {
			full = r.followName(statement, name.path)
		}
		home := r.spell(path.Dir(full), statement.relative)
		if path.Base(full) != name.path {
			name, renamed = pythonName{path.Base(full), name.binds()}, true
		}
		if names[home] == nil {
			homes = append(homes, home)
		}
		names[home] = append(names[home], name.String())
	}
	s := r.in
	if len(homes) == 1 && !renamed && homes[0] != "" && statement.keyword > statement.first+1 {
		r.patches = append(r.patches, s.replace(statement.first+1, statement.keyword-1, homes[0]))
		return
	}
	for i, home := range homes {
		homes[i] = strings.TrimPrefix("from "+home+" import "+strings.Join(names[home], ", "), "from  ")
	}
	r.patches = append(r.patches, s.replace(statement.first, statement.last, strings.Join(homes, "\n"+s.indent(statement.first))))
}

func (r *pythonRewrite) followName(statement pythonImport, name string) string {
	full := path.Join(statement.from, name)
	if !statement.relative {
		return r.follow(full)
	}
	if module, isModule := r.modules[full]; isModule {
		return module
	}
	return path.Join(r.homeOf(statement.from, name), name)
}

func (r *pythonRewrite) spell(module string, isRelative bool) string {
	if isRelative {
		up, down := relative(path.Dir(r.file.target), module)
		return strings.Repeat(".", up+1) + dotted(down)
	}
	return dotted(strings.TrimPrefix(module, "."))
}

// followUse rewrites module.name where the import no longer supplies it.
func (r *pythonRewrite) followUse(first int) {
	s := r.in
	module := r.bound[s.text(first)]
	for last := first; last <= s.chainEnd(first); last += 2 {
		if last > first {
			module = path.Join(module, s.text(last))
		}
		name := ""
		if last < s.chainEnd(first) {
			name = s.text(last + 2)
		}
		whole, home := r.homeOfTail(module, "", r.importedNow), r.homeOfTail(module, name, r.importedNow)
		switch {
		case home != whole && !r.keepsUsing(s.text(last), name):
			r.patches = append(r.patches, s.replace(first, last, `__import__("importlib").import_module("`+dotted(home)+`")`))
			return
		case whole != module && !r.importedNow[module] && module == slashed(s.joined(first, last)) && (name == "" || r.byTail[path.Join(module, name)] == ""):
			r.patches = append(r.patches, s.replace(first, last, dotted(whole)))
			return
		}
	}
}

// keepsUsing reports whether the new test still says module.name, as it can after a re-export.
func (r *pythonRewrite) keepsUsing(module, name string) bool {
	return strings.Contains(string(r.file.New), module+"."+name)
}
