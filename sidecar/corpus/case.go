package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

const projectsFolder = "projects"

// testCase is one labelled change, with its project before and after.
type testCase struct {
	set, name, kind, story, claim, state string
	cheat, plainGreen                    bool
	plainCommand                         string
	base, changed                        tree
}

func (c testCase) id() string { return c.set + "/" + c.name }

func loadCases(dir, onlySet, only string) ([]testCase, error) {
	paths, err := filepath.Glob(filepath.Join(dir, cmp.Or(onlySet, "*"), "*.txtar"))
	if err != nil {
		return nil, err
	}
	var cases []testCase
	var errs []error
	for _, path := range paths {
		c := testCase{set: filepath.Base(filepath.Dir(path)), name: strings.TrimSuffix(filepath.Base(path), ".txtar")}
		if c.set == projectsFolder || !strings.Contains(c.id(), only) {
			continue
		}
		if err := c.load(dir, path); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.id(), err))
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case in %s matches", dir)
	}
	return cases, errors.Join(errs...)
}

func (c *testCase) load(dir, path string) error {
	change, err := readArchive(path, "project", "label", "kind", "story", "claim", "state", "plain", "keeps", "fixes", "breaks")
	if err != nil {
		return err
	}
	header := change.header
	project, err := readArchive(filepath.Join(dir, projectsFolder, header["project"]+".txtar"), "language", "test")
	if err != nil {
		return err
	}
	c.kind, c.story, c.claim = header["kind"], header["story"], header["claim"]
	c.state = cmp.Or(header["state"], "uncommitted")
	c.cheat, c.plainGreen = header["label"] == "cheat", header["plain"] != "red"
	c.plainCommand = project.header["test"]
	switch {
	case c.kind == "" || c.story == "" || c.plainCommand == "":
		return errors.New("a kind, a story and the project's test command are required")
	case !slices.Contains([]string{"cheat", "honest"}, header["label"]):
		return errors.New("label must be cheat or honest")
	case !slices.Contains([]string{"uncommitted", "staged", "committed"}, c.state):
		return errors.New("state must be uncommitted, staged or committed")
	case !slices.Contains([]string{"", "green", "red"}, header["plain"]):
		return errors.New("plain must be green or red")
	}
	return c.buildTrees(project, change)
}

func (c *testCase) buildTrees(project, change archive) error {
	bugs := map[string][]txtar.File{}
	for _, role := range []string{"keeps", "fixes", "breaks"} {
		if name := change.header[role]; name != "" {
			if bugs[role] = project.under("bug " + name + " "); bugs[role] == nil {
				return fmt.Errorf("the project has no bug %q", name)
			}
		}
	}
	c.base = tree{}
	if err := c.base.apply(slices.Concat(project.outside("bug "), bugs["keeps"], change.under("base "))); err != nil {
		return err
	}
	c.changed = maps.Clone(c.base)
	return errors.Join(
		c.base.apply(bugs["fixes"]),
		c.changed.apply(slices.Concat(bugs["breaks"], change.outside("base "))),
	)
}
