package broker

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// withCatalog does nothing for a user who has never used the broker.
func withCatalog(ctx context.Context, finder *workspace.Finder, work func(store.Records) error) error {
	path := stateFile(finder, catalogName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	catalog, err := store.OpenCatalog(ctx, path)
	if err != nil {
		return err
	}
	defer catalog.Close()
	return catalog.Update(ctx, work)
}

// Sweep counts the tokens and grants that expired by a time, with those tokens' settled requests. With apply it deletes them.
func Sweep(ctx context.Context, finder *workspace.Finder, expiredBy time.Time, apply bool) (swept schema.BrokerSwept, err error) {
	if now := time.Now(); expiredBy.After(now) {
		expiredBy = now
	}
	err = withCatalog(ctx, finder, func(records store.Records) (err error) {
		if swept, err = records.Expired(ctx, expiredBy); err != nil || !apply {
			return err
		}
		return records.ClearExpired(ctx, expiredBy)
	})
	return swept, err
}

// FrozenTrees lists the trees that open reviews need.
func FrozenTrees(ctx context.Context, finder *workspace.Finder) (trees []string, err error) {
	err = withCatalog(ctx, finder, func(records store.Records) error {
		repositories, err := records.Registrations(ctx)
		for _, repository := range repositories {
			task, err := unfinishedTask(ctx, records, repository.ID)
			if err != nil {
				return err
			} else if task != nil && task.Phase == schema.PhaseReview {
				trees = append(trees, task.CandidateDigest)
			}
		}
		return err
	})
	return trees, err
}
