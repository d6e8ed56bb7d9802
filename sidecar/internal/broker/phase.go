package broker

import (
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

// SetPhase moves a task to a phase, and pins the HEAD that its branch has now. Entering review takes a
// snapshot, which since may give a base. If that changes nothing, the tokens live on.
func (b *Broker) SetPhase(ctx context.Context, id string, phase schema.BrokerPhase, since string) (moved schema.BrokerTask, err error) {
	if phase != schema.PhaseCoding && phase != schema.PhaseReview {
		return moved, fmt.Errorf("the phase must be coding or review, not %q", phase)
	} else if phase == schema.PhaseCoding && since != "" {
		return moved, errors.New("only a review has a base")
	}
	if before, repository, err := liveTask(ctx, b.catalog.Records, id); err != nil {
		return moved, err
	} else if phase == schema.PhaseReview {
		if err := b.awaitChecks(ctx, repository, before); err != nil {
			return moved, err
		}
	}
	err = b.act(ctx, "task phase", id, func(records store.Records) error {
		before, repository, err := liveTask(ctx, records, id)
		if err != nil {
			return err
		}
		task := before
		ws, err := b.pin(ctx, repository, &task)
		if err != nil {
			return err
		} else if task.BoundBranch != before.BoundBranch {
			return fmt.Errorf("the task was bound on the branch %q, and %q is checked out; bind it again", before.BoundBranch, task.BoundBranch)
		}
		task.Phase, task.CandidateDigest, task.BaseCommit, task.BaseReason, task.FrozenAt, task.Hidden = phase, "", "", "", "", ""
		if phase == schema.PhaseReview {
			if _, err := freeze(ctx, records, ws, repository, &task, since); err != nil {
				return err
			}
		}
		moved, err = advance(ctx, records, repository, before, task)
		return err
	})
	return moved, err
}

// advance saves a task in a new phase epoch, unless it is as it was.
func advance(ctx context.Context, records store.Records, repository store.Registration, before, task store.Binding) (schema.BrokerTask, error) {
	same := task
	if same.FrozenAt, same.BaseReason = before.FrozenAt, before.BaseReason; same == before {
		return before.BrokerTask, nil
	}
	task.PhaseEpoch++
	return task.BrokerTask, rebind(ctx, records, repository, task, "the task has changed its phase or its snapshot")
}
