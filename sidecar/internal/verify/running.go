package verify

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// ErrOvertaken ends an unattended run whose tree is no longer the working tree.
var ErrOvertaken = errors.New("files changed while the checks ran, so they were cancelled")

const (
	tallyPublished = time.Second
	overtakenPoll  = 200 * time.Millisecond
)

func runLock(root string) string { return "run " + root }

// Busy reports whether any process has a run under way in a working tree.
func Busy(ws *workspace.Workspace) bool { return BusyIn(ws.Project, ws.Root) }

// BusyIn is Busy for a working tree that may be gone.
func BusyIn(p project.Project, root string) bool { return p.Locked(runLock(root)) }

// running describes that run, or is nil.
func running(ctx context.Context, ws *workspace.Workspace) (*schema.Running, error) {
	if !Busy(ws) {
		return nil, nil
	}
	return ws.Store.Progress(ctx, ws.Root)
}

// publishProgress lets other processes follow this run. It goes on if they cannot.
func (v *verification) publishProgress(ctx context.Context) {
	published := schema.Running{Since: store.Timestamp(time.Now())}
	var last Progress
	var lastAt time.Time
	publish := func(progress Progress) {
		if progress.Doing != last.Doing || progress.Check != last.Check || progress != last && time.Since(lastAt) >= tallyPublished {
			last, lastAt, published.Doing = progress, time.Now(), progress.String()
			_ = v.ws.Store.SaveProgress(ctx, v.ws.Root, published)
		}
	}
	publish(Progress{Doing: "taking a snapshot"})
	tell := v.request.Progress
	v.request.Progress = func(progress Progress) {
		publish(progress)
		tell(progress)
	}
}

// Overtake tells an unattended run, if there is one, what the tree is now.
func Overtake(ctx context.Context, ws *workspace.Workspace, tree string) error {
	if !Busy(ws) {
		return nil
	}
	return ws.Store.WantTree(ctx, ws.Root, tree)
}

// wantTree is for a caller that finds a run under way. If it fails, that caller only waits longer.
func (v *verification) wantTree(ctx context.Context) {
	if now, err := v.tree.snapshot(ctx); err == nil {
		_ = Overtake(ctx, v.ws, now.Tree)
	}
}

// untilOvertaken ends a context once someone has asked about a newer tree, and nobody waits for this one.
func (v *verification) untilOvertaken(ctx context.Context) (context.Context, func()) {
	if v.request.Unattended == nil {
		return ctx, func() {}
	}
	v.following.Store(&v.request.Unattended.Tree)
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		compared := ""
		for wait := time.Until(v.request.Unattended.At); ; wait = overtakenPoll {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if wanted, _ := v.ws.Store.WantedTree(ctx, v.ws.Root); wanted != "" && wanted != compared {
				if compared = wanted; v.overtakenBy(ctx, wanted) {
					cancel(ErrOvertaken)
				}
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watching.Wait()
	}
}

// follow moves the run to a tree. An unattended run does not, since the agent's claim was about the old one.
func (v *verification) follow(ctx context.Context, tree string) error {
	if unattended := v.request.Unattended; unattended != nil && time.Now().After(unattended.At) && v.overtakenBy(ctx, tree) {
		return ErrOvertaken
	}
	v.following.Store(&tree)
	return nil
}

// overtakenBy overlooks the new files that the running checks may have written.
func (v *verification) overtakenBy(ctx context.Context, tree string) bool {
	changes, _ := v.tree.objects.Diff(ctx, *v.following.Load(), tree) // in doubt, the run goes on
	return slices.ContainsFunc(changes, func(file git.Change) bool {
		return !file.Added || couldBeSource(file.Path) && v.tree.cacheFolder(file.Path) == "" && buildFolder(file.Path) == ""
	})
}
