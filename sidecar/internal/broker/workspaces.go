package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

const (
	// DefaultGrantLife is how long a write grant waits to be used.
	DefaultGrantLife = 10 * time.Minute
	maxGrantLife     = time.Hour
	tokenLife        = 8 * time.Hour
	closedByClient   = "it was closed"
)

// Grant issues the right to open one code workspace. Only its hash is kept.
func (b *Broker) Grant(ctx context.Context, taskID string, life time.Duration) (schema.BrokerGrant, error) {
	if life <= 0 || life > maxGrantLife {
		return schema.BrokerGrant{}, errors.New("a grant's life must be positive and at most 1h")
	}
	expires := time.Now().Add(life)
	grant := schema.BrokerGrant{WriteGrant: "wg1." + rand.Text() + rand.Text(), TaskID: taskID, ExpiresAt: store.Timestamp(expires)}
	err := b.act(ctx, "workspace grant", taskID, func(records store.Records) error {
		task, repository, err := liveTask(ctx, records, taskID)
		if err = cmp.Or(err, needEnabled(repository)); err != nil {
			return err
		} else if task.Phase != schema.PhaseCoding {
			return fmt.Errorf("the task %s is in the review phase; run `loopllm broker task phase --task %[1]s --phase coding` first", taskID)
		}
		rules, err := rulesOf(ctx, records, repository)
		if err != nil {
			return err
		} else if slices.Equal(capabilities(schema.BrokerCode, rules), []string{canRead}) {
			grant.Notes = []string{"The repository's policy is read-only, so the client can change nothing. Give it another with `loopllm broker repository add --policy FILE`, and grant again."}
		}
		place, err := b.placeOf(ctx, repository)
		if err != nil {
			return err
		}
		grant.RepositoryID = repository.ID
		return cmp.Or(needUnmoved(ctx, place.Repo, task), records.AddGrant(ctx, hashOf([]byte(grant.WriteGrant)), taskID, expires))
	})
	return grant, err
}

func needEnabled(repository store.Registration) error {
	if !repository.Enabled {
		return refuse("the repository %s is disabled", repository.ID)
	}
	return nil
}

func needPhase(task store.Binding, phase schema.BrokerPhase) error {
	if task.Phase != phase {
		return refuse("the task %s is in the %s phase, and this needs the %s phase; only the user can change that", task.TaskID, task.Phase, phase)
	}
	return nil
}

// OpenWorkspace gives a client a token for one task.
func (b *Broker) OpenWorkspace(ctx context.Context, args schema.BrokerOpenArgs) (opened schema.BrokerOpened, err error) {
	line := entry{Tool: "workspace_open"}
	err = b.catalog.Update(ctx, func(records store.Records) error {
		lease, err := proposedLease(ctx, records, args)
		if err != nil {
			return err
		}
		earlier, err := records.LeaseOpenedBy(ctx, args.TaskID, args.RequestID)
		switch {
		case err != nil:
		case earlier == nil:
			err = admit(ctx, records, lease)
		case earlier.Mode != lease.Mode || earlier.GrantHash != lease.GrantHash || checkAlive(*earlier) != nil:
			err = refusal("this request_id has been used, with other arguments or for a workspace that has ended; use a new one")
		default:
			lease, opened.AlreadyApplied = *earlier, true
		}
		if err != nil {
			return err
		}
		opened.WorkspaceToken, opened.Scope = b.seal(tokenKind, "", lease.ID), scopeOf(lease)
		opened.Selection = schema.BrokerSelection{
			WorkspaceID: lease.ID, RepositoryID: args.RepositoryID, TaskID: args.TaskID, Mode: lease.Mode, ExpiresAt: lease.ExpiresAt,
		}
		line.BrokerScope = &opened.Scope
		rules, err := rulesOf(ctx, records, lease.Repository)
		if err == nil {
			opened.Selection.Capabilities = capabilities(lease.Mode, rules)
		}
		return err
	})
	return opened, b.answer(line, err)
}

func proposedLease(ctx context.Context, records store.Records, args schema.BrokerOpenArgs) (lease store.Lease, err error) {
	if err := checkID("request_id", args.RequestID, maxRequestIDBytes); err != nil {
		return lease, err
	}
	lease = store.Lease{ID: rand.Text(), RequestID: args.RequestID, Mode: args.Mode, ExpiresAt: store.Timestamp(time.Now().Add(tokenLife))}
	if grant := strings.TrimSpace(args.WriteGrant); grant != "" {
		lease.GrantHash = hashOf([]byte(grant))
	}
	if _, err := registered(ctx, records, args.RepositoryID); err != nil {
		return lease, err
	}
	if lease.Task, lease.Repository, err = liveTask(ctx, records, args.TaskID); err != nil {
		return lease, err
	} else if lease.Repository.ID != args.RepositoryID {
		return lease, refuse("the task %s is not in the repository %s", args.TaskID, args.RepositoryID)
	}
	return lease, needEnabled(lease.Repository)
}

// admit spends a grant only if the workspace opens, since a refusal undoes the transaction.
func admit(ctx context.Context, records store.Records, lease store.Lease) (err error) {
	switch {
	case lease.Mode == schema.BrokerCode:
		err = admitCoder(ctx, records, lease)
	case lease.GrantHash != "":
		err = refusal("a write_grant is only for the code mode")
	case lease.Mode == schema.BrokerReview:
		err = needPhase(lease.Task, schema.PhaseReview)
	}
	if err != nil {
		return err
	}
	return records.AddLease(ctx, lease)
}

func admitCoder(ctx context.Context, records store.Records, lease store.Lease) error {
	if err := needPhase(lease.Task, schema.PhaseCoding); err != nil {
		return err
	} else if lease.GrantHash == "" {
		return refusal("the code mode needs a write_grant; ask the user for one")
	}
	if used, err := records.UseGrant(ctx, lease.GrantHash, lease.Task.TaskID); !used {
		return cmp.Or(err, refuse("the write_grant is not this task's, or is used, expired or revoked; ask the user for a new one"))
	}
	other, err := records.Coder(ctx, lease.Task.TaskID)
	if other != nil {
		return refusal("this task has a code workspace already; close it, or ask the user to bind the task again")
	}
	return err
}

// CloseWorkspace kills a token. It waits for a write that is under way.
func (b *Broker) CloseWorkspace(ctx context.Context, args schema.BrokerCloseArgs) (closed schema.BrokerClosed, err error) {
	line := entry{Tool: "workspace_close"}
	err = b.catalog.Update(ctx, func(records store.Records) error {
		lease, err := b.leaseOf(ctx, records, args.WorkspaceToken)
		if err = cmp.Or(err, checkID("request_id", args.RequestID, maxRequestIDBytes)); err != nil {
			return err
		}
		line.BrokerScope = new(scopeOf(lease))
		closed = schema.BrokerClosed{WorkspaceID: lease.ID, Status: "closed", AlreadyApplied: lease.Ended != ""}
		return records.EndLease(ctx, lease.ID, closedByClient)
	})
	return closed, b.answer(line, err)
}
