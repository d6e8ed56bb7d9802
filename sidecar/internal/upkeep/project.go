package upkeep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/turn"
	"loopllm/sidecar/internal/verify"
)

// project leaves all alone unless its stores can say what is needed.
func (c *collector) project(ctx context.Context, p project.Project, frozen []string) error {
	stores, err := c.finder.StoresOf(ctx, p)
	if err != nil {
		return err
	}
	needed := slices.Clone(frozen)
	for _, db := range stores {
		trees, err := db.NeededTrees(ctx, c.before)
		if err != nil {
			return err
		}
		needed = append(needed, trees...)
		if err := errors.Join(c.idleCaches(ctx, p, db), c.idleConversations(ctx, p, db)); err != nil {
			return err
		}
	}
	c.abandonedCheckouts(p)
	c.discardOldFiles(logs, p.Logs())
	clones, _ := os.ReadDir(p.AllSnapshots()) // no folder, no snapshots
	for _, clone := range clones {
		dir := filepath.Join(p.AllSnapshots(), clone.Name())
		files, err := git.Unneeded(ctx, dir, needed, c.before)
		for i := 0; i < len(files) && err == nil; i++ {
			err = c.discard(snapshots, files[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// idleCaches clears the builds of working trees that have not run for long.
func (c *collector) idleCaches(ctx context.Context, p project.Project, db *store.Store) error {
	runs, err := db.LastRuns(ctx)
	for root, began := range runs {
		if began < store.Timestamp(c.before) && !verify.BusyIn(p, root) {
			err = errors.Join(err, c.discard(caches, p.Cache(root)))
		}
	}
	return err
}

// abandonedCheckouts leaves the removal to verify, which holds off a new run meanwhile.
func (c *collector) abandonedCheckouts(p project.Project) {
	for _, folder := range verify.Abandoned(p) {
		c.measure(checkouts, folder)
	}
	if c.apply {
		verify.ClearAbandoned(p, "")
	}
}

func (c *collector) idleConversations(ctx context.Context, p project.Project, db *store.Store) error {
	idle, err := db.IdleTurns(ctx, c.before)
	c.count(conversations, len(idle), 0)
	if err != nil || !c.apply || len(idle) == 0 {
		return err
	}
	for _, each := range idle {
		p.ForgetLock(turn.StopLock(each[0], each[1]))
	}
	return db.ForgetIdleTurns(ctx, c.before)
}
