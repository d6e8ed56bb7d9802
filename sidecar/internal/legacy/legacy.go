// Package legacy imports the stores of the Python loopllm. That tool ran no
// check, so all that comes from it is testimony.
package legacy

import (
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const oldestSchema, newestSchema = 5, 7

// source is an old store that has been opened.
type source struct {
	path string
	*store.PythonStore
}

// Migrate imports the store that from names, or else all that Find gives.
func Migrate(ctx context.Context, finder *workspace.Finder, place workspace.Place, from string) (schema.Migration, error) {
	done := schema.Migration{Into: place.DB, Sources: []schema.MigratedStore{}}
	if err := checkTarget(ctx, place); err != nil {
		return done, err
	}
	sources, err := openSources(ctx, place, from)
	for _, each := range sources {
		defer each.Close()
	}
	if err != nil || len(sources) == 0 {
		return done, err
	}
	ws, err := finder.Enter(ctx, place)
	if err != nil {
		return done, err
	}
	plans, err := plan.NewConverter(ctx, ws)
	if err != nil {
		return done, err
	}
	for _, each := range sources {
		if err := each.readThrough(ctx); err != nil {
			return done, unreadable(each.path, err)
		}
	}
	for _, each := range sources {
		taken, err := (&migration{db: ws.Store, plans: plans, from: each}).run(ctx)
		if err != nil {
			return done, fmt.Errorf("the import of %s stopped; another run goes on from there: %w", each.path, err)
		}
		done.Sources = append(done.Sources, taken)
	}
	return done, nil
}

// checkTarget is for a LOOPLLM_DB that is left over from the Python tool. Even to
// refuse that store as ours, we would open it and fold its log in.
func checkTarget(ctx context.Context, place workspace.Place) error {
	path, err := realFile(place.DB)
	if err != nil || place.DB == place.Project.Store() {
		return nil
	}
	old, err := store.OpenPython(ctx, path)
	if err != nil {
		return nil // opening it as ours says what is wrong, if anything is
	}
	old.Close()
	return fmt.Errorf("the store to import into, %s, is the Python tool's own; drop --db or LOOPLLM_DB, and name it with --from", place.DB)
}

// openSources returns what it has opened even with an error.
func openSources(ctx context.Context, place workspace.Place, from string) (sources []source, _ error) {
	paths := Find(place)
	if from != "" {
		path, err := named(from)
		if err != nil {
			return nil, unreadable(from, err)
		}
		paths = []string{path}
	}
	for _, path := range paths {
		old, err := store.OpenPython(ctx, path)
		if from == "" && errors.Is(err, store.ErrNotPython) {
			continue
		} else if err != nil {
			return sources, unreadable(path, err)
		}
		sources = append(sources, source{path, old})
		if old.Schema < oldestSchema || old.Schema > newestSchema {
			return sources, unreadable(path, fmt.Errorf("it has schema %d, and only %d to %d can be read", old.Schema, oldestSchema, newestSchema))
		}
	}
	return sources, nil
}

// unreadable does not wrap its cause, or the old store's damage would be taken for our own store's.
func unreadable(path string, cause error) error {
	return fmt.Errorf("cannot read %s, so nothing was imported: %s", path, cause.Error())
}
