package plan

import (
	"cmp"
	"context"
	"errors"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Register stores a list of tasks as a plan.
func (e *Engine) Register(ctx context.Context, ws *workspace.Workspace, args schema.PlanRegisterArgs) (schema.Plan, error) {
	made, err := draftTasks(ctx, ws, args)
	if err != nil {
		return schema.Plan{}, err
	}
	stored, err := made.save(ctx)
	if err != nil {
		return schema.Plan{}, err
	}
	shown, err := taskPage(ctx, stored, 0)
	shown.Guidance = made.guidance("Call loopllm_plan_next for a task, and loopllm_plan_update after each.")
	return shown, err
}

func draftTasks(ctx context.Context, ws *workspace.Workspace, args schema.PlanRegisterArgs) (*draft, error) {
	if !areFractions(args.ConfidenceThreshold) {
		return nil, errors.New("confidence_threshold must be from 0 to 1")
	}
	made, err := newDraft(ctx, ws, schema.LoopStartArgs{Goal: args.Goal})
	if err != nil {
		return nil, err
	}
	made.plan.Kind, made.plan.Pinned = "plan", args.Workspace != ""
	made.plan.ConfidenceThreshold = *cmp.Or(args.ConfidenceThreshold, new(defaultConfidence))
	return made, made.arrange(args.Tasks)
}

func areFractions(values ...*float64) bool {
	for _, value := range values {
		if value != nil && !(*value >= 0 && *value <= 1) {
			return false
		}
	}
	return true
}

// Update has a task judged, unless mark_done is false, and records the caller's scores. from and request are as for Submit.
func (e *Engine) Update(ctx context.Context, from *workspace.Workspace, args schema.PlanUpdateArgs, request verify.Request) (result schema.PlanUpdated, err error) {
	if !areFractions(args.PromptScore, args.OutputScore) {
		return result, errors.New("prompt_score and output_score must be from 0 to 1")
	}
	plan, db, err := e.finder.FindPlan(ctx, args.PlanID)
	if err != nil {
		return result, err
	}
	node, err := plan.Node(ctx, args.TaskID)
	if err != nil {
		return result, err
	}
	guidance := "The scores are recorded."
	selfScore := cmp.Or(args.OutputScore, node.OutputScore)
	switch {
	case args.MarkDone != nil && !*args.MarkDone:
	case isFinished(node):
		guidance += " The task was finished already, and was not judged again."
	case node.Artifact == schema.ArtifactText && strings.TrimSpace(args.StepOutput) == "" && (len(plan.Trees) > 0 || selfScore == nil || asksOfText(node)):
		guidance += " The task is not done until its text is judged: pass it as step_output."
	default:
		judged, err := e.submit(ctx, from, submission{voice: taskVoice(), selfScore: selfScore, DagSubmitArgs: schema.DagSubmitArgs{
			RunID: plan.ID, NodeID: node.ID, StepOutput: args.StepOutput, NoChange: args.NoChange, Workspace: args.Workspace,
		}}, request)
		if err != nil {
			return result, err
		}
		result.Attempt, result.StillRunning, guidance = &judged, judged.StillRunning, judged.Guidance
	}
	err = db.UpdatePlan(ctx, plan.ID, func(ctx context.Context, plan *store.PlanWriter) error {
		if node, err = plan.Node(ctx, node.ID); err != nil {
			return err
		}
		if err := plan.Edit(ctx, &node, func() { rescore(&plan.Plan, &node, args.PromptScore, args.OutputScore) }); err != nil {
			return err
		}
		result.Plan, err = taskPage(ctx, plan.PlanReader, node.Position)
		return err
	})
	if result.Guidance = guidance; result.NeedsReplan {
		result.Guidance += replanAdvice
	}
	return result, err
}

// asksOfText reports that a node has demands of its own, for which a score cannot stand in.
func asksOfText(node store.Node) bool {
	return len(node.RequiredPatterns)+len(node.QualityCriteria)+len(node.EvaluatorKwargs) > 0 || node.EvaluatorType != schema.EvaluatorComposite
}

// Next claims the first free task. Each call gives another.
func (e *Engine) Next(ctx context.Context, args schema.PlanNextArgs) (result schema.PlanNext, err error) {
	var held []string
	err = e.claiming(ctx, args.PlanID, args.Agent, func(ctx context.Context, plan *store.PlanWriter, by store.Claim, holds []string) error {
		free, err := plan.InState(ctx, schema.NodeReady, 1)
		if err != nil {
			return err
		}
		for _, node := range free {
			result.ID, result.Title, result.Description, result.ReplanCount = node.ID, node.Title, node.Description, node.Replans
			if err := take(ctx, plan, &node, by); err != nil {
				return err
			}
		}
		held, result.NeedsReplan, result.RollingConfidence = holds, needsReplan(plan.Plan), rolling(plan.Plan)
		result.PlanStanding, err = standing(ctx, plan.PlanReader)
		return err
	})
	result.Done, result.Guidance = result.Progress.Percent == 100, nextGuidance(result, held)
	return result, err
}

// Get returns a plan with all its tasks. The error for an unknown id wraps ErrNoPlan.
func (e *Engine) Get(ctx context.Context, id string) (schema.Plan, error) {
	plan, _, err := e.finder.FindPlan(ctx, id)
	if err != nil {
		return schema.Plan{}, err
	}
	shown, err := withoutTasks(ctx, plan)
	if err != nil {
		return shown, err
	}
	nodes, err := plan.Nodes(ctx, 0, maxNodes)
	for _, node := range nodes {
		shown.Tasks = append(shown.Tasks, asTask(plan.Plan, node))
	}
	return shown, err
}

// ErrNoPlan is wrapped by the error for an unknown plan.
var ErrNoPlan = store.ErrNoPlan

// Delete removes a plan. Its episodes and receipts stay.
func (e *Engine) Delete(ctx context.Context, id string) (schema.PlanDeleted, error) {
	_, db, err := e.finder.FindPlan(ctx, id)
	if errors.Is(err, ErrNoPlan) {
		return schema.PlanDeleted{PlanID: plain.Clip(id, maxNameBytes), Message: "Nothing was deleted: " + err.Error() + "."}, nil
	} else if err != nil {
		return schema.PlanDeleted{}, err
	}
	return schema.PlanDeleted{Deleted: true, PlanID: id, Message: "The plan is deleted. Its episodes and receipts stay."}, db.DeletePlan(ctx, id)
}
