package replay

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// rustModule is a source file's path within its crate.
func rustModule(name string) []string {
	folders := strings.Split(moduleOf(name), "/")
	folders = folders[slices.Index(folders, "src")+1:]
	if len(folders) == 1 && oneOf(folders[0], "lib", "main") {
		return nil
	}
	return folders
}

// findRustMoves maps paths within a crate, as they read after the renames, to where they lead now.
func (c *change) findRustMoves() map[string]string {
	paths := map[string]string{}
	add := func(from, to []string) {
		from = slices.Clone(from)
		for i, name := range from {
			from[i] = renamedIn(c.renames(), name)
		}
		if len(from) > 0 && !slices.Equal(from, to) {
			paths[strings.Join(from, "::")] = strings.Join(to, "::")
		}
	}
	for _, f := range c.withRole(syntax.Code) {
		if f.language() == syntax.Rust && f.isMoved() {
			add(rustModule(f.OldPath), rustModule(f.Path))
		}
	}
	for symbol, home := range c.moves().symbols {
		if home.language == syntax.Rust {
			add(append(rustModule(symbol.module), symbol.name), append(rustModule(home.path), symbol.name))
		}
	}
	return paths
}

func (c *change) rustMovePatches(f *file, s *source) []patch {
	paths := c.rustMoves()
	if len(paths) == 0 {
		return nil
	}
	keptPaths := map[string]bool{}
	for at := range f.new().tokens {
		if f.new().is(at, "use") {
			for _, used := range f.new().useTree("", span{at + 1, f.new().itemEnd(at, false)}) {
				keptPaths[used] = true
			}
		}
	}
	follow := func(used string) string {
		if keptPaths[used] {
			return used
		}
		return followRustPath(paths, used)
	}
	patches := c.importDeparted(f, s)
	for at := 0; s.has(at); at++ {
		if s.is(at, "use") && s.has(at+1) {
			last := s.itemEnd(at, false)
			before := s.useTree("", span{at + 1, last})
			after := slices.Clone(before)
			for i, used := range before {
				after[i] = follow(used)
			}
			if !slices.Equal(before, after) {
				patches = append(patches, s.replace(at+1, last, useText(before, after)))
			}
			at = last
		} else if s.isWord(at) && s.is(at+1, "::") && !s.isMember(at) {
			if used := s.joined(at, s.chainEnd(at)); follow(used) != used {
				patches = append(patches, s.replace(at, s.chainEnd(at), follow(used)))
			}
		}
	}
	return patches
}

// useTree flattens a::{b, c::d as e} into whole paths.
func (s *source) useTree(prefix string, tree span) []string {
	if !s.is(tree.last, "}") || s.partner[tree.last] < tree.first {
		if s.is(tree.last-1, "as") {
			return []string{prefix + s.joined(tree.first, tree.last-2) + " as " + s.text(tree.last)}
		}
		return []string{strings.TrimSuffix(prefix+s.joined(tree.first, tree.last), "::self")}
	}
	var paths []string
	open := s.partner[tree.last]
	for _, item := range s.items(open) {
		paths = append(paths, s.useTree(prefix+s.joined(tree.first, open-1), item)...)
	}
	return paths
}

// useText writes the paths so that they bind the names they did before.
func useText(before, after []string) string {
	bound := func(used string) string { return path.Base(strings.ReplaceAll(used, "::", "/")) }
	for i := range after {
		if bound(before[i]) != bound(after[i]) && !strings.Contains(after[i], " as ") {
			after[i] += " as " + bound(before[i])
		}
	}
	if len(after) == 1 {
		return after[0]
	}
	return "{" + strings.Join(after, ", ") + "}"
}

func followRustPath(paths map[string]string, used string) string {
	used, alias, hasAlias := strings.Cut(used, " as ")
	names := strings.Split(used, "::")
	for n := len(names); n > 1 && !oneOf(names[0], "std", "core", "alloc", "super", "self"); n-- {
		if now, found := paths[strings.Join(names[1:n], "::")]; found {
			used = strings.Join(slices.DeleteFunc(slices.Concat(names[:1], []string{now}, names[n:]), func(name string) bool { return name == "" }), "::")
			break
		}
	}
	if hasAlias {
		return used + " as " + alias
	}
	return used
}

// importDeparted keeps a test module in sight of the items that left its file.
func (c *change) importDeparted(f *file, s *source) []patch {
	var patches []patch
	for at := range s.tokens {
		if !s.is(at, "use") || !s.is(at+1, "super") || !s.is(at+3, "*") || !s.is(at+4, ";") || s.around[at] < 0 {
			continue
		}
		var lines []string
		for word := at; word < s.skip(s.around[at]); word++ {
			if home := c.moves().symbols[moved{moduleOf(f.OldPath), s.text(word)}]; home != nil && home.path != f.Path && f.Path != "" && !s.isMember(word) {
				lines = append(lines, " use "+strings.Join(slices.Concat([]string{"crate"}, rustModule(home.path), []string{s.text(word)}), "::")+";")
			}
		}
		patches = append(patches, patch{s.end(at + 4), s.end(at + 4), strings.Join(sorted(lines), "")})
	}
	return patches
}
