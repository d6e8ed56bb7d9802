package doctor

import (
	"context"

	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/workspace"
)

func (v *visit) legacy(ctx context.Context, place workspace.Place) {
	const name = "old store"
	for _, path := range legacy.Find(place) {
		if path == place.DB {
			continue // the store's own examination says whose it is
		}
		// If this project's own store cannot be read, that has been said already.
		switch standing, _ := legacy.Examine(ctx, v.Finder, place, path); standing {
		case legacy.NotImported:
			v.warn(name, "The Python tool left "+path+", which has not been imported here.", "Run `loopllm migrate-legacy`, or move the file away if you do not want it.")
		case legacy.ChangedSince:
			v.warn(name, path+" has changed since it was imported.", "Stop the Python tool, and run `loopllm migrate-legacy` again.")
		case legacy.UpToDate:
			v.ok(name, path+" has been imported.")
		}
	}
}
