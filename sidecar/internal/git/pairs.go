package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"strings"
)

// Pair is two trees that exist as objects.
type Pair struct{ From, To string }

// diffPairs diffs every pair in one process, and gives each line to the reader with its pair.
func (o *Objects) diffPairs(ctx context.Context, pairs []Pair, format []string, read func(pair Pair, line string)) error {
	headings := map[string]Pair{}
	var input strings.Builder
	for _, pair := range pairs {
		if heading := pair.From + " " + pair.To + "\n"; headings[heading] != pair {
			headings[heading] = pair
			input.WriteString(heading)
		}
	}
	if input.Len() == 0 {
		return nil
	}
	args := append(append([]string{"diff-tree", "--stdin", "-r", "--no-renames", "--ignore-submodules=none"}, format...), "--", ":(exclude)"+AuditFile)
	// The same bytes on every machine.
	git := o.withoutIndex().withSettings("core.quotePath=true", "diff.suppressBlankEmpty=false", "diff.indentHeuristic=true")
	var current Pair
	return git.each(ctx, input.String(), '\n', func(line []byte) {
		if pair, starts := headings[string(line)]; starts {
			current = pair
		} else {
			read(current, string(line))
		}
	}, args...)
}

// PatchIDs identifies the change of each pair wherever in its files it lies. Unlike
// git's patch-id it counts white space, which is code in Python. No change has no id.
func (o *Objects) PatchIDs(ctx context.Context, pairs []Pair) (map[Pair]string, error) {
	sums := map[Pair]hash.Hash{}
	var blobs string
	err := o.diffPairs(ctx, pairs, []string{"-p", "--full-index"}, func(pair Pair, line string) {
		switch {
		case strings.HasPrefix(line, "index "):
			blobs, line = line, ""
		case strings.HasPrefix(line, "Binary files "):
			line = blobs
		case strings.HasPrefix(line, "@@ "):
			line = "@@\n"
		}
		if sums[pair] == nil {
			sums[pair] = sha256.New()
		}
		_, _ = io.WriteString(sums[pair], line) // a hash takes everything
	})
	ids := make(map[Pair]string, len(sums))
	for pair, sum := range sums {
		ids[pair] = hex.EncodeToString(sum.Sum(nil)[:20])
	}
	return ids, err
}

// ChangedPaths lists the files that differ in each pair, quoted as git does if they are unusual.
func (o *Objects) ChangedPaths(ctx context.Context, pairs []Pair) (map[Pair][]string, error) {
	paths := map[Pair][]string{}
	err := o.diffPairs(ctx, pairs, []string{"--name-only"}, func(pair Pair, line string) {
		paths[pair] = append(paths[pair], strings.Trim(line, "\"\n"))
	})
	return paths, err
}

// MergesCleanly reports whether a tree is just what git makes of merging two commits. It needs git 2.38.
func (o *Objects) MergesCleanly(ctx context.Context, ours, theirs, tree string) (bool, error) {
	merged, err := o.git.lookUp(ctx, "merge-tree", "--write-tree", "--no-messages", ours, theirs)
	return merged == tree, err
}
