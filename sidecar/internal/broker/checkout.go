package broker

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const errCheckoutGone = refusal("the checkout is no longer where it was registered; ask the user")

// checkout is what follows from one registration and one binding, and is costly to work out for each call.
type checkout struct {
	repository store.Registration
	task       store.Binding
	ws         *workspace.Workspace
	rules      *policy.Rules
	objects    *git.Objects
	blobs      *git.Blobs
	// lastDiff spares each page of a diff from making it again.
	lastDiff  atomic.Pointer[madeDiff]
	committed atomic.Pointer[committed]

	thawing sync.Mutex
	// frozenFiles lists the snapshot's plain files by path, once it is thawed.
	frozenFiles []git.Entry
}

func newCheckout(ctx context.Context, records store.Records, ws *workspace.Workspace, repository store.Registration) (c *checkout, err error) {
	c = &checkout{repository: repository, ws: ws}
	if c.rules, err = rulesOf(ctx, records, repository); err != nil {
		return nil, err
	}
	if c.objects, err = ws.Repo.Objects(ws.Project.Snapshots(ws.Repo.CommonDir)); err != nil {
		return nil, err
	}
	c.blobs = c.objects.Blobs()
	return c, nil
}

func rulesOf(ctx context.Context, records store.Records, repository store.Registration) (*policy.Rules, error) {
	var kept terms
	if err := records.Kept(ctx, repository.Policy, &kept); err != nil {
		return nil, err
	}
	return policy.Compile(kept.Policy, kept.Guarded), nil
}

func (b *Broker) checkoutOf(ctx context.Context, lease store.Lease) (*checkout, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if known := b.checkouts[lease.Repository.ID]; known != nil && known.repository == lease.Repository && known.task == lease.Task {
		return known, nil
	}
	place, err := b.placeOf(ctx, lease.Repository)
	if err != nil {
		return nil, err
	}
	place.Project, place.DB = project.Project{ID: lease.Task.ProjectID, Dir: lease.Task.ProjectDir}, lease.Task.DB
	ws, err := b.finder.Enter(ctx, place)
	if err != nil {
		return nil, err
	}
	c, err := newCheckout(ctx, b.catalog.Records, ws, lease.Repository)
	if err == nil {
		c.task, b.checkouts[lease.Repository.ID] = lease.Task, c
	}
	return c, err
}

func (b *Broker) placeOf(ctx context.Context, repository store.Registration) (workspace.Place, error) {
	place, err := b.locate(ctx, repository.Root)
	if ctx.Err() != nil || workspace.Remedy(err) != "" {
		return place, cmp.Or(ctx.Err(), err)
	} else if err != nil || place.Root != repository.Root || place.Repo.CommonDir != repository.Clone {
		return place, errCheckoutGone
	}
	return place, nil
}

func identify(ctx context.Context, repo *git.Repo) (now schema.BrokerIdentity, err error) {
	if now.Branch, err = repo.CurrentBranch(ctx); err == nil {
		now.Head, err = repo.Head(ctx)
	}
	now.Detached = now.Branch == ""
	return now, err
}

func needUnmoved(ctx context.Context, repo *git.Repo, task store.Binding) error {
	now, err := identify(ctx, repo)
	if err == nil && (now.Branch != task.BoundBranch || now.Head != task.BoundHead) {
		return refusal("the branch or HEAD has moved since the task was bound; the user must bind it again")
	}
	return err
}
