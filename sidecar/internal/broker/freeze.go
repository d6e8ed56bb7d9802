package broker

import (
	"context"
	"errors"
	"time"

	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// checksPatience is how long a change of phase waits for checks that are running.
const checksPatience = time.Minute

// awaitChecks keeps a snapshot from holding what running checks have half written.
func (b *Broker) awaitChecks(ctx context.Context, repository store.Registration, task store.Binding) error {
	ws, err := b.pin(ctx, repository, &task)
	for deadline := time.Now().Add(checksPatience); err == nil && verify.Busy(ws); err = ctx.Err() {
		if time.Now().After(deadline) {
			return errors.New("checks are still running in this checkout; try again when they have ended")
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// freeze notes a snapshot and its base in a task. It runs in a transaction, so that no client's write can come between.
func freeze(ctx context.Context, records store.Records, ws *workspace.Workspace, repository store.Registration, task *store.Binding, since string) (changeSet, error) {
	if err := abandonWrites(ctx, records, ws.Root, task.TaskID); err != nil {
		return changeSet{}, err
	}
	c, err := newCheckout(ctx, records, ws, repository)
	if err != nil {
		return changeSet{}, err
	}
	if task.CandidateDigest, err = verify.Tree(ctx, ws); err != nil {
		return changeSet{}, err
	}
	files, err := c.objects.Entries(ctx, task.CandidateDigest)
	if err != nil {
		return changeSet{}, err
	}
	hidden, err := notPlain(ws.Root, files)
	if err != nil {
		return changeSet{}, err
	}
	if task.Hidden, err = records.Keep(ctx, hidden); err != nil {
		return changeSet{}, err
	}
	task.FrozenAt, c.frozenFiles = store.Timestamp(time.Now()), without(files, hidden)
	return c.chooseBase(ctx, task, since)
}

// notPlain lists the files that a snapshot has taken through a hard link, or from a nested repository.
func notPlain(root string, files []git.Entry) ([]string, error) {
	dir, err := confine.Open(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	hidden := []string{}
	for _, file := range files {
		// A sparse checkout leaves files out.
		if _, err := dir.Stat(file.Path); err != nil && !errors.Is(err, confine.ErrAbsent) {
			hidden = append(hidden, file.Path)
		}
	}
	return hidden, nil
}

// chooseBase takes the base that a verdict would. If the reviewer could see no change from that, as on
// a clean default branch, it takes the last commit's parent, and failing that every file is new.
func (c *checkout) chooseBase(ctx context.Context, task *store.Binding, since string) (changes changeSet, err error) {
	if task.BaseCommit, task.BaseReason, err = verify.Base(ctx, c.ws, since); err != nil {
		return changes, err
	}
	fallbacks := [][2]string{{"", "there is no earlier commit that differs"}}
	if task.BoundHead != "" {
		last, err := c.ws.Repo.Log(ctx, 1, task.BoundHead)
		if err != nil {
			return changes, err
		} else if len(last[0].Parents) > 0 {
			fallbacks = append([][2]string{{last[0].Parents[0], "the last commit's parent, since the branch has no change of its own"}}, fallbacks...)
		}
	}
	for {
		changes, err = c.changes(ctx, frozen{c}, task.BaseCommit, task.CandidateDigest)
		if err != nil || len(changes.shown) > 0 || since != "" || len(fallbacks) == 0 || task.BaseCommit == "" {
			return changes, err
		}
		task.BaseCommit, task.BaseReason, fallbacks = fallbacks[0][0], fallbacks[0][1], fallbacks[1:]
	}
}
