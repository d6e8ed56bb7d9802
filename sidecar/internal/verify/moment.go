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
	moment := store.Moment{At: time.Now()}
	var both errgroup.Group
	both.Go(func() (err error) { moment.Head, err = ws.Repo.Head(ctx); return err })
	both.Go(func() (err error) { moment.Tree, err = Tree(ctx, ws); return err })
	err := both.Wait()
	return moment, err
}

// AtHead is where the tree would stand with nothing uncommitted. Before the first commit it is Now.
func AtHead(ctx context.Context, ws *workspace.Workspace) (store.Moment, error) {
	head, err := ws.Repo.Head(ctx)
	if err != nil || head == "" {
		return Now(ctx, ws)
	}
	tree, err := openTree(ws)
	if err != nil {
		return store.Moment{}, err
	}
	// By way of an overlay, so that the tree without the audit file exists.
	id, err := tree.objects.Overlay(ctx, head, head, git.Overlay{Remove: []string{git.AuditFile}})
	return store.Moment{Tree: id, Head: head, At: time.Now()}, err
}
