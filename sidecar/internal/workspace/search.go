package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"loopllm/sidecar/internal/project"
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
	return find(ctx, f, id, (*store.Store).Loop, store.ErrNoLoop)
}

// FindPlan is FindLoop for a plan.
func (f *Finder) FindPlan(ctx context.Context, id string) (store.PlanReader, *store.Store, error) {
	return find(ctx, f, id, (*store.Store).Plan, store.ErrNoPlan)
}

func find[T any](ctx context.Context, f *Finder, id string, read func(*store.Store, context.Context, string) (T, error), absent error) (none T, _ *store.Store, _ error) {
	f.mu.Lock()
	open := slices.Collect(maps.Keys(f.stores))
	f.mu.Unlock()
	var unreadable error
	for _, paths := range []func() []string{func() []string { return open }, f.allStores} {
		for _, path := range paths() {
			holder, err := f.store(ctx, path)
			if err != nil {
				unreadable = err
			} else if found, err := read(holder, ctx, id); err == nil {
				return found, holder, nil
			} else if !errors.Is(err, absent) {
				unreadable = err
			}
		}
	}
	problem := fmt.Errorf("%w: %.100q", absent, id)
	if unreadable != nil {
		problem = fmt.Errorf("%w, unless it is in a store that could not be read (%w)", problem, unreadable)
	}
	return none, nil, problem
}

func (f *Finder) allStores() []string {
	if f.db != "" {
		return []string{f.db}
	}
	return f.home.Stores()
}

// StoresOf opens those that may speak of a project: its own, and the one that the user named. It creates neither.
func (f *Finder) StoresOf(ctx context.Context, p project.Project) ([]*store.Store, error) {
	var stores []*store.Store
	for _, path := range []string{p.Store(), f.db} {
		if _, err := os.Stat(path); err == nil {
			open, err := f.store(ctx, path)
			if err != nil {
				return nil, err
			}
			stores = append(stores, open)
		}
	}
	return stores, nil
}
