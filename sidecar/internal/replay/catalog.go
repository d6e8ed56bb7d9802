package replay

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// catalog finds the definitions behind the ids that runners report.
type catalog struct {
	all       []*definition
	byName    map[string][]*definition
	templates []template
	// packages maps a Go test file to its import path.
	packages map[string]string
}

// template is a JavaScript title with placeholders.
type template struct {
	*definition
	pattern *regexp.Regexp
}

func newCatalog() *catalog {
	return &catalog{byName: map[string][]*definition{}, packages: map[string]string{}}
}

func (c *catalog) add(f *file, s *source, read func(string) []byte) {
	tests := s.definitions()
	around := sync.OnceValue(func() surroundings { return s.surroundings(tests) })
	placeholder := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[a-zA-Z#]|\$\{[^}]*\}|\$[\w.]+`) })
	for _, d := range tests {
		d.file, d.body = f, sync.OnceValue(func() *body { return newBody(d, around()) })
		c.all, c.byName[d.name] = append(c.all, d), append(c.byName[d.name], d)
		if s.language == syntax.JavaScript && strings.ContainsAny(d.name, "%$") {
			pieces := placeholder().Split(d.name, -1)
			for i, piece := range pieces {
				pieces[i] = regexp.QuoteMeta(piece)
			}
			if pattern, err := regexp.Compile("(?s)(^| )" + strings.Join(pieces, ".*") + "$"); err == nil {
				c.templates = append(c.templates, template{d, pattern})
			}
		}
	}
	if s.language == syntax.Go {
		c.packages[s.path] = goImportPath(path.Dir(s.path), read)
	}
}

// find returns a test's definition, and the name of the subtest or case within it, if it is one.
func (c *catalog) find(test testreport.Test) (found *definition, subtest string) {
	best := -1
	consider := func(d *definition, groups, rest string) {
		if score := len(d.id()); score > best && c.isIn(d, test) && d.isGroupedAs(groups, test.Suite) {
			found, subtest, best = d, rest, score
		}
	}
	// Go's "TestA/sub", pytest's "Class::test[case]", Rust's "tests::name" and JUnit's "name()[1]".
	head, rest := test.Name, ""
	if at := strings.IndexAny(head, "/[( "); at > 0 {
		head, rest = head[:at], strings.Trim(head[at:], "/[]() ")
	}
	names := strings.FieldsFunc(head, func(r rune) bool { return r == ':' || r == '.' })
	for i, name := range names {
		for _, d := range c.byName[name] {
			if d.in.language != syntax.JavaScript {
				consider(d, strings.Join(names[:i], " "), strings.Join(names[i+1:], "::")+rest)
			}
		}
	}
	// A JavaScript name ends with the test's own title.
	for at := range len(test.Name) {
		if at > 0 && test.Name[at-1] != ' ' {
			continue
		}
		for _, d := range c.byName[test.Name[at:]] {
			if d.in.language == syntax.JavaScript {
				consider(d, test.Name[:at], "")
			}
		}
	}
	for _, t := range c.templates {
		if found == nil && t.pattern.MatchString(test.Name) {
			consider(t.definition, test.Name, test.Name)
		}
	}
	return found, subtest
}

func (c *catalog) isIn(d *definition, test testreport.Test) bool {
	name := d.in.path
	if importPath, isGo := c.packages[name]; isGo {
		return test.Suite == importPath || importPath == "" && (path.Dir(name) == "." || strings.HasSuffix(test.Suite, path.Dir(name)))
	}
	if d.in.language == syntax.Rust {
		return d.isInRustTarget(test)
	}
	for _, place := range []string{test.Suite, test.File} {
		if syntax.LanguageOf(place) != "" {
			return strings.HasSuffix("/"+name, "/"+place) || strings.HasSuffix(place, "/"+name)
		}
	}
	// A class is named after its file; a JavaScript suite is not.
	stem := path.Base(moduleOf(name))
	return d.in.language == syntax.JavaScript || slices.ContainsFunc(strings.Split(test.Suite, "."), func(part string) bool {
		return part == stem || slices.Contains(d.parents, part) && d.in.language != syntax.Python
	})
}

func (d *definition) isInRustTarget(test testreport.Test) bool {
	if d.file.role == syntax.Code || strings.Contains("/"+d.in.path, "/src/") {
		return strings.HasPrefix(test.Name, strings.Join(slices.Concat(rustModule(d.in.path), d.parents, []string{d.name}), "::")) ||
			strings.Contains(d.in.path, "src/bin/")
	}
	return !strings.Contains(test.Suite, "tests/") || strings.Count(test.Name, "::") > len(d.parents) ||
		strings.Contains(test.Suite, path.Base(d.in.path))
}

// isGroupedAs checks the classes or suites in a name against the definition's.
func (d *definition) isGroupedAs(groups, suite string) bool {
	if len(d.parents) == 0 {
		return groups == "" || d.in.language == syntax.Rust || strings.ContainsAny(d.name, "%$")
	}
	return !slices.ContainsFunc(d.parents, func(parent string) bool {
		return !strings.ContainsAny(parent, "%$") && !strings.Contains(suite+" "+groups, parent) &&
			(d.in.language != syntax.CLike || parent == d.parents[len(d.parents)-1])
	})
}
