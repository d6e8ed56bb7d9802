package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"loopllm/sidecar/internal/store"
)

// Choose opens the likeliest of the folders that a host has named: one with
// approved checks, else a repository, else the first. If the process's own
// folder, here, lies in one of them, it is tried first. With none, it opens here.
func (f *Finder) Choose(ctx context.Context, named []string, here string) (*Workspace, error) {
	if len(named) == 0 {
		return f.Open(ctx, here)
	}
	if own, err := realFolder(here); err == nil && slices.ContainsFunc(named, func(dir string) bool { return holds(dir, own) }) {
		named = slices.Concat([]string{own}, named)
	}
	var best Place
	var failure error
	for _, dir := range named {
		place, err := f.Locate(ctx, dir)
		if err != nil {
			failure = errors.Join(failure, err)
			continue
		}
		if place.Repo != nil {
			if approval, _ := f.home.Approval(place.Repo.CommonDir); approval != nil {
				return f.Enter(ctx, place)
			}
		}
		if best.Root == "" || best.Repo == nil && place.Repo != nil {
			best = place
		}
	}
	// A repository that git cannot read must not pass for a plain folder.
	if best.Repo == nil && failure != nil {
		return nil, failure
	}
	return f.Enter(ctx, best)
}

func holds(dir, path string) bool {
	dir, err := realFolder(dir)
	return err == nil && Inside(dir, path) != ""
}

// Inside returns a path relative to a folder, with slashes, or "" if it lies outside.
func Inside(dir, path string) string {
	relative, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// FindLoop returns a loop and the store that has it. It looks in every project,
// because a loop may have been started by any server in any workspace.
func (f *Finder) FindLoop(ctx context.Context, id string) (store.Loop, *store.Store, error) {
	f.mu.Lock()
	open := slices.Collect(maps.Keys(f.stores))
	f.mu.Unlock()
	var unreadable error
	for _, paths := range []func() []string{func() []string { return open }, f.allStores} {
		for _, path := range paths() {
			loop, holder, err := f.loopIn(ctx, path, id)
			if err == nil {
				return loop, holder, nil
			} else if !errors.Is(err, store.ErrNoLoop) {
				unreadable = err
			}
		}
	}
	problem := fmt.Errorf("%w: %q", store.ErrNoLoop, id)
	if unreadable != nil {
		problem = fmt.Errorf("%w, unless it is in a store that could not be read (%w)", problem, unreadable)
	}
	return store.Loop{}, nil, problem
}

func (f *Finder) allStores() []string {
	if f.db != "" {
		return []string{f.db}
	}
	return f.home.Stores()
}

func (f *Finder) loopIn(ctx context.Context, path, id string) (store.Loop, *store.Store, error) {
	holder, err := f.store(ctx, path)
	if err != nil {
		return store.Loop{}, nil, err
	}
	loop, err := holder.Loop(ctx, id)
	return loop, holder, err
}
