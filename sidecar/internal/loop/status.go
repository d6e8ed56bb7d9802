package loop

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	openLoopsListed = 20
	goalListed      = 200
)

// Status describes a loop as its last step or its end left it.
func Status(ctx context.Context, finder *workspace.Finder, id string) (schema.LoopStatus, error) {
	loop, db, err := finder.FindLoop(ctx, id)
	if err != nil {
		return schema.LoopStatus{}, err
	}
	status := schema.LoopStatus{
		SessionID: loop.ID, Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID, Root: loop.Root,
		Status: schema.Unverified, Checks: []schema.CheckResult{}, Findings: []schema.Finding{},
		StopReason: loop.StopReason, StepsUsed: len(loop.Steps), SuggestedBudget: loop.Budget, QualityThreshold: loop.Threshold,
		ScoreTrajectory: trajectory(loop), EvaluatorType: loop.Evaluator, QualityCriteria: criteria(loop),
	}
	if len(loop.Steps) > 0 {
		steps, err := db.Steps(ctx, id)
		if err != nil {
			return status, err
		}
		last := steps[len(loop.Steps)-1].Result
		status.Status, status.Checks, status.Findings = last.Status, last.Checks, last.Findings
		status.LastDecision, status.Converged = last.Decision, last.Passed
	}
	if loop.End != nil {
		status.Closed, status.Status, status.Converged = true, loop.End.Status, loop.End.Converged
	}
	if status.Status != schema.Verified {
		return status, nil
	}
	if _, tree := currentTree(ctx, finder, loop); tree != lastStep(loop).Tree {
		status.Stale, status.Status, status.Converged = true, schema.Unverified, false
	}
	vetoes, err := db.Vetoes(ctx)
	if status.Status = vetoes.Over(status.Status, lastStep(loop).Tree); status.Status == schema.Failed {
		status.Converged = false
	}
	return status, err
}

// Resume picks a loop up again.
func Resume(ctx context.Context, finder *workspace.Finder, id string) (schema.LoopResumed, error) {
	status, err := Status(ctx, finder, id)
	resumed := schema.LoopResumed{Resumed: !status.Closed, Source: "store", Status: &status}
	switch {
	case status.Closed:
		resumed.Message = "That loop has ended. Start a new one with loopllm_loop_start."
	case status.StopReason != "":
		resumed.Message = "That loop has stopped. Call loopllm_loop_end."
	default:
		resumed.Message = "Go on with loopllm_loop_step."
	}
	return resumed, err
}

// ResumeOnly picks up a workspace's open loop, if it has exactly one.
func ResumeOnly(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) (schema.LoopResumed, error) {
	open, err := ws.Store.OpenLoops(ctx, ws.Root, openLoopsListed)
	switch {
	case err != nil:
		return schema.LoopResumed{}, err
	case len(open) == 0:
		return schema.LoopResumed{Message: "No loop is open in " + ws.Root + "."}, nil
	case len(open) == 1:
		return Resume(ctx, finder, open[0].Loop.ID)
	}
	choice := schema.LoopResumed{Ambiguous: true, Message: "Several loops are open. Call again with the session_id of yours."}
	for _, each := range open {
		choice.Candidates = append(choice.Candidates, candidate(each.Loop))
	}
	return choice, nil
}

// Runs lists a workspace's open loops.
func Runs(ctx context.Context, ws *workspace.Workspace) (schema.RunStatus, error) {
	open, err := ws.Store.OpenLoops(ctx, ws.Root, openLoopsListed)
	status := schema.RunStatus{ActiveRuns: make([]schema.ActiveRun, len(open))}
	for i, each := range open {
		status.ActiveRuns[i] = schema.ActiveRun{RunID: each.Loop.ID, RunType: "agent_loop", State: candidate(each.Loop), UpdatedAt: each.UpdatedAt}
		status.Count, status.ActiveAgentLoops = each.Total, each.Total
	}
	return status, err
}

func candidate(loop store.Loop) schema.LoopCandidate {
	return schema.LoopCandidate{SessionID: loop.ID, Goal: plain.Clip(loop.Goal, goalListed), StepsUsed: len(loop.Steps)}
}
