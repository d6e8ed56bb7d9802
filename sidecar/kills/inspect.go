//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

// promise is a write that a victim answered for.
type promise struct {
	what string
	kept func(context.Context, *store.Store) (bool, error)
}

func (w *world) promise(made promise) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.promises = append(w.promises, made)
}

func loopKept(id string, steps int, ended bool) promise {
	return promise{fmt.Sprintf("loop %s with %d steps, ended: %t", id, steps, ended), func(ctx context.Context, db *store.Store) (bool, error) {
		loop, err := db.Loop(ctx, id)
		return len(loop.Steps) >= steps && (!ended || loop.End != nil), err
	}}
}

func verdictKept(root string, verdict schema.Verdict) promise {
	return promise{"the verdict on tree " + verdict.Tree, func(ctx context.Context, db *store.Store) (bool, error) {
		recorded, err := db.RecentVerdicts(ctx, root, math.MaxInt32)
		return slices.ContainsFunc(recorded, func(each store.RecordedVerdict) bool {
			return each.Verdict.Tree == verdict.Tree && each.Verdict.Status == verdict.Status
		}), err
	}}
}

func turnKept(root, conversation string) promise {
	return promise{"the prompt of " + conversation, func(ctx context.Context, db *store.Store) (bool, error) {
		turn, err := db.Turn(ctx, root, conversation)
		return turn.Start != nil, err
	}}
}

func stopKept(root, conversation string, status schema.Status) promise {
	return promise{"the stop of " + conversation, func(ctx context.Context, db *store.Store) (bool, error) {
		turn, err := db.Turn(ctx, root, conversation)
		if err != nil || turn.LastStop == nil {
			return false, err
		}
		return verdictKept(root, schema.Verdict{Tree: turn.LastStop.Tree, Status: status}).kept(ctx, db)
	}}
}

// inspect starts the program once more, in the main checkout, and then looks at all that the kills so far may have harmed.
func (w *world) inspect(ctx context.Context) error {
	if _, err := w.run(w.binary, "verify"); err != nil {
		return err
	}
	faults := []error{w.awaitNone("processes of checks", "", 5*time.Second)}
	for _, pattern := range []string{w.path("tmp/*"), filepath.Join(filepath.Dir(w.db), "scratch", "*")} {
		if left, _ := filepath.Glob(pattern); len(left) > 0 {
			faults = append(faults, fmt.Errorf("left behind: %q", left))
		}
	}
	db, err := store.Open(ctx, w.db)
	if err != nil {
		return err
	}
	defer db.Close()
	faults = append(faults, db.CheckIntegrity(ctx))
	for _, each := range w.promises {
		if kept, err := each.kept(ctx, db); !kept {
			faults = append(faults, errors.Join(errors.New("lost: "+each.what), err))
		}
	}
	return errors.Join(faults...)
}

// report fails a run that gave the kills nothing to harm.
func (w *world) report(took time.Duration) error {
	runs, err := os.ReadFile(w.path("runs"))
	if err != nil {
		return err
	}
	inScratch := strings.Count(string(runs), w.path("tmp"))
	fmt.Printf("%d kills in %s: %d MCP servers, %d editor sidecars, %d hooks, %d hook workers\n",
		w.kills(), took.Round(time.Second), w.killed["mcp-server"], w.killed["rpc"], w.killed["hook"], w.killed["hook worker"])
	fmt.Printf("%d checks started, %d in scratch checkouts\n", strings.Count(string(runs), "\n"), inScratch)
	if len(w.promises) == 0 || inScratch == 0 {
		return errors.New("no write was answered, or no check ran in a scratch checkout; raise -count")
	}
	fmt.Printf("%d answered writes, none lost; the store is sound; no process or checkout is left\n", len(w.promises))
	return nil
}
