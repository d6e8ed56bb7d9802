package replay

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"loopllm/sidecar/internal/syntax"
)

type goImport struct {
	alias, path string
	span
}

func (s *source) goImports() []goImport {
	var imports []goImport
	for at := 2; s.is(at, "import", ";"); at++ {
		if s.is(at, ";") {
			continue
		}
		for last := s.statementEnd(at); at < last; {
			if at++; !s.isString(at) {
				continue
			}
			imported := goImport{path: unquoted(s.text(at)), span: span{at, at}}
			if !s.isString(at-1) && !s.is(at-1, "import", "(", ";") {
				imported.alias, imported.first = s.text(at-1), at-1
			}
			imports = append(imports, imported)
		}
	}
	return imports
}

// goImportPath is the import path of a folder in the tree that read shows, or "".
func goImportPath(folder string, read func(string) []byte) string {
	for root := folder; ; root = path.Dir(root) {
		if module := modfile.ModulePath(read(path.Join(root, "go.mod"))); module != "" {
			_, down := relative(root, folder)
			return path.Join(module, down)
		}
		if root == path.Dir(root) {
			return ""
		}
	}
}

// goPackage is a package that the change edited, as it was and as its folder is now.
type goPackage struct{ folder, name, nameNow string }

func (c *change) findGoPackages() map[string]goPackage {
	packages := map[string]goPackage{}
	for _, f := range c.withRole(syntax.Code) {
		if f.language() != syntax.Go || f.OldPath == "" {
			continue
		}
		importPath := goImportPath(path.Dir(f.OldPath), c.before)
		name := f.old().text(1)
		found := goPackage{path.Dir(f.OldPath), name, cmp.Or(packages[importPath].nameNow, name)}
		if f.Path != "" && path.Dir(f.Path) == found.folder && name != "main" {
			found.nameNow = f.new().text(1)
		}
		packages[importPath] = found
	}
	return packages
}

// goRewrite collects the patches for one Go test file.
type goRewrite struct {
	*change
	file    *file
	in      *source
	patches []patch
	// needed maps the import paths to add to their names.
	needed map[string]string
}

func (c *change) goMovePatches(f *file, s *source) []patch {
	if !s.is(0, "package") || !s.has(1) {
		return nil
	}
	r := &goRewrite{change: c, file: f, in: s, needed: map[string]string{}}
	r.followPackageClause()
	r.qualifyDeparted()
	for _, imported := range s.goImports() {
		r.followImport(imported)
	}
	var lines []string
	for _, imported := range s.goImports() {
		delete(r.needed, imported.path)
	}
	for importPath, name := range r.needed {
		lines = append(lines, "\nimport "+name+" "+strconv.Quote(importPath))
	}
	if len(lines) > 0 {
		r.patches = append(r.patches, patch{s.end(1), s.end(1), strings.Join(sorted(lines), "")})
	}
	return r.patches
}

func (r *goRewrite) followPackageClause() {
	name, external := strings.CutSuffix(r.in.text(1), "_test")
	now := r.goPackages()[goImportPath(path.Dir(r.file.OldPath), r.before)].nameNow
	if path.Dir(r.file.target) != path.Dir(r.file.OldPath) {
		now = strings.TrimSuffix(r.file.new().text(1), "_test")
	}
	if now != "" && now != name {
		if external {
			now += "_test"
		}
		r.patches = append(r.patches, r.in.replace(1, 1, now))
	}
}

// qualifyDeparted names the package of what left the test's own package.
func (r *goRewrite) qualifyDeparted() {
	s, symbols := r.in, r.moves().symbols
	if len(symbols) == 0 || strings.HasSuffix(s.text(1), "_test") {
		return
	}
	folder := path.Dir(r.file.OldPath)
	for at, token := range s.tokens {
		home := symbols[moved{folder, token.Text}]
		if home == nil || s.isMember(at) || s.is(at+1, ":", ":=") || path.Dir(home.path) == path.Dir(r.file.target) || strings.ToLower(token.Text[:1]) == token.Text[:1] {
			continue
		}
		r.needed[goImportPath(path.Dir(home.path), r.after)] = home.text(1)
		r.patches = append(r.patches, s.replace(at, at, home.text(1)+"."+token.Text))
	}
}

func (r *goRewrite) followImport(imported goImport) {
	s := r.in
	edited, isEdited := r.goPackages()[imported.path]
	if !isEdited {
		r.repoint(imported, r.followModule(imported.path))
		return
	}
	stays, name := goImportPath(edited.folder, r.after), cmp.Or(imported.alias, edited.name)
	homes, uses := map[string]string{}, map[int]string{}
	for at := range s.tokens {
		if s.is(at, name) && s.is(at+1, ".") && !s.isMember(at) {
			uses[at] = stays
			if home := r.moves().symbols[moved{edited.folder, s.text(at + 2)}]; home != nil {
				uses[at] = goImportPath(path.Dir(home.path), r.after)
				homes[uses[at]] = home.text(1)
			}
		}
	}
	homes[stays] = edited.nameNow
	// The import itself goes where most of its uses went.
	main, counts := goImportPath(renamedIn(r.moves().modules, edited.folder), r.after), map[string]int{}
	for at := range s.tokens {
		if home, isUse := uses[at]; isUse {
			if counts[home]++; counts[stays] > 0 {
				main = stays
			} else if counts[home] > counts[main] {
				main = home
			}
		}
	}
	for at, home := range uses {
		if home != main {
			r.needed[home] = homes[home]
		}
		if home != main || imported.alias == "" {
			r.patches = append(r.patches, s.replace(at, at, homes[home]))
		}
	}
	r.repoint(imported, main)
}

func (r *goRewrite) repoint(imported goImport, importPath string) {
	if importPath == imported.path || importPath == "" {
		return
	}
	for _, other := range r.in.goImports() {
		if other.path == importPath && other.alias == imported.alias {
			r.patches = append(r.patches, r.in.replace(imported.first, imported.last, "_ "+strconv.Quote(importPath)))
			return
		}
	}
	if imported.alias == "" {
		delete(r.needed, importPath)
	}
	r.patches = append(r.patches, r.in.replace(imported.last, imported.last, strconv.Quote(importPath)))
}

// followModule follows a change of the module's own path.
func (r *goRewrite) followModule(importPath string) string {
	for _, f := range r.files {
		if path.Base(f.name()) != "go.mod" {
			continue
		}
		was, now := modfile.ModulePath(f.Old), modfile.ModulePath(f.New)
		if rest, within := strings.CutPrefix(importPath+"/", was+"/"); within && was != "" && now != "" {
			return path.Join(now, rest)
		}
	}
	return importPath
}
