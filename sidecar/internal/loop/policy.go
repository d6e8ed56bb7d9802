package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

func costWeight(given *float64) float64 { return *cmp.Or(given, new(stopping.DefaultCostWeight)) }

// makePlan sets a new loop's budget and plan from the loops before it.
func makePlan(ctx context.Context, db *store.Store, loop *store.Loop, costWeight float64) (schema.Learned, error) {
	model, err := memory.Model(ctx, db, loop.Pair())
	if err != nil {
		return schema.Learned{}, err
	}
	return model.Learned(), adopt(loop, model, costWeight)
}

func adopt(loop *store.Loop, model *stopping.Model, costWeight float64) (err error) {
	loop.Budget = model.Budget(costWeight)
	loop.Plan, err = json.Marshal(model.Plan(costWeight))
	return err
}

func guardView(loop store.Loop) stopping.Loop {
	const longestWallMS = math.MaxInt64 / 2 / float64(time.Millisecond)
	view := stopping.Loop{
		Budget: loop.Budget, Threshold: loop.Threshold, Elapsed: time.Since(loop.StartedAt), MaxTokens: loop.MaxTokens,
		MaxWall: time.Duration(min(loop.MaxWallMS, longestWallMS) * float64(time.Millisecond)),
	}
	_ = json.Unmarshal(loop.Plan, &view.Plan) // a hook's loop has none, and the zero plan serves
	for _, step := range loop.Steps {
		// Until the checks pass they measure the progress, whatever the caller says.
		if step.Measured != nil && step.Status != schema.Verified {
			step.Score = *step.Measured
		}
		view.Steps = append(view.Steps, stopping.Step{Score: step.Score, Passed: step.Passed, Tokens: step.Tokens, Tree: step.Tree, Text: step.TextDigest})
	}
	return view
}

// lesson is what an ended loop teaches the stopping policy. A hook's loop ends
// with the agent's turn and not by any guard, so it teaches nothing. Where the
// checks ran, a loop teaches only up to the first step that the caller's score or text lowered.
func lesson(loop store.Loop) func(*store.Tallies) error {
	if loop.Host != "" {
		return nil
	}
	if first := slices.IndexFunc(loop.Steps, func(step store.StepMark) bool { return step.Measured != nil }); first >= 0 {
		loop.Steps = loop.Steps[:first]
	}
	return memory.Lesson(guardView(loop))
}

// Suggest gives the settings that a new loop of a task type and model would get.
func Suggest(ctx context.Context, ws *workspace.Workspace, args schema.SuggestConfigArgs) (schema.SuggestedConfig, error) {
	loop, err := Draft(schema.LoopStartArgs{Goal: "any", TaskType: args.TaskType, ModelID: args.ModelID, CostWeight: args.CostWeight}, ws)
	if err != nil {
		return schema.SuggestedConfig{}, err
	}
	pair := loop.Pair()
	seen, err := ws.Store.Pairs(ctx, pair.TaskType, pair.ModelID, 2)
	if err != nil {
		return schema.SuggestedConfig{}, err
	} else if len(seen) == 1 {
		pair = seen[0]
	}
	pair.Artifact = cmp.Or(args.Artifact, pair.Artifact)
	model, err := memory.Model(ctx, ws.Store, pair)
	if err != nil {
		return schema.SuggestedConfig{}, err
	}
	base := schema.SuggestionBase{Source: "defaults", Artifact: pair.Artifact, Learned: model.Learned(), Chart: memory.Chart(memory.ByStep(model.Forecast()))}
	if base.TotalObservations > 0 {
		base.Source = "adaptive_priors"
	} else if base.Confidence > 0 {
		base.Source = "pooled"
	}
	return schema.SuggestedConfig{MaxIterations: model.Budget(costWeight(args.CostWeight)), QualityThreshold: defaultThreshold, Metadata: base}, nil
}
