package git

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Overlay is changes to lay on a tree.
type Overlay struct {
	// Copy maps a path to the path in another tree whose file it takes.
	Copy   map[string]string
	Write  map[string][]byte
	Remove []string
}

type entry struct{ mode, id string }

func (c client) entries(ctx context.Context, tree string, paths ...string) (map[string]entry, error) {
	records, err := c.literally().records(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", tree, "--"}, paths...)...)
	entries := make(map[string]entry, len(records))
	for _, record := range records {
		// "mode type id", a tab, and the path.
		head, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		entries[path] = entry{mode: fields[0], id: fields[2]}
	}
	return entries, err
}

// entriesOf holds at least the paths that a tree has. For a few, it spares listing the tree.
func (c client) entriesOf(ctx context.Context, tree string, paths []string) (map[string]entry, error) {
	const commandLineBytes = 16 << 10
	if len(paths) == 0 {
		return map[string]entry{}, nil
	} else if len(strings.Join(paths, " ")) > commandLineBytes {
		paths = nil
	}
	return c.entries(ctx, tree, paths...)
}

// Overlay returns the tree that results from laying changes on one. Copies come from other.
func (o *Objects) Overlay(ctx context.Context, tree, other string, overlay Overlay) (string, error) {
	own, err := o.git.entriesOf(ctx, tree, slices.Collect(maps.Keys(overlay.Write)))
	if err != nil {
		return "", err
	}
	others, err := o.git.entriesOf(ctx, other, slices.Collect(maps.Values(overlay.Copy)))
	if err != nil {
		return "", err
	}
	var lines strings.Builder
	set := func(path string, to entry) {
		own[path] = to
		fmt.Fprintf(&lines, "%s %s\t%s\x00", to.mode, to.id, path)
	}
	// Removals first, so that a file may take the place of a folder.
	for _, path := range overlay.Remove {
		set(path, entry{mode: "0", id: strings.Repeat("0", len(tree))})
		delete(own, path)
	}
	for path, source := range overlay.Copy {
		if from, found := others[source]; found {
			set(path, from)
		}
	}
	for path, content := range overlay.Write {
		id, err := o.git.pipe(ctx, string(content), "hash-object", "-w", "--stdin")
		if err != nil {
			return "", err
		}
		set(path, entry{mode: cmp.Or(own[path].mode, "100644"), id: strings.TrimSpace(id)})
	}

	index, err := o.newIndex()
	if err != nil {
		return "", err
	}
	defer index.remove()
	if _, err := index.line(ctx, "read-tree", "--no-sparse-checkout", tree); err != nil {
		return "", err
	}
	if _, err := index.pipe(ctx, lines.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return index.line(ctx, "write-tree", "--missing-ok")
}
