package git

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Item is what a tree holds at a path. It is zero if there is nothing.
type Item struct{ Mode, ID string }

// IsFile is false for a link and a submodule.
func (i Item) IsFile() bool { return regularFile(i.Mode, i.ID) != "" }

func itemOf(mode, id string) Item {
	if mode == "000000" {
		return Item{}
	}
	return Item{Mode: mode, ID: id}
}

// Entry is one file of a tree.
type Entry struct {
	Path string
	Item
	Size int64
}

// Entries lists a tree's regular files, sorted by path.
func (o *Objects) Entries(ctx context.Context, tree string) ([]Entry, error) {
	records, err := o.git.records(ctx, "ls-tree", "-r", "-z", "--long", tree)
	entries := make([]Entry, 0, len(records))
	for _, record := range records {
		// "mode type id size", a tab and the path.
		facts, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(facts)
		if size, err := strconv.ParseInt(fields[3], 10, 64); err == nil && itemOf(fields[0], fields[2]).IsFile() {
			entries = append(entries, Entry{Path: path, Item: itemOf(fields[0], fields[2]), Size: size})
		}
	}
	return entries, err
}

// ErrLongDiff means that a diff is over MaxReadBytes.
var ErrLongDiff = errors.New("the diff is over 64 MiB")

// DiffOnly is the unified diff of some changes. Git is given two trees that hold nothing else, so it can show nothing else.
func (o *Objects) DiffOnly(ctx context.Context, changes []Change) (string, error) {
	if len(changes) == 0 {
		return "", nil
	}
	from, err := o.treeOfItems(ctx, changes, func(change Change) Item { return change.Before })
	if err != nil {
		return "", err
	}
	to, err := o.treeOfItems(ctx, changes, func(change Change) Item { return change.After })
	if err != nil {
		return "", err
	}
	var diff boundedText
	// --text, or the change's own .gitattributes could hide a file as binary.
	err = o.git.withSettings("core.quotePath=false").stream(ctx, "", &diff, "diff-tree", "-r", "-p", "--no-renames", "--text", from, to, "--")
	if diff.overflowed {
		return "", ErrLongDiff
	}
	return diff.text.String(), err
}

func (o *Objects) treeOfItems(ctx context.Context, changes []Change, side func(Change) Item) (string, error) {
	index, err := o.newIndex()
	if err != nil {
		return "", err
	}
	defer index.remove()
	var entries strings.Builder
	for _, change := range changes {
		if item := side(change); item.ID != "" {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", item.Mode, item.ID, change.Path)
		}
	}
	if _, err := index.pipe(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return index.line(ctx, "write-tree", "--missing-ok")
}

type boundedText struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedText) Write(p []byte) (int, error) {
	if b.overflowed = b.text.Len()+len(p) > MaxReadBytes; b.overflowed {
		return 0, ErrLongDiff
	}
	return b.text.Write(p)
}
