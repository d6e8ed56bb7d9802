// Package workspace joins a folder to its repository, its project's state and
// its store. Use cases start from here.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// Finder opens workspaces, and owns the stores that it opens for them.
type Finder struct {
	home project.Home
	// db, if set, is the one store for every workspace.
	db string

	mu     sync.Mutex
	stores map[string]*store.Store
}

// NewFinder uses the store that db names, else LOOPLLM_DB, else each project's own.
func NewFinder(db string) (*Finder, error) {
	home, err := project.FindHome()
	if err != nil {
		return nil, err
	}
	if db == "" {
		db = os.Getenv("LOOPLLM_DB")
	}
	if db != "" {
		if db, err = filepath.Abs(db); err != nil {
			return nil, err
		}
	}
	return &Finder{home: home, db: db, stores: map[string]*store.Store{}}, nil
}

// NewFinderAt keeps all state under a folder, whatever the environment says.
func NewFinderAt(home string) *Finder {
	return &Finder{home: project.Home(home), stores: map[string]*store.Store{}}
}

// Home is the folder of the user's state and config.
func (f *Finder) Home() project.Home { return f.home }

// Close closes every store.
func (f *Finder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var errs []error
	for _, open := range f.stores {
		errs = append(errs, open.Close())
	}
	clear(f.stores)
	return errors.Join(errs...)
}

// Leave is for a process that is about to exit, and that runs too often to wait for the disk each time.
// It leaves open each store whose log is short. The next process reads that log, as after a crash.
func (f *Finder) Leave() {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.stores, func(_ string, open *store.Store) bool { return open.LogIsShort() })
}

// Place is a workspace whose store has not been opened.
type Place struct {
	// Root is the top of the working tree, or the folder itself outside a repository.
	Root string
	// Repo is nil outside a repository.
	Repo    *git.Repo
	Home    project.Home
	Project project.Project
	DB      string
}

// Workspace is a place with its store.
type Workspace struct {
	Place
	Store *store.Store
}

// Locate finds the place that holds a folder. It writes nothing.
func (f *Finder) Locate(ctx context.Context, dir string) (Place, error) {
	root, err := realFolder(dir)
	if err != nil {
		return Place{}, err
	}
	place := Place{Root: root, Home: f.home, DB: f.db}
	place.Repo, err = git.Open(ctx, root)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		place.Project = f.home.Project("", root)
	case err != nil:
		return Place{}, err
	default:
		place.Root, place.Project = place.Repo.Root, f.home.Project(place.Repo.Remote, place.Repo.CommonDir)
	}
	if place.DB == "" {
		place.DB = place.Project.Store()
	}
	return place, nil
}

func realFolder(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open the workspace %q: %w", dir, err)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the workspace %q is not a folder", dir)
	}
	return path, nil
}

// Open is Locate with the store opened.
func (f *Finder) Open(ctx context.Context, dir string) (*Workspace, error) {
	place, err := f.Locate(ctx, dir)
	if err != nil {
		return nil, err
	}
	return f.Enter(ctx, place)
}

// Enter opens a place's store.
func (f *Finder) Enter(ctx context.Context, place Place) (*Workspace, error) {
	open, err := f.store(ctx, place.DB)
	if err != nil {
		return nil, err
	}
	return &Workspace{Place: place, Store: open}, nil
}

func (f *Finder) store(ctx context.Context, path string) (*store.Store, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stores[path] == nil {
		open, err := store.Open(ctx, path)
		if err != nil {
			return nil, err
		}
		f.stores[path] = open
	}
	return f.stores[path], nil
}

// NeedRepo is an error outside a repository.
func (p Place) NeedRepo() error {
	if p.Repo == nil {
		return fmt.Errorf("%s is %w; PromptLoop judges git working trees", p.Root, git.ErrNoRepository)
	}
	return nil
}

// Paths says where the place's state is kept.
func (p Place) Paths() schema.Paths {
	return schema.Paths{
		ProjectID: p.Project.ID, Root: p.Root, Home: string(p.Home), Dir: p.Project.Dir,
		DB: p.DB, Logs: p.Project.Logs(), Status: p.Project.Status(),
		Config: filepath.Join(p.Root, config.FileName), SigningKey: p.Home.SigningKey(),
	}
}
