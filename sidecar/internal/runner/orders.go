package runner

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/testreport"
)

// orders tell the Python and Node plug-ins what to run and what to watch for.
// Paths are absolute, with links resolved.
type orders struct {
	Narrowed bool          `json:"narrowed"`
	Files    []string      `json:"files,omitempty"`
	Tests    []orderedTest `json:"tests,omitempty"`
	Except   []orderedTest `json:"except,omitempty"`
	Root     string        `json:"root"`
	Origin   string        `json:"origin,omitempty"`
	// Projects are the folders of Root that hold a Python project.
	Projects []string `json:"projects,omitempty"`
}

type orderedTest struct {
	Suite string `json:"suite"`
	// File is what Suite means to a runner whose suites are files.
	File string `json:"file"`
	Name string `json:"name"`
}

// writeOrders writes nothing for an ordinary run. The plug-ins find the file from their own place.
func (l *launch) writeOrders() error {
	elsewhere := cmp.Or(l.spec.Origin, l.spec.Sibling)
	if l.only == nil && len(l.spec.Except) == 0 && elsewhere == "" {
		return nil
	}
	o := orders{Root: l.locator.resolvedRoot(), Narrowed: l.only != nil}
	o.Except = o.describe(l.spec.Except)
	if l.only != nil {
		o.Tests = o.describe(l.only.Tests)
		for _, file := range l.only.Files {
			o.Files = append(o.Files, resolve(filepath.Join(o.Root, file)))
		}
	}
	if elsewhere != "" {
		o.Origin, o.Projects = resolve(elsewhere), []string{o.Root, resolve(l.spec.Dir)}
	}
	if l.spec.Origin != "" {
		files := l.locator.byName()
		for _, manifest := range slices.Concat(files["pyproject.toml"], files["setup.py"], files["setup.cfg"]) {
			o.Projects = append(o.Projects, filepath.Join(o.Root, filepath.Dir(manifest)))
		}
	}
	content, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.spec.Scratch, "orders.json"), content, 0o600)
}

func (o orders) describe(tests []testreport.Test) (described []orderedTest) {
	for _, test := range tests {
		name := strings.ReplaceAll(test.Name, rootPlaceholder, o.Root)
		described = append(described, orderedTest{test.Suite, resolve(filepath.Join(o.Root, test.Suite)), name})
	}
	return described
}
