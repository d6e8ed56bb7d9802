package broker

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Bind starts a task, in the coding phase, at the checkout's branch and HEAD. For an
// unfinished task it pins them anew. Either way no earlier token or grant holds.
func (b *Broker) Bind(ctx context.Context, repositoryID, taskID string, allowDetached bool) (bound schema.BrokerTask, err error) {
	if err := checkID("the task's id", taskID, maxIDBytes); err != nil {
		return bound, err
	}
	err = b.act(ctx, "task bind", taskID, func(records store.Records) error {
		repository, err := registered(ctx, records, repositoryID)
		if err != nil {
			return err
		}
		task, err := claimTask(ctx, records, repositoryID, taskID)
		if err != nil {
			return err
		}
		ws, err := b.pin(ctx, repository, &task)
		if err != nil {
			return err
		} else if task.BoundBranch == "" && !allowDetached {
			return fmt.Errorf("HEAD is detached in %s; check a branch out, or pass --allow-detached", ws.Root)
		}
		if task.Phase == schema.PhaseReview {
			if _, err := freeze(ctx, records, ws, repository, &task, ""); err != nil {
				return err
			}
		}
		task.BindingEpoch++
		bound = task.BrokerTask
		return rebind(ctx, records, repository, task, "the task was bound anew")
	})
	return bound, err
}

// claimTask returns the unfinished task of that id, or a new one whose epochs go on from any finished one's.
func claimTask(ctx context.Context, records store.Records, repositoryID, taskID string) (store.Binding, error) {
	current, err := unfinishedTask(ctx, records, repositoryID)
	switch {
	case err != nil:
		return store.Binding{}, err
	case current != nil && current.TaskID != taskID:
		return store.Binding{}, fmt.Errorf("the repository %s has the unfinished task %s; end it with `loopllm broker task finish --task %[2]s`", repositoryID, current.TaskID)
	case current != nil:
		return *current, nil
	}
	task := store.Binding{BrokerTask: schema.BrokerTask{TaskID: taskID, RepositoryID: repositoryID, Phase: schema.PhaseCoding, PhaseEpoch: 1}}
	earlier, err := records.Binding(ctx, taskID)
	if earlier != nil && !earlier.Completed {
		return task, fmt.Errorf("the task %s is bound to the repository %s; choose another id", taskID, earlier.RepositoryID)
	} else if earlier != nil {
		task.BindingEpoch, task.PhaseEpoch = earlier.BindingEpoch, earlier.PhaseEpoch+1
	}
	return task, err
}

func unfinishedTask(ctx context.Context, records store.Records, repositoryID string) (*store.Binding, error) {
	tasks, err := records.Bindings(ctx, repositoryID)
	if i := slices.IndexFunc(tasks, func(each store.Binding) bool { return !each.Completed }); i >= 0 {
		return &tasks[i], err
	}
	return nil, err
}

// pin notes in a task where the checkout stands, and which project this process takes it for.
func (b *Broker) pin(ctx context.Context, repository store.Registration, task *store.Binding) (*workspace.Workspace, error) {
	place, err := b.placeOf(ctx, repository)
	if err != nil {
		return nil, err
	}
	task.ProjectID, task.ProjectDir, task.DB = place.Project.ID, place.Project.Dir, place.DB
	now, err := identify(ctx, place.Repo)
	if err != nil {
		return nil, err
	}
	task.BoundBranch, task.BoundHead = now.Branch, now.Head
	return b.finder.Enter(ctx, place)
}

func rebind(ctx context.Context, records store.Records, repository store.Registration, task store.Binding, why string) error {
	return cmp.Or(records.Bind(ctx, task), revoke(ctx, records, repository, task.TaskID, why))
}

// revoke kills a task's tokens and grants for good. Nobody can retry their writes now, so it clears up after those.
func revoke(ctx context.Context, records store.Records, repository store.Registration, taskID, why string) error {
	return cmp.Or(abandonWrites(ctx, records, repository.Root, taskID), records.Revoke(ctx, taskID, why))
}

// liveTask returns an unfinished task and its repository.
func liveTask(ctx context.Context, records store.Records, id string) (store.Binding, store.Registration, error) {
	task, err := records.Binding(ctx, id)
	if task == nil {
		return store.Binding{}, store.Registration{}, cmp.Or(err, refuse("there is no task %.64q", id))
	} else if task.Completed {
		return *task, store.Registration{}, refuse("the task %s is finished", id)
	}
	repository, err := registered(ctx, records, task.RepositoryID)
	return *task, repository, err
}

// Finish ends a task. Ending it again changes nothing.
func (b *Broker) Finish(ctx context.Context, id string) (finished schema.BrokerTask, err error) {
	err = b.act(ctx, "task finish", id, func(records store.Records) error {
		task, repository, err := liveTask(ctx, records, id)
		if finished = task.BrokerTask; task.Completed {
			return nil
		} else if err != nil {
			return err
		}
		task.Completed, task.Hidden = true, ""
		finished = task.BrokerTask
		return rebind(ctx, records, repository, task, "the task is finished")
	})
	return finished, err
}
