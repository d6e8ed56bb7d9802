package triage

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/workspace"
)

const (
	// shownOfAKind keeps one kind of action from filling the list.
	shownOfAKind = 3
	plansRead    = 50
	sentenceSize = 200
)

func (a *agenda) noteMore(total int, what string) {
	if total > shownOfAKind {
		a.Notes = append(a.Notes, fmt.Sprintf("Only %d of %d %s are listed.", shownOfAKind, total, what))
	}
}

// loops names no tool, nor does plans: a server may have this toolset without theirs.
func (a *agenda) loops(ctx context.Context, ws *workspace.Workspace) error {
	open, err := ws.Store.OpenLoops(ctx, ws.Root, shownOfAKind)
	for i, each := range open {
		if i == 0 {
			a.noteMore(each.Total, "open loops")
		}
		loop, progress := each.Loop, "it has no step yet"
		if steps := len(loop.Steps); steps > 0 {
			progress = fmt.Sprintf("its step %d was %s", steps, loop.Steps[steps-1].Status)
		}
		step := "Resume the loop with session_id " + loop.ID + "."
		if loop.StopReason != "" {
			step = "It takes no more steps: end the loop with session_id " + loop.ID + "."
		}
		a.add(schema.NextAction{Kind: "loop", ID: loop.ID, Step: step, Reason: fmt.Sprintf("The loop %q is open, and %s.", quote(loop.Goal, titleBytes), progress)})
	}
	return err
}

func (a *agenda) plans(ctx context.Context, ws *workspace.Workspace) error {
	cards, err := plan.Cards(ctx, ws, plansRead)
	if err != nil {
		return err
	}
	cards = slices.DeleteFunc(cards, func(card schema.PlanCard) bool { return card.Progress.State == schema.PlanMerged })
	a.noteMore(len(cards), "open plans")
	for _, card := range cards[:min(len(cards), shownOfAKind)] {
		action := schema.NextAction{Kind: "plan", ID: card.ID, Reason: fmt.Sprintf("The plan %q ", quote(card.Goal, titleBytes))}
		switch progress := card.Progress; {
		case card.NeedsPerson:
			action.Kind, action.Reason = "plan_needs_person", action.Reason+"needs a person. "+quote(card.NeedsPersonReason, sentenceSize)
			action.Step = "The user must decide whether to retry or skip that node. An agent tells them so."
		case progress.State == schema.PlanComplete:
			action.Reason, action.Step = action.Reason+"has finished every node.", "Have the whole judged: merge the plan with run_id "+card.ID+"."
		default:
			action.Reason += fmt.Sprintf("is open, with %s ready and %d claimed.", plain.Count(progress.Ready, "node"), progress.Running)
			action.Step = "Claim the next ready node of the plan with run_id " + card.ID + "."
		}
		a.add(action)
	}
	return nil
}
