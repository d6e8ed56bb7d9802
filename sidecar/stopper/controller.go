package stopper

import (
	"context"
	"errors"
	"path/filepath"

	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Controller runs loops. Its zero value has no store: it learns nothing, and
// touches no file unless a task has a Dir.
type Controller struct {
	store *store.Store
	// path is the store that Open was given, and root the project that OpenProject was.
	path, root string
}

// Open returns a Controller that learns in the SQLite file at path, which it
// creates if need be. Any number of processes may share the file.
func Open(ctx context.Context, path string) (*Controller, error) {
	if path == "" {
		return nil, errors.New("the store's path is empty")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Controller{store: db, path: path}, nil
}

// OpenProject returns a Controller that learns in the store which the loopllm command uses in dir.
func OpenProject(ctx context.Context, dir string) (*Controller, error) {
	finder, err := workspace.NewFinder("")
	if err != nil {
		return nil, err
	}
	place, err := finder.Locate(ctx, dir)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, place.DB)
	if err != nil {
		return nil, err
	}
	return &Controller{store: db, root: place.Root}, nil
}

// Close closes the store, if there is one. A loop that has not ended teaches it nothing.
func (c *Controller) Close() error {
	if c.store == nil {
		return nil
	}
	return c.store.Close()
}

// withFinder opens the user's state for one call, so that a loop holds nothing open between steps.
func withFinder[T any](db string, call func(*workspace.Finder) (T, error)) (none T, _ error) {
	finder, err := workspace.NewFinder(db)
	if err != nil {
		return none, err
	}
	defer finder.Close()
	return call(finder)
}

func openRepository(ctx context.Context, finder *workspace.Finder, dir string) (*workspace.Workspace, error) {
	place, err := finder.Locate(ctx, dir)
	if err == nil {
		err = place.NeedRepo()
	}
	if err != nil {
		return nil, err
	}
	return finder.Enter(ctx, place)
}
