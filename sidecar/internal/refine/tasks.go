package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	usualListed, mostListed = 20, 1000
	listedBytes             = 300
)

// Plan splits a goal and stores its tasks as pending. It carries none of them out.
func Plan(ctx context.Context, job Job, args schema.PlanTasksArgs) (schema.TasksPlanned, error) {
	planned := schema.TasksPlanned{Tasks: []schema.TaskOutline{}, ExecutionOrder: []string{}}
	spec, err := prompt.Spec(args.Prompt)
	complexity := *cmp.Or(args.EstimatedComplexity, new(0.5))
	if err != nil {
		return planned, err
	} else if complexity < 0 || complexity > 1 {
		return planned, errors.New("estimated_complexity must be from 0 to 1")
	}
	suggested := 2 + int(math.Round(8*complexity))
	if planned.Executed = forAgent(splitYourself(spec, suggested)); !job.Models.AtHand() {
		return planned, nil
	}
	if job.Progress != nil {
		job.Progress(verify.Progress{Doing: "splitting the goal"})
	}
	tasks, err := split(ctx, job.Models, spec.RefinedPrompt, suggested)
	if _, silent := errors.AsType[noAnswer](err); silent && job.Models.via == viaHost && ctx.Err() == nil {
		return planned, nil
	} else if err != nil {
		return planned, err
	}
	var rows []schema.PipelineTask
	for _, task := range job.Models.tasksFor(tasks, "") {
		rows, planned.Tasks, planned.ExecutionOrder = append(rows, *task), append(planned.Tasks, task.TaskOutline), append(planned.ExecutionOrder, task.ID)
	}
	planned.Executed, planned.TaskCount = job.Models.executed(), len(rows)
	return planned, job.Workspace.Store.SaveTasks(ctx, "", rows...)
}

// tasksFor gives ordered tasks ids that are unique in the store.
func (m Models) tasksFor(tasks []Task, parent string) []*schema.PipelineTask {
	ids, rows := map[string]string{}, make([]*schema.PipelineTask, len(tasks))
	for i, task := range tasks {
		rows[i] = m.newTask(task.Title, task.Description)
		rows[i].ParentID, ids[task.ID] = parent, rows[i].ID
		for _, need := range task.Dependencies {
			rows[i].Dependencies = append(rows[i].Dependencies, ids[need])
		}
	}
	return rows
}

func outlines(tasks []*schema.PipelineTask) (all []schema.TaskOutline) {
	for _, task := range tasks {
		all = append(all, shortened(task.TaskOutline))
	}
	return all
}

func shortened(task schema.TaskOutline) schema.TaskOutline {
	task.Description = plain.Clip(task.Description, listedBytes)
	return task
}

// List gives the newest tasks first, each in brief.
func List(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace, args schema.ListTasksArgs) ([]schema.PipelineTask, error) {
	limit, state := *cmp.Or(args.Limit, new(usualListed)), schema.PipelineState(strings.ToLower(string(args.State)))
	switch {
	case limit < 1:
		return nil, errors.New("limit must be at least 1")
	case state != "" && !slices.Contains(schema.PipelineStates(), state):
		return nil, fmt.Errorf("unknown state %.40q: use one of %v", args.State, schema.PipelineStates())
	}
	if err := settleDead(ctx, finder, ws); err != nil {
		return nil, err
	}
	tasks, err := ws.Store.Tasks(ctx, state, min(limit, mostListed))
	for i := range tasks {
		tasks[i].TaskOutline = shortened(tasks[i].TaskOutline)
	}
	return append([]schema.PipelineTask{}, tasks...), err
}

// Show gives one task with its result.
func Show(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace, id string) (schema.PipelineTask, error) {
	if err := settleDead(ctx, finder, ws); err != nil {
		return schema.PipelineTask{}, err
	}
	task, err := ws.Store.Task(ctx, strings.ToLower(strings.TrimSpace(id)))
	if task == nil {
		return schema.PipelineTask{}, cmp.Or(err, fmt.Errorf("no task in this project has the id %.40q", id))
	}
	if task.Result == nil {
		return *task, err
	}
	// The parts may have moved on since the whole was last stored.
	for i, outline := range task.Result.Tasks {
		if part, err := ws.Store.Task(ctx, outline.ID); err != nil {
			return *task, err
		} else if part != nil {
			task.Result.Tasks[i].State = part.State
		}
	}
	return *task, err
}
