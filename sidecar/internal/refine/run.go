package refine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// run is a job under way. It is named after its whole task, and holds a lock
// for as long as it lives. The system releases that if the process dies.
type run struct {
	Job
	whole *schema.PipelineTask
	parts []*schema.PipelineTask
}

// runLock lies beside the store, which several projects may share.
func runLock(ws *workspace.Workspace, run string) *flock.Flock {
	return flock.New(ws.DB + "-run-" + run)
}

func discard(lock *flock.Flock) {
	_ = lock.Close()
	_ = os.Remove(lock.Path()) // an empty file does no harm
}

func (m Models) newTask(title, description string) *schema.PipelineTask {
	now := store.Timestamp(time.Now())
	return &schema.PipelineTask{
		TaskOutline: schema.TaskOutline{
			ID: fmt.Sprintf("%012x", rand.Uint64()>>16), State: schema.PipelinePending, Dependencies: []string{},
			Title: plain.Clip(strings.Join(strings.Fields(title), " "), titleBytes), Description: description,
		},
		DryRun: m.IsDryRun(), CreatedAt: now, UpdatedAt: now,
	}
}

// carryOut leaves no task unfinished, however work ends. If the host's model
// never answers, the agent gets the instructions.
func (j Job) carryOut(ctx context.Context, b brief, instructions string, work func(*run) error) (schema.Refined, error) {
	if err := settleDead(ctx, j.Finder, j.Workspace); err != nil {
		return schema.Refined{}, err
	}
	r := &run{Job: j, whole: j.Models.newTask(b.loop.Goal, b.loop.Goal)}
	lock := runLock(j.Workspace, r.whole.ID)
	if err := lock.Lock(); err != nil {
		return schema.Refined{}, err
	}
	defer discard(lock)
	if err := work(r); err != nil {
		reason := "It was cancelled."
		if ctx.Err() == nil {
			reason = sentence(err)
		}
		return schema.Refined{}, errors.Join(err, interrupt(context.WithoutCancel(ctx), j.Finder, j.Workspace, r.whole.ID, reason))
	}
	result := *r.whole.Result
	if j.Models.via == viaHost && result.ExitReason == schema.ExitModelError && result.Output == "" {
		result.Executed = forAgent(instructions)
	}
	return result, nil
}

func (r *run) report(task *schema.PipelineTask, doing string) {
	if task != r.whole {
		doing += " of " + task.Title
	}
	if r.Progress != nil {
		r.Progress(verify.Progress{Doing: doing})
	}
}

func (r *run) move(ctx context.Context, task *schema.PipelineTask, state schema.PipelineState, reason string) error {
	task.State, task.Reason = state, reason
	if task.Result == nil && state == schema.PipelineInProgress {
		task.Result = new(emptyResult(r.Models.executed()))
		task.Result.TaskID = task.ID
	}
	return r.save(ctx, task)
}

func (r *run) save(ctx context.Context, task *schema.PipelineTask) error {
	task.UpdatedAt = store.Timestamp(time.Now())
	owner := ""
	if task.State == schema.PipelinePending || task.State == schema.PipelineInProgress {
		owner = r.whole.ID
	}
	if task == r.whole {
		task.Result.Tasks = outlines(r.parts)
	}
	stored := *task
	if task.Result != nil {
		stored.Result = new(*task.Result)
		stored.Result.Output = secret.Redact(task.Result.Output)
	}
	// What a model has already written is kept even if the caller has left.
	return r.Workspace.Store.SaveTasks(context.WithoutCancel(ctx), owner, stored)
}

func (r *run) conclude(ctx context.Context, task *schema.PipelineTask, reason, message string) error {
	state := schema.PipelineFailed
	if task.Result.Converged {
		state = schema.PipelineCompleted
	}
	if r.Models.IsDryRun() {
		message = "This was a dry run: no model was asked, and the text is a placeholder."
	}
	task.Result.ExitReason, task.Result.ExitMessage = reason, message
	if err := endLoop(context.WithoutCancel(ctx), r.Finder, *task, message); err != nil {
		return err
	}
	return r.move(ctx, task, state, message)
}

func (r *run) modelFailed(ctx context.Context, task *schema.PipelineTask, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return r.conclude(ctx, task, schema.ExitModelError, sentence(cause))
}

func endLoop(ctx context.Context, finder *workspace.Finder, task schema.PipelineTask, reason string) error {
	if task.SessionID == "" {
		return nil
	}
	lacks := strings.Join(task.Result.Deficiencies, " ")
	_, err := loop.End(ctx, finder, schema.LoopEndArgs{SessionID: task.SessionID, Reason: strings.TrimSpace(reason + " " + lacks)})
	if errors.Is(err, store.ErrNoLoop) {
		return nil // its process died before it was opened
	}
	return err
}

// settleDead closes the tasks and loops of runs whose process is gone.
func settleDead(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) error {
	runs, err := ws.Store.UnfinishedRuns(ctx)
	for _, id := range runs {
		lock := runLock(ws, id)
		if dead, lockErr := lock.TryRLock(); dead {
			err = errors.Join(err, interrupt(ctx, finder, ws, id, "Its process ended before it was done."))
			discard(lock)
		} else {
			err = errors.Join(err, lockErr)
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

func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
