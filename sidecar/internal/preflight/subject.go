package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/workspace"
)

// maxCommits is how many of a branch's commits are read.
const maxCommits = 1000

// fork is where a branch left its base.
type fork struct {
	ws      *workspace.Workspace
	objects *git.Objects
	base    git.Branch
	// head is HEAD's commit, and mergeBase the one that it shares with the base.
	head, mergeBase string
}

func findFork(ctx context.Context, ws *workspace.Workspace, revision string) (f fork, err error) {
	if err := ws.NeedRepo(); err != nil {
		return f, err
	}
	f.ws, f.base.Name = ws, revision
	if f.objects, err = ws.Repo.Objects(ws.Project.Snapshots(ws.Repo.CommonDir)); err != nil {
		return f, err
	}
	var both errgroup.Group
	both.Go(func() (err error) { f.head, err = ws.Repo.Head(ctx); return err })
	if revision != "" {
		f.base.Commit, err = ws.Repo.Commit(ctx, revision)
	} else {
		f.base, err = ws.Repo.DefaultBranch(ctx)
	}
	switch err = cmp.Or(both.Wait(), err); {
	case err != nil:
		return f, err
	case f.head == "":
		return f, errors.New("there is no commit yet, so there is nothing to compare the work with")
	case f.base.Commit == "":
		return f, errors.New("cannot tell the default branch; name the base")
	}
	if f.mergeBase, err = ws.Repo.MergeBase(ctx, f.base.Commit, "HEAD"); err == nil && f.mergeBase == "" {
		err = fmt.Errorf("HEAD shares no history with %q; in a shallow clone, run git fetch --unshallow", f.base.Name)
	}
	return f, err
}

// subject is the change from a fork to a snapshot. Its functions each ask git once, on first use.
type subject struct {
	fork
	tree  string
	files func() ([]*changeset.File, error)
	// commits are the branch's own, oldest first.
	commits     func() ([]git.Message, error)
	uncommitted func() ([]string, error)
	rules       func() (houseRules, error)
	leaks       func() (*leaks, error)
}

func (f fork) subjectAt(ctx context.Context, tree string) *subject {
	s := &subject{fork: f, tree: tree}
	s.files = sync.OnceValues(func() ([]*changeset.File, error) { return s.readFiles(ctx) })
	s.rules = sync.OnceValues(func() (houseRules, error) { return s.readRules(ctx) })
	s.leaks = sync.OnceValues(func() (*leaks, error) { return s.findLeaks(ctx) })
	s.commits = sync.OnceValues(func() ([]git.Message, error) {
		commits, err := f.ws.Repo.Messages(ctx, maxCommits, f.head, "^"+f.base.Commit)
		slices.Reverse(commits)
		return commits, err
	})
	s.uncommitted = sync.OnceValues(func() ([]string, error) {
		changes, err := f.objects.Diff(ctx, f.head, tree)
		paths := make([]string, len(changes))
		for i, change := range changes {
			paths[i] = change.Path
		}
		return paths, err
	})
	return s
}

func (s *subject) readFiles(ctx context.Context) ([]*changeset.File, error) {
	hunks := map[string][]changeset.Hunk{}
	var both errgroup.Group
	both.Go(func() error {
		return s.objects.EachHunk(ctx, s.mergeBase, s.tree, func(hunk git.Hunk) {
			hunks[hunk.Path] = append(hunks[hunk.Path], changeset.Hunk{OldLine: hunk.OldLine, Removed: hunk.Removed, Line: hunk.Line, Added: hunk.Added})
		})
	})
	edits, err := s.objects.Edits(ctx, s.mergeBase, s.tree)
	if err = cmp.Or(both.Wait(), err); err != nil {
		return nil, err
	}
	files := make([]*changeset.File, len(edits))
	for i, edit := range edits {
		files[i] = changeset.NewFile(syntax.Edit(edit), hunks[cmp.Or(edit.Path, edit.OldPath)])
	}
	return files, nil
}

func (s *subject) messages() ([]string, error) {
	commits, err := s.commits()
	var texts []string
	for _, commit := range commits {
		if commit.Parents <= 1 {
			texts = append(texts, commit.Text)
		}
	}
	return texts, err
}
