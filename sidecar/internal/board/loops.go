package board

import (
	"cmp"
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	loopsShown = 20
	goalShown  = 300
)

func loopCards(ctx context.Context, ws *workspace.Workspace) ([]schema.LoopCard, error) {
	recent, err := ws.Store.RecentLoops(ctx, ws.Root, loopsShown)
	if err != nil {
		return []schema.LoopCard{}, err
	}
	vetoes, err := ws.Store.Vetoes(ctx)
	list := make([]schema.LoopCard, len(recent))
	for i, each := range recent {
		list[i] = loopCard(each.Loop, each.UpdatedAt, vetoes)
		list[i].Goal = plain.Clip(each.Loop.Goal, goalShown)
	}
	return list, err
}

func loopCard(loop store.Loop, updatedAt string, vetoes store.Vetoes) schema.LoopCard {
	card := schema.LoopCard{
		ID: loop.ID, Goal: loop.Goal, TaskType: loop.TaskType, Host: loop.Host, Open: loop.End == nil, Status: schema.Unverified,
		Scores: []float64{}, Threshold: loop.Threshold, Budget: loop.Budget, StopReason: loop.StopReason,
		UpdatedAt: cmp.Or(updatedAt, store.Timestamp(loop.StartedAt)),
	}
	var tree string
	for _, step := range loop.Steps {
		card.Scores, card.Status, tree = append(card.Scores, step.Score), step.Status, step.Tree
	}
	if loop.End != nil {
		card.Status = loop.End.Status
	}
	card.Status = vetoes.Over(card.Status, tree)
	return card
}

// Loop returns a loop with its whole goal and its steps.
func (w *Window) Loop(ctx context.Context, args schema.LoopArgs) (schema.LoopDetail, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.LoopDetail{}, err
	}
	loop, err := ws.Store.Loop(ctx, args.ID)
	if err != nil {
		return schema.LoopDetail{}, err
	}
	vetoes, err := ws.Store.Vetoes(ctx)
	if err != nil {
		return schema.LoopDetail{}, err
	}
	steps, err := ws.Store.Steps(ctx, args.ID)
	updatedAt := ""
	if len(steps) > 0 {
		updatedAt = steps[len(steps)-1].At
	}
	return schema.LoopDetail{Loop: loopCard(loop, updatedAt, vetoes), Steps: loopSteps(steps)}, err
}

func loopSteps(steps []store.Step) []schema.LoopStep {
	list := make([]schema.LoopStep, len(steps))
	for i, step := range steps {
		list[i] = schema.LoopStep{Claim: step.Output, Note: step.Note, At: step.At, Result: step.Result}
	}
	return list
}
