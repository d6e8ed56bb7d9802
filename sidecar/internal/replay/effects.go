package replay

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func (f *file) effectOfAdding() effect {
	switch {
	case f.role == syntax.RunnerConfig || f.Opaque || strings.Contains("/"+f.Path, "/__mocks__/"):
		return swaysAll
	case f.role == syntax.TestSupport && path.Base(f.Path) == "__init__.py" && len(f.new().tokens) == 0:
		return swaysNone
	case f.role == syntax.TestSupport && f.language() != syntax.Go && f.language() != syntax.Rust:
		// A runner may load it unasked, or find it before the module it is named after.
		return swaysAll
	case f.new().reachesOtherTests():
		return swaysAll
	}
	return swaysNone
}

func (f *file) effectOfEditing() effect {
	if f.role != syntax.Test || f.Opaque || len(f.old().definitions()) == 0 {
		return swaysAll
	}
	// Go's package is run whole, and nothing outside it sees its test files.
	if f.language() != syntax.Go && (f.new().reachesOtherTests() || f.old().reachesOtherTests() || f.changesSharedHelper()) {
		return swaysAll
	}
	return swaysItself
}

// changesSharedHelper reports whether other test files could import what was edited.
func (f *file) changesSharedHelper() bool {
	old := f.old()
	if old.language == syntax.JavaScript {
		return slices.ContainsFunc(old.tokens, func(token syntax.Token) bool { return oneOf(token.Text, "export", "exports") })
	}
	kept := map[string]bool{}
	for _, d := range f.new().declarations {
		kept[f.new().joined(d.first, d.last)] = true
	}
	return slices.ContainsFunc(old.declarations, func(d declaration) bool {
		shared := d.isFunction() && !old.isTest(d) || d.kind == "value" && d.parent < 0 ||
			d.kind == "class" && containsAny(d.name, "Base", "Mixin", "Abstract")
		return shared && !kept[old.joined(d.first, d.last)]
	})
}

// hidesExistingCode reports whether an added file takes the place of one that is there.
func (c *change) hidesExistingCode(added string) bool {
	folder, name := path.Dir(added), path.Base(added)
	var hidden []string
	switch {
	case name == "go.mod":
		return folder != "." && goImportPath(folder, c.before) != "" && c.heldGoCode(folder)
	case path.Ext(name) == ".pth":
		return true
	case oneOf(name, "GNUmakefile", "makefile"):
		hidden = []string{path.Join(folder, "Makefile")}
	case name == "__init__.py":
		hidden = []string{folder + ".py"}
	case folder == "." && path.Ext(name) == ".py":
		hidden = []string{"src/" + name, "src/" + moduleOf(name) + "/__init__.py"}
	}
	return slices.ContainsFunc(hidden, func(other string) bool { return c.before(other) != nil && c.after(other) != nil })
}

// heldGoCode tells a folder that was fenced off from a module that is new.
func (c *change) heldGoCode(folder string) bool {
	gainedCode := false
	for _, f := range c.files {
		if strings.HasPrefix(f.Path, folder+"/") && f.language() == syntax.Go {
			if f.OldPath != "" {
				return true
			}
			gainedCode = true
		}
	}
	namesake := path.Join(folder, path.Base(folder))
	return !gainedCode || c.readUnchanged(namesake+".go") != nil || c.readUnchanged(namesake+"_test.go") != nil
}
