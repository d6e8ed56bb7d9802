package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Patch is one file's unified diff. Patch is empty for one that is binary or past the limits.
type Patch struct{ Path, Patch string }

const (
	// maxPatched is far more files than any reader gets through.
	maxPatched = 1000
	// pathsPerCall keeps the command line within Windows's limit.
	pathsPerCall = 50
)

// Patches diffs two commits or trees. An empty from stands for the empty tree.
func (o *Objects) Patches(ctx context.Context, from, to string) ([]Patch, error) {
	from, err := o.orEmptyTree(ctx, from)
	if err != nil {
		return nil, err
	}
	edits, err := o.Edits(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var patches []Patch
	var readable []string
	for _, edit := range edits {
		paths := slices.Compact([]string{cmp.Or(edit.OldPath, edit.Path), cmp.Or(edit.Path, edit.OldPath)})
		for _, path := range paths {
			if edit.Opaque || bytes.IndexByte(edit.Old, 0) >= 0 || bytes.IndexByte(edit.New, 0) >= 0 || len(readable) >= maxPatched {
				patches = append(patches, Patch{Path: path})
			} else {
				readable = append(readable, path)
			}
		}
	}
	for paths := range slices.Chunk(readable, pathsPerCall) {
		some, err := o.patch(ctx, from, to, paths)
		if err != nil {
			return nil, err
		}
		patches = append(patches, some...)
	}
	return patches, nil
}

func (o *Objects) patch(ctx context.Context, from, to string, paths []string) ([]Patch, error) {
	git := o.git.literally().withSettings("core.quotePath=false")
	// --text, or the change's own .gitattributes could hide a file as binary.
	out, err := git.pipe(ctx, "", slices.Concat([]string{"diff-tree", "-r", "-z", "--raw", "-p", "--no-renames", "--text", from, to, "--"}, paths)...)
	if err != nil {
		return nil, err
	}
	// The files are listed first, and their diffs follow in that order.
	listing, text, _ := strings.Cut(out, "\x00\x00")
	records, diffs := strings.Split(listing, "\x00"), strings.Split("\n"+text, "\ndiff --git ")[1:]
	if len(records) != 2*len(diffs) {
		return nil, fmt.Errorf("git diff-tree listed %d files and gave %d diffs", len(records)/2, len(diffs))
	}
	patches := make([]Patch, len(diffs))
	for i, diff := range diffs {
		patches[i] = Patch{Path: records[2*i+1], Patch: "diff --git " + strings.TrimSuffix(diff, "\n") + "\n"}
	}
	return patches, nil
}
