package plan

import (
	"context"
	"errors"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

// Import takes in a plan of the Python tool, whose stored JSON decodes into a schema.Plan. It keeps the id, and
// adds nothing if the store has that already. A task that was done there has passed on testimony, and stays unverified.
func Import(ctx context.Context, ws *workspace.Workspace, old schema.Plan) (added bool, err error) {
	if old.PlanID == "" || len(old.PlanID) > maxNameBytes {
		return false, errors.New("the plan has no usable plan_id")
	}
	if _, err := ws.Store.Plan(ctx, old.PlanID); !errors.Is(err, ErrNoPlan) {
		return false, err
	}
	args := schema.PlanRegisterArgs{Goal: old.Goal, ConfidenceThreshold: &old.ConfidenceThreshold}
	for _, task := range old.Tasks {
		args.Tasks = append(args.Tasks, schema.PlanTaskSpec{NodeSpec: schema.NodeSpec{ID: task.ID, Title: task.Title, Description: task.Description}, Metadata: task.Metadata})
	}
	made, err := draftTasks(ctx, ws, args)
	if err != nil {
		return false, err
	}
	// With no dependencies, the nodes keep the tasks' order.
	for i, task := range old.Tasks {
		node := &made.nodes[i]
		rescore(&made.plan, node, ifGiven(task.PromptScore), ifGiven(task.OutputScore))
		switch node.Replans = task.ReplanCount; task.Status {
		case schema.PlanTaskDone:
			node.State, node.Evidence = schema.NodeVerified, schema.EvidenceImported
		case schema.PlanTaskFailed:
			node.State, node.Deficiencies = schema.NodeFailed, []string{"It had failed when it was imported."}
		}
	}
	made.plan.ID, made.plan.Replans, made.plan.CreatedAt = old.PlanID, old.ReplanCount, time.UnixMilli(int64(old.CreatedAt*1000))
	return ws.Store.AddPlan(ctx, made.plan, made.nodes)
}

// ifGiven reads 0 as the null that it was decoded from.
func ifGiven(score float64) *float64 {
	if score <= 0 || score > 1 {
		return nil
	}
	return &score
}
