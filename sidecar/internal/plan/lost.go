package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
)

const onPurpose = ". If it was replaced on purpose, tell the user, and call loopllm_verify for a verdict on this tree"

// leftBehind gives a note for each working tree whose work passed and is partly not in the
// final tree. It is an error if that work is lost in every file.
func leftBehind(ctx context.Context, plan store.Plan, at site, final string) (notes []string, _ error) {
	objects, err := at.Repo.Objects(at.Project.Snapshots(at.Repo.CommonDir))
	if err != nil {
		return nil, err
	}
	whole, parts := &change{objects: objects, from: at.tree.First.Tree, to: final}, map[string]*change{}
	err = whole.readFiles(ctx)
	for root, tree := range plan.Trees {
		if parts[root] = (&change{objects: objects, from: tree.First.Tree, to: tree.Last.Tree}); err == nil {
			err = parts[root].readFiles(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, root := range slices.Sorted(maps.Keys(parts)) {
		missing, lost, err := parts[root].missingFrom(ctx, whole, slices.Collect(maps.Values(parts)))
		switch {
		case err != nil:
			return nil, err
		case len(missing) == 0:
		case lost < len(parts[root].files):
			notes = append(notes, fmt.Sprintf("Some of the work that passed in %s is not in this tree: %s.", root, plain.Some(missing)))
		case root == at.Root:
			return nil, fmt.Errorf("the work that passed (%s) is no longer in %s; restore it first"+onPurpose, plain.Some(missing), root)
		default:
			return nil, fmt.Errorf("the work that passed in %s (%s) is not in %s; bring it over with git first"+onPurpose, root, plain.Some(missing), at.Root)
		}
	}
	return notes, nil
}

// change is what differs between two trees.
type change struct {
	objects  *git.Objects
	from, to string
	files    map[string]bool
	// lines has each file's lines, with the number of copies gained or, below zero, lost. It is nil until read.
	lines map[string]map[string]int
}

func (c *change) readFiles(ctx context.Context) error {
	changes, err := c.objects.Diff(ctx, c.from, c.to)
	c.files = map[string]bool{}
	for _, each := range changes {
		c.files[each.Path] = true
	}
	return err
}

// readLines leaves out spacing, which a merge or a formatter may change.
func (c *change) readLines(ctx context.Context) error {
	if c.lines != nil {
		return nil
	}
	c.lines = map[string]map[string]int{}
	tally := func(from, to string, by int) error {
		return c.objects.EachHunk(ctx, from, to, func(hunk git.Hunk) {
			if c.lines[hunk.Path] == nil {
				c.lines[hunk.Path] = map[string]int{}
			}
			counts := c.lines[hunk.Path]
			for line := range strings.Lines(hunk.Text) {
				line = strings.Join(strings.Fields(line), "")
				if counts[line] += by; line == "" || counts[line] == 0 {
					delete(counts, line)
				}
			}
		})
	}
	if err := tally(c.from, c.to, 1); err != nil {
		return err
	}
	return tally(c.to, c.from, -1) // a hunk has the text of its added lines alone
}

// missingFrom names the files in which whole lacks some of this part, and counts those where it is plainly lost.
// A file that only this part changed, and that has changed again, was worked on further.
func (c *change) missingFrom(ctx context.Context, whole *change, parts []*change) (missing []string, lost int, _ error) {
	since := change{objects: c.objects, from: c.to, to: whole.to}
	if err := since.readFiles(ctx); err != nil {
		return nil, 0, err
	}
	var shared []string
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		switch {
		case !since.files[path]:
		case !whole.files[path]:
			missing, lost = append(missing, path), lost+1
		case slices.ContainsFunc(parts, func(other *change) bool { return other != c && other.files[path] }):
			shared = append(shared, path)
		}
	}
	if len(shared) == 0 {
		return missing, lost, nil
	}
	for _, each := range append(parts, whole) {
		if err := each.readLines(ctx); err != nil {
			return nil, 0, err
		}
	}
	kept := whole.edits()
	for _, path := range shared {
		absent, all := 0, len(c.lines[path])
		for line, copies := range c.lines[path] {
			if !kept[edit{line, copies > 0}] {
				absent++
			}
		}
		if absent == 0 {
			continue
		}
		missing = append(missing, fmt.Sprintf("%d of %d changed lines in %s", absent, all, path))
		if 2*absent > all && !whole.reworks(path, parts) {
			lost++
		}
	}
	return missing, lost, nil
}

type edit struct {
	line  string
	added bool
}

// edits pools all files, so that code which was moved to another is still found.
func (c *change) edits() map[edit]bool {
	all := map[edit]bool{}
	for _, lines := range c.lines {
		for line, copies := range lines {
			all[edit{line, copies > 0}] = true
		}
	}
	return all
}

// reworks reports that a file has gained a line which no part wrote, as when a conflict is resolved by hand.
func (c *change) reworks(path string, parts []*change) bool {
	for line, copies := range c.lines[path] {
		if copies > 0 && !slices.ContainsFunc(parts, func(part *change) bool { return part.lines[path][line] > 0 }) {
			return true
		}
	}
	return false
}
