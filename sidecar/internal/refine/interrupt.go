package refine

import (
	"context"
	"errors"
	"os"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// presenceOf lies beside the store, which several projects may share.
func presenceOf(ws *workspace.Workspace, run string) string { return ws.DB + "-run-" + run }

// settleDead closes the tasks and loops of runs whose process is gone.
func settleDead(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) error {
	runs, err := ws.Store.UnfinishedRuns(ctx)
	for _, id := range runs {
		if path := presenceOf(ws, id); project.IsGone(path) {
			err = errors.Join(err, interrupt(ctx, finder, ws, id, "Its process ended before it was done."))
			_ = os.Remove(path) // an empty file does no harm
		}
	}
	return err
}

func interrupt(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace, run, reason string) error {
	tasks, err := ws.Store.UnfinishedTasks(ctx, run)
	for i, task := range tasks {
		err = errors.Join(err, endLoop(ctx, finder, task, reason))
		tasks[i].State, tasks[i].Reason, tasks[i].UpdatedAt = schema.PipelineInterrupted, reason, store.Timestamp(time.Now())
	}
	if err != nil || len(tasks) == 0 {
		return err
	}
	return ws.Store.SaveTasks(ctx, "", tasks...)
}
