package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Submit judges one attempt at a node. from is the workspace that args name, else the caller's own, or nil.
// request carries the caller's progress, patience and critic.
func (e *Engine) Submit(ctx context.Context, from *workspace.Workspace, args schema.DagSubmitArgs, request verify.Request) (schema.DagSubmitted, error) {
	return e.submit(ctx, from, submission{DagSubmitArgs: args, voice: dagVoice()}, request)
}

type submission struct {
	schema.DagSubmitArgs
	voice voice
	// selfScore stands in for a text, and only outside a repository.
	selfScore *float64
}

func (e *Engine) submit(ctx context.Context, from *workspace.Workspace, given submission, request verify.Request) (result schema.DagSubmitted, err error) {
	plan, node, err := e.begin(ctx, given.RunID, given.NodeID)
	if err != nil {
		return result, err
	}
	at, err := e.locate(ctx, plan.Plan, from, given.Workspace != "", node.Root)
	if err != nil {
		return result, err
	}
	tried, err := e.judge(ctx, plan, node, at, given, request)
	if errors.Is(err, verify.ErrStillRunning) {
		tried = attempt{result: schema.StepResult{Verdict: verify.Pending(at.Root)}, free: true, stillRunning: true}
	} else if err != nil {
		return result, err
	}
	_, db, err := e.finder.FindPlan(ctx, plan.ID)
	if err != nil {
		return result, err
	}
	err = db.UpdatePlan(ctx, plan.ID, func(ctx context.Context, plan *store.PlanWriter) error {
		now, err := e.admit(ctx, plan.PlanReader, node.ID)
		if err != nil {
			return err
		} else if len(now.Attempts) != len(node.Attempts) {
			return fmt.Errorf("another attempt at node %q was judged meanwhile, so this one was not counted", node.ID)
		}
		if err := tried.record(ctx, plan, &now, at); err != nil {
			return err
		}
		result, err = e.answer(ctx, plan.PlanReader, now, tried)
		return err
	})
	result.Guidance = given.voice.afterAttempt(result, tried)
	return result, err
}

// begin claims a node before its checks run, or renews the claim of this process.
func (e *Engine) begin(ctx context.Context, planID, nodeID string) (plan store.PlanReader, node store.Node, err error) {
	err = e.claiming(ctx, planID, "", func(ctx context.Context, plan *store.PlanWriter, by store.Claim, _ []string) (err error) {
		if node, err = e.admit(ctx, plan.PlanReader, nodeID); err != nil {
			return err
		}
		by.Agent = node.Claim.Agent
		return take(ctx, plan, &node, by)
	})
	if err == nil {
		plan, _, err = e.finder.FindPlan(ctx, planID)
	}
	return plan, node, err
}

// admit returns a node if this process may submit it, and otherwise says why not.
func (e *Engine) admit(ctx context.Context, plan store.PlanReader, id string) (store.Node, error) {
	node, err := plan.Node(ctx, id)
	switch {
	case err != nil:
	case node.State == schema.NodePending:
		err = lockedError(ctx, plan, node)
	case node.State == schema.NodeVerified:
		err = fmt.Errorf("node %q is finished: it has already passed", id)
	case node.State == schema.NodeSkipped:
		err = fmt.Errorf("node %q is finished: a person skipped it", id)
	case node.State == schema.NodeFailed:
		err = fmt.Errorf("node %q has no attempts left, and needs a person to retry or skip it; tell the user. %s", id, whyFailed(node))
	case node.State == schema.NodeRunning && node.Claim.Process != e.process():
		err = fmt.Errorf("node %q is claimed by another agent; take up a free one", id)
	}
	return node, err
}

func lockedError(ctx context.Context, plan store.PlanReader, node store.Node) error {
	var awaited []string
	for _, id := range node.Dependencies {
		if need, err := plan.Node(ctx, id); err != nil {
			return err
		} else if !isFinished(need) {
			awaited = append(awaited, fmt.Sprintf("%q (%s)", id, need.State))
		}
	}
	return fmt.Errorf("node %q is locked: it waits for %s", node.ID, plain.Some(awaited))
}

func (e *Engine) answer(ctx context.Context, plan store.PlanReader, node store.Node, tried attempt) (result schema.DagSubmitted, err error) {
	result = schema.DagSubmitted{
		RunID: plan.ID, NodeID: node.ID, Verdict: tried.result.Verdict, StillRunning: tried.stillRunning,
		Accepted: node.State == schema.NodeVerified, Evidence: node.Evidence, Deficiencies: append([]string{}, tried.result.Deficiencies...),
		NodeState: node.State, AttemptsUsed: len(node.Attempts), AttemptsLeft: attemptsLeft(node),
	}
	if result.PlanStanding, err = standing(ctx, plan); err != nil {
		return result, err
	}
	result.DagComplete = result.Progress.State == schema.PlanComplete
	result.ReadyNext, err = e.available(ctx, plan)
	result.ReadyNext = slices.DeleteFunc(result.ReadyNext, func(id string) bool { return id == node.ID })
	return result, err
}
