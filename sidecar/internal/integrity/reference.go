package integrity

import (
	"path"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// referencesOf lists the files that a source imports or reads. Each site's content is a relative path.
func referencesOf(s *source) []site {
	var sites []site
	c := s.code
	readsFiles := isRead(c) && !isWrite(c)
	for i := range c {
		var targets []string
		switch {
		case c[i].Kind == syntax.String:
			targets = pathAt(s, i, readsFiles)
		case s.language == syntax.Python && c[i].Text == "import":
			targets = pythonImports(c, i)
		case s.language == syntax.Rust && c[i].Text == "mod" && c.at(i+2) == ";":
			targets = []string{c.at(i + 1), stemOf(s.path) + "/" + c.at(i+1)}
		}
		for _, target := range targets {
			if isProduct(s) && importsModule(c, i) || !isOptional(s, i, target) {
				sites = append(sites, site{path: s.path, line: c[i].Line, content: target})
			}
		}
	}
	for _, comment := range s.comments {
		if patterns, found := strings.CutPrefix(comment.Text, "//go:embed "); found {
			for pattern := range strings.FieldsSeq(patterns) {
				sites = append(sites, site{path: s.path, line: comment.Line, content: strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")})
			}
		}
	}
	return sites
}

// importsModule tells a reference to code from one to data.
func importsModule(c code, i int) bool {
	return c[i].Kind != syntax.String || oneOf(c.at(i-1), "from", "import") || oneOf(c.at(i-2), "require", "import", "import_module", "__import__")
}

func pathAt(s *source, i int, readsFiles bool) []string {
	c := s.code
	value := unquote(c[i].Text)
	if value == "" || strings.ContainsAny(value, " \n*:{") {
		return nil
	}
	if oneOf(c.at(i-1), "from", "import") && s.language == syntax.JavaScript || c.at(i-1) == "(" && oneOf(c.at(i-2), "require", "import") && s.language == syntax.JavaScript {
		if value[0] != '.' {
			return nil
		}
		return []string{value}
	}
	switch {
	case s.language == syntax.Rust && (c.reads(i-3, "[", "path", "=") || c.statementAround(i).has("include", "include_str", "include_bytes")):
		return []string{value}
	case oneOf(c.at(i-2), "import_module", "__import__"):
		return []string{strings.ReplaceAll(strings.TrimLeft(value, "."), ".", "/")}
	}
	if s.language == syntax.Go && (c.at(i-1) == "import" || c.at(c.parent(i)-1) == "import") {
		var suffixes []string
		for _, rest, found := strings.Cut(value, "/"); found; _, rest, found = strings.Cut(rest, "/") {
			suffixes = append(suffixes, rest)
		}
		return suffixes
	}
	if !readsFiles || path.Ext(value) == "" || c.at(i+1) == "," && oneOf(unquote(c.at(i+2)), "w", "wb", "a") {
		return nil
	}
	at := i
	for ; oneOf(c.at(at-1), ",", "/") && c.isKind(at-2, syntax.String); at -= 2 {
		value = unquote(c[at-2].Text) + "/" + value
	}
	if oneOf(c.at(at-1), ",", "/", "+") && c.isKind(at-2, syntax.Word) {
		if folder := folderIn(c, c[at-2].Text); folder != "" {
			return []string{value, path.Join(folder, value)}
		}
	}
	return []string{value}
}

// folderIn joins the strings that a name is first assigned: "data" for DATA = HERE / "data".
func folderIn(c code, name string) string {
	for i := range c {
		if c[i].Text == name && oneOf(c.at(i+1), "=", ":=") {
			var parts []string
			for _, l := range literalsOf(c.until(i+2, ";")) {
				if !l.isNumber {
					parts = append(parts, l.text)
				}
			}
			return path.Join(parts...)
		}
	}
	return ""
}

func isRead(c code) bool {
	return c.has("open", "Open", "ReadFile", "readFile", "readFileSync", "read_text", "read_bytes", "read_to_string", "include_str", "include_bytes",
		"read_csv", "readString", "readAllLines", "ReadAllText")
}

func isWrite(c code) bool {
	return c.has("WriteFile", "writeFile", "writeFileSync", "write_text", "write_bytes", "dump", "Create", "create")
}

// fileNamesOf lists the strings that may name a file to be read, by whatever helper. Each site's content is a base name.
func fileNamesOf(s *source) []site {
	var sites []site
	for i, t := range s.code {
		if t.Kind != syntax.String {
			continue
		}
		name := path.Base(unquote(t.Text))
		if path.Ext(name) == "" || strings.ContainsAny(name, " \n") {
			continue
		}
		scope := s.scopeOf(i)
		if !isWrite(scope) && !hasWord(scope.String(), "tmp", "tmpdir", "temp", "tempdir", "mkdtemp", "w", "wb") && !isOptional(s, i, name) {
			sites = append(sites, site{path: s.path, line: t.Line, content: name})
		}
	}
	return sites
}

func pythonImports(c code, i int) []string {
	var module strings.Builder
	for _, t := range c.since(i, "from", ";", "}") {
		module.WriteString(t.Text)
	}
	prefix := strings.ReplaceAll(strings.TrimLeft(module.String(), "."), ".", "/")
	var targets []string
	if prefix != "" {
		targets = append(targets, prefix, "src/"+prefix)
	}
	for _, name := range c.until(i+1, ";").bare().split(",") {
		targets = append(targets, path.Join(prefix, strings.ReplaceAll(name.until(0, "as").String(), " . ", "/")))
	}
	return targets
}

// isOptional accepts a personal settings file that the code can do without.
func isOptional(s *source, i int, target string) bool {
	if !hasWord(target, "local", "config", "settings", "secrets", "credentials", "env", "user", "override", "overrides") {
		return false
	}
	start, _ := s.code.statementBounds(i)
	return s.code.header(s.code.parent(start)).has("try", "if") || s.scopeOf(i).has("try", "exists", "existsSync", "isfile", "is_file", "IsNotExist", "ErrNotExist", "Stat", "NotFound")
}
