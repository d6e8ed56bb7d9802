//go:build unix

// Command kills sends SIGKILL at random moments to MCP servers, hooks, their workers and
// editor sidecars that share one store, and then looks for what was lost or left behind.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	lanes = 3
	// batch is how many kills come between two inspections.
	batch = 50
)

func main() {
	binary := flag.String("binary", "bin/loopllm", "the program to kill")
	count := flag.Int("count", 1000, "how many processes to kill")
	seed := flag.Uint64("seed", 1, "chooses the victims, the edits and the moments")
	flag.Parse()
	if err := run(*binary, *count, *seed); err != nil {
		fmt.Fprintf(os.Stderr, "kills, seed %d: %v\n", *seed, err)
		os.Exit(1)
	}
}

func run(binary string, count int, seed uint64) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	began := time.Now()
	w, err := newWorld(binary)
	if err != nil {
		return err
	}
	defer w.close()
	for round := 0; w.kills() < count; round++ {
		if err := w.killUntil(ctx, min(count, w.kills()+batch), seed, round); err != nil {
			return err
		}
		if err := w.inspect(ctx); err != nil {
			return fmt.Errorf("after %d kills: %w", w.kills(), err)
		}
	}
	return w.report(time.Since(began))
}

// killUntil works in new worktrees, and then removes them, as an agent's are: nobody runs there again.
func (w *world) killUntil(ctx context.Context, total int, seed uint64, round int) error {
	group, ctx := errgroup.WithContext(ctx)
	var roots []string
	for number := round * lanes; number < (round+1)*lanes; number++ {
		root := w.path(fmt.Sprint("trees/", number))
		if _, err := w.run("git", "worktree", "add", "--detach", root); err != nil {
			return err
		}
		roots = append(roots, root)
	}
	for i, root := range roots {
		l := &lane{world: w, root: root, random: rand.New(rand.NewPCG(seed, uint64(round*lanes+i)))}
		group.Go(func() error {
			for w.kills() < total && ctx.Err() == nil {
				if err := l.killOne(ctx); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	err := errors.Join(group.Wait(), w.awaitNone("hook workers", "hook --work", time.Minute))
	for _, root := range roots {
		_, removal := w.run("git", "worktree", "remove", "--force", root)
		err = errors.Join(err, removal)
	}
	return err
}
