package plan

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Converter turns the Python tool's plans into a workspace's own. It has looked at the
// working tree once, so that it can be used within a transaction.
type Converter struct{ blank draft }

// NewConverter starts every plan from the tree as it is now.
func NewConverter(ctx context.Context, ws *workspace.Workspace) (Converter, error) {
	made, err := newDraft(ctx, ws, schema.LoopStartArgs{Goal: "any"})
	if err != nil {
		return Converter{}, err
	}
	made.plan.Kind = "plan"
	return Converter{*made}, nil
}

// Convert takes a plan whose stored JSON was decoded into a schema.Plan, and keeps its id.
// A task that was done there has passed on testimony, and stays unverified.
func (c Converter) Convert(old schema.Plan) (store.Plan, []store.Node, error) {
	made := c.blank
	switch {
	case old.PlanID == "" || len(old.PlanID) > maxNameBytes:
		return made.plan, nil, errors.New("the plan has no usable plan_id")
	case old.CreatedAt < 0 || old.CreatedAt > math.MaxUint32:
		return made.plan, nil, errors.New("created_at is not a time")
	case !areFractions(&old.ConfidenceThreshold):
		return made.plan, nil, errors.New("confidence_threshold must be from 0 to 1")
	}
	var tasks []schema.PlanTaskSpec
	for _, task := range old.Tasks {
		tasks = append(tasks, schema.PlanTaskSpec{NodeSpec: schema.NodeSpec{ID: task.ID, Title: task.Title, Description: task.Description}, Metadata: task.Metadata})
	}
	whole, err := loop.Draft(schema.LoopStartArgs{Goal: old.Goal}, made.ws)
	if err = cmp.Or(err, made.arrange(tasks)); err != nil {
		return made.plan, nil, err
	}
	made.plan.Goal, made.plan.ConfidenceThreshold = whole.Goal, old.ConfidenceThreshold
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
	return made.plan, made.nodes, nil
}

// ifGiven reads 0 as the null that it was decoded from.
func ifGiven(score float64) *float64 {
	if score <= 0 || score > 1 {
		return nil
	}
	return &score
}
