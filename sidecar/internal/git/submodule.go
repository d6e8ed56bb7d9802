package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const gitlinkMode = "160000"

// foldSubmodules points each edited submodule's entry at a commit of its
// working tree. It returns the untracked files that those commits hold.
func (o *Objects) foldSubmodules(ctx context.Context, index privateIndex, prefix string, leaveOut func(string) bool) ([]string, error) {
	paths, err := index.checkedOutSubmodules(ctx)
	if err != nil {
		return nil, err
	}
	var untracked, entries []string
	for _, path := range paths {
		commit, files, err := o.commitSubmodule(ctx, path, prefix+path+"/", leaveOut)
		if err != nil {
			return nil, fmt.Errorf("submodule %s: %w", path, err)
		}
		untracked = append(untracked, files...)
		if commit != "" {
			entries = append(entries, gitlinkMode+" "+commit+"\t"+path+"\x00")
		}
	}
	if len(entries) > 0 {
		_, err = index.pipe(ctx, strings.Join(entries, ""), "update-index", "-z", "--index-info")
	}
	return untracked, err
}

func (x privateIndex) checkedOutSubmodules(ctx context.Context) ([]string, error) {
	if !exists(filepath.Join(x.dir, ".gitmodules")) {
		return nil, nil
	}
	// The index is asked, not .gitmodules, which a merge can leave unreadable.
	records, err := x.records(ctx, "ls-files", "-z", "--stage")
	var paths []string
	for _, record := range records {
		if _, path, _ := strings.Cut(record, "\t"); strings.HasPrefix(record, gitlinkMode) && hasDotGit(filepath.Join(x.dir, path)) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths), err
}

// commitSubmodule returns a commit of the submodule's edits, or "" if it has
// none. The same edits always give the same commit.
func (o *Objects) commitSubmodule(ctx context.Context, path, prefix string, leaveOut func(string) bool) (string, []string, error) {
	repo, err := Open(ctx, filepath.Join(o.repo.Root, path))
	if err != nil {
		return "", nil, err
	}
	if repo.Root == o.repo.Root {
		return "", nil, fmt.Errorf("its .git is not a repository")
	}
	objects, err := repo.Objects(o.dir)
	if err != nil {
		return "", nil, err
	}
	snapshot, err := objects.snapshot(ctx, prefix, leaveOut)
	if err != nil {
		return "", nil, err
	}
	head, err := repo.Log(ctx, 1, "HEAD")
	if err != nil || head[0].StoredTree == snapshot.Tree {
		return "", nil, err
	}
	const signature = "loopllm <> 0 +0000"
	text := fmt.Sprintf("tree %s\nparent %s\nauthor %s\ncommitter %[3]s\n\nsnapshot\n", snapshot.Tree, head[0].ID, signature)
	commit, err := objects.git.pipe(ctx, text, "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(commit), snapshot.Untracked, err
}
