package loop

import (
	"context"
	"errors"
	"maps"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Drafts is a text loop that one caller drives from start to end. It looks at no
// working tree, and leaves no trace and teaches nothing unless it is recorded.
type Drafts struct {
	loop store.Loop
	db   *store.Store
	cost float64
}

// NewDrafts checks a loop's settings.
func NewDrafts(root string, args schema.LoopStartArgs) (*Drafts, error) {
	loop, err := Draft(args, &workspace.Workspace{Place: workspace.Place{Root: root}})
	return &Drafts{loop: loop, cost: costWeight(args.CostWeight)}, err
}

// ID is the loop's session id.
func (d *Drafts) ID() string { return d.loop.ID }

// Threshold is the score that passes.
func (d *Drafts) Threshold() float64 { return d.loop.Threshold }

// Record opens the loop in a store, before its first step. End closes it, as any other.
func (d *Drafts) Record(ctx context.Context, db *store.Store) error {
	if _, err := makePlan(ctx, db, &d.loop, d.cost); err != nil {
		return err
	}
	d.db = db
	return db.AddLoop(ctx, d.loop)
}

// Step judges a text that is not blank, and says whether to go on. found is
// what the caller has measured itself, and can only lower the result.
func (d *Drafts) Step(ctx context.Context, text string, found evaluate.Result, critic verify.Critic) (schema.StepResult, error) {
	if len(text) > maxStepBytes {
		return schema.StepResult{}, errors.New("the text is over 1 MiB")
	}
	if len(found.Deficiencies) > 0 {
		critic = verify.Critic{} // it is not asked about a text that has already failed
	}
	args := schema.LoopStepArgs{StepOutput: text}
	result, err := judgeText(ctx, d.loop, args, critic)
	if err != nil {
		return result, err
	}
	lower(&result, found)
	return d.add(ctx, args, result)
}

func (d *Drafts) add(ctx context.Context, args schema.LoopStepArgs, result schema.StepResult) (_ schema.StepResult, err error) {
	decide := func(loop *store.Loop) (store.LoopChange, error) { return guardedStep(loop, &result, args) }
	if d.db == nil {
		_, err = decide(&d.loop)
	} else {
		err = d.db.UpdateLoop(ctx, d.loop.ID, decide)
	}
	return result, err
}

func lower(result *schema.StepResult, found evaluate.Result) {
	if len(found.Deficiencies) == 0 {
		return
	}
	maps.Copy(result.ChannelASubScores, found.Parts)
	result.ChannelAScore = min(result.ChannelAScore, found.Score)
	result.Score, result.Passed, result.CDVModeReason = result.ChannelAScore, false, ""
	others := slices.DeleteFunc(result.Deficiencies, func(each string) bool { return slices.Contains(found.Deficiencies, each) })
	result.Deficiencies = slices.Concat(found.Deficiencies, others)
}
