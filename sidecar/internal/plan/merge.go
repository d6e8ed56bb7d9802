package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const mergedBytes = 64 << 10

// Merge verifies the final tree against the plan's start, and closes the plan if that passes.
// A plan that is closed already is verified again and stays as it is. from is as for Submit.
func (e *Engine) Merge(ctx context.Context, from *workspace.Workspace, args schema.DagMergeArgs, request verify.Request) (result schema.DagMerged, err error) {
	plan, db, err := e.finder.FindPlan(ctx, args.RunID)
	if err != nil {
		return result, err
	}
	result = schema.DagMerged{RunID: plan.ID, Progress: progress(plan.Plan)}
	if result.NodeCount = result.Progress.Total; result.Progress.Percent < 100 {
		return result, unfinishedError(ctx, plan)
	}
	at, err := e.locate(ctx, plan.Plan, from, args.Workspace != "", "")
	if err != nil {
		return result, err
	}
	var lost []string
	result.Verdict, lost, err = judgeWhole(ctx, plan.Plan, at, request)
	if errors.Is(err, verify.ErrStillRunning) {
		result.Verdict, result.StillRunning, result.Guidance = verify.Pending(at.Root), true, joinRun("loopllm_dag_merge")
		return result, nil
	} else if err != nil {
		return result, err
	}
	if result.Merged = result.Status == schema.Verified || result.Tree == ""; result.Merged {
		if err := closePlan(ctx, db, plan, at, result.Verdict); err != nil {
			return result, err
		}
		result.Progress.State = schema.PlanMerged
		result.MergedOutput, err = mergedOutput(ctx, plan, mergedBytes)
	}
	result.Notes, result.Guidance = append(lost, result.Notes...), mergeGuidance(result, len(lost) > 0)
	return result, err
}

func unfinishedError(ctx context.Context, plan store.PlanReader) error {
	const named = 5
	var open []string
	for _, state := range []schema.NodeState{schema.NodeFailed, schema.NodeRunning, schema.NodeReady, schema.NodePending} {
		nodes, err := plan.InState(ctx, state, named-len(open))
		if err != nil {
			return err
		}
		for _, node := range nodes {
			open = append(open, fmt.Sprintf("%q is %s", node.ID, state))
		}
	}
	sum := progress(plan.Plan)
	return fmt.Errorf("plan %s is not finished: %d of %d nodes have not passed (%s)", plan.ID, sum.Total-sum.Passed-sum.Skipped, sum.Total, strings.Join(open, ", "))
}

// judgeWhole also gives notes on the work that the tree lacks. The verdict on a plan of text alone has no tree.
func judgeWhole(ctx context.Context, plan store.Plan, at site, request verify.Request) (_ schema.Verdict, lost []string, _ error) {
	text := verify.WithoutEvidence(at.Root, "The plan's product is text; no check was run.")
	if at.Repo == nil {
		return text, nil, nil
	}
	now, err := verify.Now(ctx, at.Workspace)
	if err != nil {
		return text, nil, err
	}
	lost, err = leftBehind(ctx, plan, at, now.Tree)
	texts := plan.Evidence[string(schema.EvidenceText)]
	if err != nil || now.Tree == at.tree.First.Tree && texts > 0 && texts == plan.Counts[schema.NodeVerified] {
		return text, nil, err
	}
	request.Start, request.Goal = &at.tree.First, shortfall(plan)+plan.Goal
	for _, root := range slices.Sorted(maps.Keys(plan.Trees)) {
		request.Earlier = append(request.Earlier, workIn(plan.Trees[root])...)
	}
	verdict, err := verifyFromStart(ctx, at, request)
	return verdict, lost, err
}

// shortfall is "" if a verified tree vouches for the plan's goal. Otherwise it goes before the goal in the receipt.
func shortfall(plan store.Plan) string {
	switch skipped := plan.Counts[schema.NodeSkipped]; {
	case skipped > 0:
		return fmt.Sprintf("In part (a person skipped %d of %d nodes): ", skipped, progress(plan).Total)
	case plan.Evidence[string(schema.EvidenceChecks)]+plan.Evidence[string(schema.EvidenceSomeChecks)] == 0:
		return "No node changed a file: "
	}
	return ""
}

// verifyFromStart asks again if a node's open finding put that node's start in place of the plan's.
func verifyFromStart(ctx context.Context, at site, request verify.Request) (schema.Verdict, error) {
	verdict, err := verify.Run(ctx, at.Workspace, request)
	if err != nil || verdict.Status != schema.Verified {
		return verdict, err
	}
	last, err := at.Store.RecentVerdicts(ctx, at.Root, 1)
	if err != nil || last[0].Start != nil && last[0].Start.Tree == request.Start.Tree {
		return verdict, err
	}
	request.Reuse = true
	return verify.Run(ctx, at.Workspace, request)
}

func closePlan(ctx context.Context, db *store.Store, plan store.PlanReader, at site, verdict schema.Verdict) error {
	steps, err := plan.Setbacks(ctx, "", rememberedSetbacks)
	if err != nil {
		return err
	}
	last := schema.StepResult{Verdict: verdict, Passed: true}
	whole := store.Loop{
		Goal: plan.Goal, TaskType: plan.TaskType, ModelID: plan.ModelID, StopReason: schema.StopGoal,
		Steps: append(make([]store.StepMark, max(0, plan.Attempts-1)), loop.Mark("", last)),
		End:   &store.LoopEnd{Status: verdict.Status, Converged: true},
	}
	if plan.Counts[schema.NodeSkipped] > 0 || verdict.Tree != "" && shortfall(plan.Plan) != "" {
		whole.End, whole.StopReason = &store.LoopEnd{Status: schema.Unverified}, schema.StopEnded
	}
	if at.Repo != nil {
		whole.Start = &at.tree.First
	}
	episode := loop.Episode(ctx, at.Workspace, "dag", whole, append(steps, store.Step{Result: last}))
	return db.UpdatePlan(ctx, plan.ID, func(ctx context.Context, plan *store.PlanWriter) error {
		if plan.MergedTree = verdict.Tree; plan.Merged != "" {
			return nil
		}
		plan.Merged = whole.End.Status
		return plan.AddEpisode(ctx, episode)
	})
}

// mergedOutput joins the nodes' outputs in dependency order, and reads no more of them than fit.
func mergedOutput(ctx context.Context, plan store.PlanReader, limit int) (string, error) {
	var merged strings.Builder
	for from := 0; merged.Len() <= limit; from += listed {
		nodes, err := plan.Nodes(ctx, from, listed)
		if err != nil {
			return "", err
		} else if len(nodes) == 0 {
			break
		}
		texts, err := outputs(ctx, plan, idsOf(nodes), limit)
		if err != nil {
			return "", err
		}
		for _, node := range nodes {
			fmt.Fprintf(&merged, "## %s\n\n%s\n\n", strings.Join(strings.Fields(node.Title), " "), texts[node.ID])
		}
	}
	return plain.Clip(strings.TrimSpace(merged.String()), limit), nil
}
