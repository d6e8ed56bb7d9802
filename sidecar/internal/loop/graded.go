package loop

import (
	"context"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

// Graded is Drafts for a program that may bring a grader of its own. It is not safe for concurrent use.
type Graded struct{ drafts *Drafts }

// StartGraded opens a loop. With a nil store, it is planned as an empty store's first loop would be.
func StartGraded(ctx context.Context, db *store.Store, root string, args schema.LoopStartArgs) (Graded, error) {
	drafts, err := NewDrafts(root, args)
	switch {
	case err != nil:
	case db != nil:
		err = drafts.Record(ctx, db)
	default:
		err = adopt(&drafts.loop, stopping.Fit(drafts.loop.Artifact, &stopping.Experience{}), drafts.cost)
	}
	return Graded{drafts}, err
}

// Budget is the suggested number of steps.
func (g Graded) Budget() int { return g.drafts.loop.Budget }

// Step differs from an agent's in that a score counts beside a text. The text
// then has only to meet what the loop asked for by name.
func (g Graded) Step(ctx context.Context, args schema.LoopStepArgs) (result schema.StepResult, err error) {
	if err := validateStep(args); err != nil {
		return result, err
	}
	loop := g.drafts.loop
	if args.Score == nil && strings.TrimSpace(args.StepOutput) != "" {
		if result, err = judgeText(ctx, loop, args, verify.Critic{}); err != nil {
			return result, err
		}
		return g.drafts.add(ctx, args, result)
	}
	spec := textSpec(loop, false)
	spec.Criteria = loop.Criteria
	scored := spec.Evaluate(args.StepOutput)
	if args.Score == nil {
		scored.Add("self_report", 0, "The step has neither a score nor any output.")
	} else {
		scored.Add("self_report", *args.Score)
	}
	result = conclude(loop, schema.LoopStepArgs{}, verify.WithoutEvidence(loop.Root, "The caller scored this step; no check was run."), scored)
	result.ScoreSource = selfReported
	return g.drafts.add(ctx, args, result)
}

// End closes the loop, which a store then learns from. It leaves Learned out.
func (g Graded) End(ctx context.Context, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	loop := &g.drafts.loop
	if g.drafts.db != nil {
		closed, err := closeLoop(ctx, g.drafts.db, loop.ID, args, "", work{})
		if err != nil {
			return schema.LoopEnded{}, err
		}
		loop = &closed
	} else if loop.End == nil {
		settle(loop, args, "")
	}
	return ended(*loop, schema.Learned{}), nil
}
