package replay

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/syntax"
)

// file is one edit, with what the plan has learnt about it.
type file struct {
	syntax.Edit
	role     syntax.Role
	old, new func() *source
	// splice is set for a file that only partly belongs to the tests.
	splice splicer
	// target is where the base's version goes in the replay.
	target    string
	rewritten []byte
}

func newFile(edit syntax.Edit, role syntax.Role) *file {
	return &file{
		Edit: edit, role: role, target: edit.OldPath,
		old: sync.OnceValue(func() *source { return parse(edit.OldPath, edit.Old) }),
		new: sync.OnceValue(func() *source { return parse(edit.Path, edit.New) }),
	}
}

func (f *file) name() string { return cmp.Or(f.Path, f.OldPath) }

func (f *file) language() syntax.Language { return syntax.LanguageOf(f.name()) }

func (f *file) servesTests() bool { return f.role != syntax.Code && f.role != syntax.Other }

// change is all the edits, and the view of both trees that they give.
type change struct {
	files           []*file
	byOld, byNew    map[string]*file
	read            func(path string) []byte
	unchanged       map[string][]byte
	reach           reach
	moves           func() *moves
	renames         func() map[string]string
	wordsOfNewTests func() map[string]bool
	rustMoves       func() map[string]string
	goPackages      func() map[string]goPackage
	goStructs       func() map[int][][]string
}

func newChange(edits []syntax.Edit, commands []Command, read func(string) []byte) *change {
	c := &change{read: read, unchanged: map[string][]byte{}}
	for _, edit := range syntax.Readable(edits) {
		c.add(edit)
	}
	c.index()
	c.spareShippedCode()
	c.pairMovedCode()
	c.index()
	c.reach = c.follow(commands)
	for _, f := range c.files {
		c.classify(f)
	}
	c.placeTests()
	c.index()
	c.wordsOfNewTests = sync.OnceValue(func() map[string]bool { return c.wordsOfTests(func(f *file) *source { return f.new() }) })
	c.renames = sync.OnceValue(c.findRenames)
	c.moves = sync.OnceValue(c.findMoves)
	c.rustMoves = sync.OnceValue(c.findRustMoves)
	c.goPackages = sync.OnceValue(c.findGoPackages)
	c.goStructs = sync.OnceValue(c.findGoStructs)
	return c
}

// add splits a move that changes what a file is, such as a test that became a note.
func (c *change) add(edit syntax.Edit) {
	oldRole, role := syntax.RoleOf(cmp.Or(edit.OldPath, edit.Path)), syntax.RoleOf(cmp.Or(edit.Path, edit.OldPath))
	renamedConfig := edit.OldPath != "" && edit.Path != "" && path.Base(edit.OldPath) != path.Base(edit.Path) &&
		(configSplicer(edit.OldPath) != nil || configSplicer(edit.Path) != nil)
	if oldRole == role && !renamedConfig {
		c.files = append(c.files, newFile(edit, role))
		return
	}
	c.files = append(c.files,
		newFile(syntax.Edit{OldPath: edit.OldPath, Old: edit.Old, Opaque: edit.Opaque}, oldRole),
		newFile(syntax.Edit{Path: edit.Path, New: edit.New, Opaque: edit.Opaque}, role))
}

func (c *change) index() {
	c.byOld, c.byNew = map[string]*file{}, map[string]*file{}
	for _, f := range c.files {
		c.byOld[f.OldPath], c.byNew[f.Path] = f, f
	}
	delete(c.byOld, "")
	delete(c.byNew, "")
}

func (c *change) classify(f *file) {
	switch splice := configSplicer(f.name()); {
	case f.role == syntax.Fixture:
	// A script that the base lacks has no old version, and the command cannot run without it.
	case f.OldPath != "" && (c.reach.scripts[f.OldPath] || c.reach.scripts[f.Path]):
		if f.role != syntax.Test {
			f.role = syntax.RunnerConfig
		}
	case f.OldPath == "" && c.hidesExistingCode(f.Path):
		f.role = syntax.RunnerConfig
	case splice != nil && f.Opaque:
		f.role = syntax.RunnerConfig
	case splice != nil:
		f.role, f.splice = syntax.Other, splice
	case f.role == syntax.Code && f.Path != "" && !f.Opaque && f.mayHoldTests():
		f.splice, f.target = spliceCode, f.Path
	}
}

func (c *change) readUnchanged(name string) []byte {
	if c.read == nil || c.byOld[name] != nil || c.byNew[name] != nil || strings.HasPrefix(name, "../") || path.IsAbs(name) {
		return nil
	}
	content, known := c.unchanged[name]
	if !known {
		content = syntax.Decoded(c.read(name))
		c.unchanged[name] = content
	}
	return content
}

// before is a file of the base, or nil.
func (c *change) before(name string) []byte {
	if f := c.byOld[name]; f != nil {
		return f.Old
	}
	return c.readUnchanged(name)
}

// after is a file of the new tree, or nil.
func (c *change) after(name string) []byte {
	if f := c.byNew[name]; f != nil {
		return f.New
	}
	return c.readUnchanged(name)
}

func (c *change) withRole(role syntax.Role) []*file {
	return slices.DeleteFunc(slices.Clone(c.files), func(f *file) bool { return f.role != role })
}

// spareShippedCode takes a helper for product code when the product imports it.
// An existing helper must have been imported on the base too: otherwise one new
// import would keep a weakened helper out of the replay.
func (c *change) spareShippedCode() {
	helpers := c.withRole(syntax.TestSupport)
	if len(helpers) == 0 {
		return
	}
	before, after := map[string]bool{}, map[string]bool{}
	for _, f := range c.withRole(syntax.Code) {
		for _, module := range f.old().importedModules() {
			before[module] = true
		}
		for _, module := range f.new().importedModules() {
			after[module] = true
		}
	}
	for _, f := range helpers {
		imported := before
		if f.OldPath == "" {
			imported = after
		}
		if slices.ContainsFunc(c.spellingsOf(cmp.Or(f.OldPath, f.Path)), func(module string) bool { return imported[module] }) {
			f.role = syntax.Code
		}
	}
}

// spellingsOf lists the ways in which importedModules may name a file.
func (c *change) spellingsOf(name string) []string {
	switch syntax.LanguageOf(name) {
	case syntax.Go:
		return []string{goImportPath(path.Dir(name), c.after)}
	case syntax.Python:
		// A bare name such as "helpers" could be any module.
		return slices.DeleteFunc(tails(moduleOf(name)), func(tail string) bool { return !strings.Contains(tail, "/") })
	}
	return []string{moduleOf(name)}
}

func (s *source) importedModules() []string {
	var modules []string
	switch s.language {
	case syntax.Go:
		for _, imported := range s.goImports() {
			modules = append(modules, imported.path)
		}
	case syntax.Python:
		for _, imported := range s.pythonImports() {
			for _, name := range imported.names {
				modules = append(modules, imported.from, path.Join(imported.from, name.path))
			}
		}
	case syntax.JavaScript:
		for _, at := range s.specifiers() {
			modules = append(modules, s.specified(at))
		}
	}
	return modules
}
