package refine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// run is a job under way. It is named after its whole task, and keeps a presence for as long as it lives.
type run struct {
	Job
	whole *schema.PipelineTask
	parts []*schema.PipelineTask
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
	alive, err := project.Announce(presenceOf(j.Workspace, r.whole.ID))
	if err != nil {
		return schema.Refined{}, err
	}
	defer alive.Close()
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

func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
