package board

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/plan"
)

const (
	plansShown    = 10
	setbacksShown = 100
)

// Plan returns a plan with its nodes.
func (w *Window) Plan(ctx context.Context, args schema.PlanArgs) (schema.PlanDetail, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.PlanDetail{}, err
	}
	return plan.Detail(ctx, ws, args.ID)
}

// Setbacks returns a node's attempts that did not pass, those before a retry too.
func (w *Window) Setbacks(ctx context.Context, args schema.PlanNodeArgs) (schema.Setbacks, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.Setbacks{}, err
	}
	found, err := ws.Store.Plan(ctx, args.ID)
	if err != nil {
		return schema.Setbacks{}, err
	}
	steps, err := found.Setbacks(ctx, args.Node, setbacksShown)
	return schema.Setbacks{Steps: loopSteps(steps)}, err
}

// RetryNode gives a failed node its attempts again, if the person agrees.
func (w *Window) RetryNode(ctx context.Context, args schema.PlanNodeArgs, ask Person) (schema.PlanDetail, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.PlanDetail{}, err
	}
	return plan.Retry(ctx, ws, args.ID, args.Node, ask.ofNode(ctx))
}

// SkipNode lets a plan go on without a node, if the person agrees.
func (w *Window) SkipNode(ctx context.Context, args schema.PlanNodeArgs, ask Person) (schema.PlanDetail, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.PlanDetail{}, err
	}
	return plan.Skip(ctx, ws, args.ID, args.Node, args.Reason, ask.ofNode(ctx))
}

func (ask Person) ofNode(ctx context.Context) plan.Ask {
	return func(question schema.Question) (bool, error) {
		question.Detail = plain.Inline(question.Detail)
		return ask(ctx, question)
	}
}
