package plan

import (
	"cmp"
	"context"
	"errors"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

func taskStatus(state schema.NodeState) schema.PlanTaskStatus {
	return map[schema.NodeState]schema.PlanTaskStatus{
		schema.NodePending: schema.PlanTaskPending, schema.NodeReady: schema.PlanTaskPending, schema.NodeRunning: schema.PlanTaskInProgress,
		schema.NodeVerified: schema.PlanTaskDone, schema.NodeFailed: schema.PlanTaskFailed, schema.NodeSkipped: schema.PlanTaskSkipped,
	}[state]
}

func asTask(plan store.Plan, node store.Node) schema.PlanTask {
	task := schema.PlanTask{
		ID: node.ID, Title: node.Title, Description: node.Description, Status: taskStatus(node.State), Evidence: node.Evidence,
		PromptScore: *cmp.Or(node.PromptScore, new(0.0)), OutputScore: *cmp.Or(node.OutputScore, new(0.0)), ReplanCount: node.Replans, Metadata: node.Metadata,
	}
	task.Confidence, _ = confidence(node)
	if task.Metadata == nil {
		task.Metadata = map[string]any{}
	}
	if !isFinished(node) && node.State != schema.NodeFailed && isDoubted(plan, node) {
		task.Status = schema.PlanTaskReplanning
	}
	return task
}

func withoutTasks(ctx context.Context, plan store.PlanReader) (schema.Plan, error) {
	now, err := standing(ctx, plan)
	return schema.Plan{
		PlanID: plan.ID, Goal: plan.Goal, RollingConfidence: rolling(plan.Plan), ConfidenceThreshold: plan.ConfidenceThreshold,
		NeedsReplan: needsReplan(plan.Plan), ReplanCount: plan.Replans, CreatedAt: float64(plan.CreatedAt.UnixMilli()) / 1000,
		TaskCount: now.Progress.Total, PlanStanding: now, Guidance: taskVoice().whatNext(now),
	}, err
}

// taskPage shows the first tasks, or if a position lies beyond them, the tasks from there on.
func taskPage(ctx context.Context, plan store.PlanReader, position int) (schema.Plan, error) {
	shown, err := withoutTasks(ctx, plan)
	if err != nil {
		return shown, err
	}
	for _, from := range []int{0, position} {
		nodes, err := plan.Nodes(ctx, from, pageNodes)
		if err != nil {
			return shown, err
		}
		var room page
		for shown.Tasks = nil; len(nodes) > 0 && room.takes(asTask(plan.Plan, nodes[0])); nodes = nodes[1:] {
			shown.Tasks = append(shown.Tasks, asTask(plan.Plan, nodes[0]))
		}
		if position < len(shown.Tasks) {
			break
		}
	}
	shown.Goal, shown.TasksOmitted = plain.Clip(shown.Goal, goalShown), shown.TaskCount-len(shown.Tasks)
	return shown, nil
}

// List gives a page of the plans of a workspace's repository.
func (e *Engine) List(ctx context.Context, ws *workspace.Workspace, args schema.PlanListArgs) (list schema.PlanList, err error) {
	if args.Offset < 0 {
		return list, errors.New("offset cannot be negative")
	}
	query := store.PlanQuery{Scope: scope(ws), Offset: args.Offset, Limit: listed}
	plans, err := ws.Store.Plans(ctx, query)
	list.Plans = make([]schema.PlanOverview, len(plans))
	for i := 0; err == nil && i < len(plans); i++ {
		list.Plans[i], err = overview(ctx, plans[i])
	}
	if err != nil {
		return list, err
	}
	list.TotalPlans, err = ws.Store.CountPlans(ctx, query)
	if next := args.Offset + len(plans); next < list.TotalPlans {
		list.NextOffset = next
	}
	return list, err
}

func overview(ctx context.Context, plan store.PlanReader) (schema.PlanOverview, error) {
	sum, value := progress(plan.Plan), rolling(plan.Plan)
	shown := schema.PlanOverview{
		PlanID: plan.ID, Goal: plain.Clip(plan.Goal, shownBytes), State: sum.State, Gauge: gauge.Bar(value), RollingConfidence: value,
		NeedsReplan: needsReplan(plan.Plan), ConfidenceThreshold: plan.ConfidenceThreshold, ReplanCount: plan.Replans,
		TaskCounts: map[string]int{}, TotalTasks: sum.Total,
	}
	for state, count := range plan.Counts {
		if count > 0 {
			shown.TaskCounts[string(taskStatus(state))] += count
		}
	}
	free, err := plan.InState(ctx, schema.NodeReady, 1)
	for _, node := range free {
		shown.NextTask = plain.Clip(node.Title, maxNameBytes)
	}
	return shown, err
}
