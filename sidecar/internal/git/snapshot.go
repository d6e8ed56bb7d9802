package git

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Snapshot is the working tree at one moment.
type Snapshot struct {
	// Tree is the tree that `git add -A` would produce, but that edits hidden
	// from git and edits inside submodules count, and nested repositories don't.
	Tree string
	// Untracked lists the files in Tree that git does not track.
	Untracked []string
}

// Snapshot records the working tree, but for the untracked files that leaveOut picks.
func (o *Objects) Snapshot(ctx context.Context, leaveOut func(path string) bool) (Snapshot, error) {
	return o.snapshot(ctx, "", leaveOut)
}

// snapshot takes the prefix of a submodule's paths in the outermost repository.
func (o *Objects) snapshot(ctx context.Context, prefix string, leaveOut func(string) bool) (Snapshot, error) {
	index, err := o.newIndex()
	if err != nil {
		return Snapshot{}, err
	}
	defer index.remove()
	indexStamp, err := index.copyFrom(filepath.Join(o.repo.gitDir, "index"))
	if err != nil {
		return Snapshot{}, err
	}
	found, err := index.scan(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	if err := index.reveal(ctx, &found); err != nil {
		return Snapshot{}, err
	}
	if prefix == "" {
		found.drop(AuditFile)
	}

	var snapshot Snapshot
	for _, path := range found.untracked {
		if !leaveOut(prefix + path) {
			found.changed = append(found.changed, path)
			snapshot.Untracked = append(snapshot.Untracked, prefix+path)
		}
	}
	digest := o.digest(indexStamp, found)
	if snapshot.Tree = o.recall(digest); snapshot.Tree != "" {
		return snapshot, nil
	}
	if err := o.stage(ctx, index, found); err != nil {
		return Snapshot{}, err
	}
	inSubmodules, err := o.foldSubmodules(ctx, index, prefix, leaveOut)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot.Untracked = append(snapshot.Untracked, inSubmodules...)
	// --missing-ok keeps a partial clone from fetching blobs it doesn't need.
	snapshot.Tree, err = index.line(ctx, "write-tree", "--missing-ok")
	// A file may have changed while git read it.
	if err == nil && !o.namesOnly && digest != "" && o.digest(indexStamp, found) == digest {
		o.remember(digest, snapshot.Tree)
	}
	return snapshot, err
}

func (o *Objects) stage(ctx context.Context, index privateIndex, found differences) error {
	if err := index.update(ctx, found.deleted, "--force-remove"); err != nil {
		return err
	}
	flags := []string{"--add", "--remove", "--replace"}
	if o.namesOnly {
		flags = append(flags, "--info-only")
	}
	return index.update(ctx, found.changed, flags...)
}

// differences is how the working tree differs from an index.
type differences struct {
	changed, deleted, untracked []string
	// Git does not look at files with these flags.
	assumedUnchanged, skipped []string
	auditTracked              bool
}

func (d *differences) drop(path string) {
	same := func(other string) bool { return other == path }
	d.changed = slices.DeleteFunc(d.changed, same)
	d.untracked = slices.DeleteFunc(d.untracked, same)
	if d.auditTracked {
		d.deleted = append(d.deleted, path)
	}
}

// scan does the two halves of `git status` side by side: the stat of every
// tracked file, and the walk of the folders.
func (x privateIndex) scan(ctx context.Context) (differences, error) {
	var found differences
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return x.listEdits(ctx, &found) })
	group.Go(func() error { return x.listFiles(ctx, &found) })
	err := group.Wait()
	return found, err
}

func (x privateIndex) listEdits(ctx context.Context, found *differences) error {
	// On two processors, its many threads would keep the walk of the folders from one.
	records, err := x.withSettings(fmt.Sprint("core.preloadIndex=", runtime.NumCPU() > 2)).records(ctx, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty")
	for i := 0; i+1 < len(records); i += 2 {
		if records[i] == "D" {
			found.deleted = append(found.deleted, records[i+1])
		} else {
			found.changed = append(found.changed, records[i+1])
		}
	}
	return err
}

func (x privateIndex) listFiles(ctx context.Context, found *differences) error {
	return x.each(ctx, "", 0, func(record []byte) {
		tag, name := record[0], record[2:len(record)-1]
		found.auditTracked = found.auditTracked || tag != '?' && string(name) == AuditFile
		if tag == 'H' {
			return
		}
		path := string(name)
		if tag == '?' && !isNestedRepository(path) {
			found.untracked = append(found.untracked, path)
		}
		if tag == 'h' || tag == 's' {
			found.assumedUnchanged = append(found.assumedUnchanged, path)
		}
		if tag == 'S' || tag == 's' {
			found.skipped = append(found.skipped, path)
		}
	}, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
}

// reveal clears the flags that hide edits, and looks again.
func (x privateIndex) reveal(ctx context.Context, found *differences) error {
	if len(found.skipped) > 0 {
		sparse, err := x.lookUp(ctx, "config", "--type=bool", "core.sparseCheckout")
		if err != nil {
			return err
		}
		// The files that a sparse checkout leaves out are not deletions.
		found.skipped = slices.DeleteFunc(found.skipped, func(path string) bool {
			return sparse == "true" && !exists(filepath.Join(x.dir, path))
		})
	}
	if len(found.assumedUnchanged)+len(found.skipped) == 0 {
		return nil
	}
	if err := x.update(ctx, found.assumedUnchanged, "--no-assume-unchanged"); err != nil {
		return err
	}
	if err := x.update(ctx, found.skipped, "--no-skip-worktree"); err != nil {
		return err
	}
	found.changed, found.deleted = nil, nil
	return x.listEdits(ctx, found)
}
