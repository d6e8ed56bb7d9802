package replay

import (
	"path"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// specifiers are the strings that name modules.
func (s *source) specifiers() []int {
	var found []int
	for at := range s.tokens {
		if s.isString(at) && (s.is(at-1, "from", "import") || s.is(at-1, "(") &&
			s.is(at-2, "require", "import", "mock", "doMock", "unmock", "requireActual", "importActual", "unstable_mockModule")) {
			found = append(found, at)
		}
	}
	return found
}

// specified is the module that a specifier names; a relative one starts from the repository's root.
func (s *source) specified(at int) string {
	specifier := unquoted(s.text(at))
	if strings.HasPrefix(specifier, ".") {
		specifier = path.Join(path.Dir(s.path), specifier)
	}
	return moduleOf(specifier)
}

// importClause finds the first token of the statement around a specifier, and the names it binds.
func (s *source) importClause(specifier int) (first int, bound span) {
	last := specifier - 2
	if s.is(specifier-2, "require", "import") && s.is(specifier-1, "(") {
		if last = specifier - 3; s.is(last, "await") {
			last--
		}
		if !s.is(last, "=") {
			return -1, span{0, -1}
		}
		last--
	} else if !s.is(specifier-1, "from") {
		return -1, span{0, -1}
	}
	for first = last; s.has(first) && !s.is(first, "import", "export", "const", "let", "var", ";"); first-- {
		first = min(first, s.partner[first])
	}
	return first, span{first + 1, last}
}

func (s *source) javaScriptBindings() map[string]bool {
	names := map[string]bool{}
	for _, specifier := range s.specifiers() {
		for _, bound := s.importClause(specifier); bound.first <= bound.last; bound.first++ {
			names[s.text(bound.first)] = true
		}
	}
	return names
}

func (c *change) javaScriptMovePatches(f *file, s *source) []patch {
	m := c.moves()
	if len(m.byTail) == 0 {
		return nil
	}
	// The new test knows how this project spells a module.
	spellings := map[string]string{}
	for _, at := range f.new().specifiers() {
		if path.Dir(f.Path) == path.Dir(f.target) {
			spellings[f.new().specified(at)] = unquoted(f.new().text(at))
		}
	}
	var patches []patch
	for _, at := range s.specifiers() {
		respelt := func(name string) string {
			return strings.Replace(s.text(at), unquoted(s.text(at)), m.specifierFor(f, s, at, name, spellings), 1)
		}
		patches = append(patches, s.repoint(at, respelt)...)
	}
	return patches
}

func (m *moves) specifierFor(f *file, s *source, at int, name string, spellings map[string]string) string {
	specifier, module := unquoted(s.text(at)), s.specified(at)
	extension := ""
	if syntax.LanguageOf(specifier) != "" {
		extension = path.Ext(specifier)
	}
	if alias, tail, _ := strings.Cut(module, "/"); oneOf(alias, "@", "~", "#") {
		if home := m.homeOfTail(tail, name, nil); home != tail {
			return alias + "/" + home + extension
		}
	}
	home := m.homeOf(module, name)
	switch {
	case !strings.HasPrefix(specifier, "."), home == module && path.Dir(f.target) == path.Dir(f.OldPath):
		return specifier
	case spellings[home] != "":
		return spellings[home]
	case extension != "" && strings.HasSuffix(specifier, "/index"+extension):
		home += "/index"
	}
	up, down := relative(path.Dir(f.target), home)
	if up == 0 {
		return "./" + down + extension
	}
	return strings.Repeat("../", up) + down + extension
}

// repoint rewrites one import, which becomes several if its names went to different modules.
func (s *source) repoint(specifier int, respelt func(name string) string) []patch {
	first, bound := s.importClause(specifier)
	if first < 0 || !s.is(bound.last, "}") || !s.is(s.partner[bound.last]-1, "import", "type", "const", "let", "var") {
		if patches := s.splitNamespace(first, bound, specifier, respelt); patches != nil {
			return patches
		}
		return []patch{s.replace(specifier, specifier, s.wholeModuleHome(bound, respelt))}
	}
	open := s.partner[bound.last]
	var homes []string
	names := map[string][]string{}
	for _, item := range s.items(open) {
		name := item.first
		if s.is(name, "type") && name < item.last {
			name++
		}
		home := respelt(s.text(name))
		if names[home] == nil {
			homes = append(homes, home)
		}
		names[home] = append(names[home], s.slice(item.first, item.last))
	}
	if len(homes) < 2 {
		return []patch{s.replace(specifier, specifier, append(homes, respelt(""))[0])}
	}
	last := s.statementEnd(first)
	if last < specifier {
		return nil
	}
	for i, home := range homes {
		homes[i] = s.slice(first, open) + strings.Join(names[home], ", ") +
			string(s.content[s.start(bound.last):s.start(specifier)]) + home + string(s.content[s.end(specifier):s.end(last)])
	}
	return []patch{s.replace(first, last, strings.Join(homes, "; "))}
}

// splitNamespace gives a second name to the members of a whole-module import that left, while others stayed.
func (s *source) splitNamespace(first int, bound span, specifier int, respelt func(name string) string) []patch {
	if first < 0 || !s.isWord(bound.last) || !s.is(bound.first, "*") && (bound.first != bound.last || s.is(first, "import")) {
		return nil
	}
	name, stays, last := s.text(bound.last), respelt(""), s.statementEnd(first)
	if last < specifier || s.wholeModuleHome(bound, respelt) != stays {
		return nil
	}
	var patches []patch
	aliases := map[string]string{}
	for at := range s.tokens {
		if !s.is(at, name) || !s.is(at+1, ".") || s.isMember(at) || respelt(s.text(at+2)) == stays {
			continue
		}
		home := respelt(s.text(at + 2))
		if aliases[home] == "" {
			aliases[home] = name + "$" + strconv.Itoa(len(aliases))
			statement := string(s.content[s.start(first):s.start(bound.last)]) + aliases[home] +
				string(s.content[s.end(bound.last):s.start(specifier)]) + home + string(s.content[s.end(specifier):s.end(last)])
			patches = append(patches, patch{s.start(first), s.start(first), statement + "; "})
		}
		patches = append(patches, s.replace(at, at, aliases[home]))
	}
	return append(patches, s.replace(specifier, specifier, stays))
}

// wholeModuleHome follows a module imported under one name, if all that is used of it went one way.
func (s *source) wholeModuleHome(bound span, respelt func(name string) string) string {
	home := ""
	for at := range s.tokens {
		if s.isWord(bound.last) && s.is(at, s.text(bound.last)) && s.is(at+1, ".") && !s.isMember(at) {
			used := respelt(s.text(at + 2))
			if home != "" && used != home {
				return respelt("")
			}
			home = used
		}
	}
	if home == "" {
		return respelt("")
	}
	return home
}
