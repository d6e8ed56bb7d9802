package verify

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Tree takes a snapshot of a workspace's tree.
func Tree(ctx context.Context, ws *workspace.Workspace) (string, error) {
	tree, err := openTree(ws)
	if err != nil {
		return "", err
	}
	taken, err := tree.snapshot(ctx)
	return taken.Tree, err
}

// Now is where a workspace's tree stands.
func Now(ctx context.Context, ws *workspace.Workspace) (store.Moment, error) {
	tree, err := openTree(ws)
	if err != nil {
		return store.Moment{}, err
	}
	return tree.now(ctx)
}

// Glance is Now for a caller that looks often. Its tree can be compared, but not read or checked out.
func Glance(ctx context.Context, ws *workspace.Workspace) (store.Moment, error) {
	tree, err := openTree(ws)
	if err != nil {
		return store.Moment{}, err
	}
	tree.objects = tree.objects.NamesOnly()
	return tree.now(ctx)
}

func (t *workingTree) now(ctx context.Context) (store.Moment, error) {
	moment := store.Moment{At: time.Now()}
	var taken snapshot
	var both errgroup.Group
	both.Go(func() (err error) { moment.Head, err = t.ws.Repo.Head(ctx); return err })
	both.Go(func() (err error) { taken, err = t.snapshot(ctx); return err })
	err := both.Wait()
	moment.Tree = taken.Tree
	return moment, err
}

// Edited lists the files that were changed between two moments, other than by a pull, checkout or rebase.
func Edited(ctx context.Context, ws *workspace.Workspace, from, to store.Moment) ([]string, error) {
	tree, err := openTree(ws)
	if err != nil {
		return nil, err
	}
	changes, err := tree.ownChanges(ctx, from, to.Head, to.Tree)
	return paths(changes), err
}

// FileAt returns a file as a commit or snapshot has it. It is empty if there is none.
func FileAt(ctx context.Context, ws *workspace.Workspace, tree, path string) ([]byte, error) {
	working, err := openTree(ws)
	if err != nil {
		return nil, err
	}
	files, err := working.objects.ReadFiles(ctx, tree, path)
	return files[path], err
}

// AtHead is where the tree would stand with nothing uncommitted. Before the first commit it is Now.
func AtHead(ctx context.Context, ws *workspace.Workspace) (store.Moment, error) {
	head, err := ws.Repo.Head(ctx)
	if err != nil || head == "" {
		return Now(ctx, ws)
	}
	return atCommit(ctx, ws, head, time.Now())
}

func atCommit(ctx context.Context, ws *workspace.Workspace, head string, at time.Time) (store.Moment, error) {
	tree, err := openTree(ws)
	if err != nil {
		return store.Moment{}, err
	}
	// By way of an overlay, so that the tree without the audit file exists.
	id, err := tree.objects.Overlay(ctx, head, head, git.Overlay{Remove: []string{git.AuditFile}})
	return store.Moment{Tree: id, Head: head, At: at}, err
}

// AtFork is where a working tree left the history of a commit, for one that was not looked at then.
func AtFork(ctx context.Context, ws *workspace.Workspace, commit string, at time.Time) (store.Moment, error) {
	if commit == "" {
		return AtHead(ctx, ws)
	}
	fork, err := (&verification{ws: ws}).mergeBase(ctx, commit)
	if err != nil || fork == "" {
		return AtHead(ctx, ws)
	}
	return atCommit(ctx, ws, fork, at)
}
