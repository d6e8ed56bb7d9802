package loop

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// This file is for a caller that keeps a loop's state itself and decides when it stops, as a plan does for its nodes.

// Judge is the judgement of Step, with no guard applied and no step recorded.
func Judge(ctx context.Context, finder *workspace.Finder, loop store.Loop, args schema.LoopStepArgs, request verify.Request) (schema.StepResult, error) {
	if err := validateStep(args); err != nil {
		return schema.StepResult{}, err
	}
	return judge(ctx, finder, loop, args, request)
}

// Mark is what later decisions need to know of a step.
func Mark(text string, result schema.StepResult) store.StepMark {
	return markOf(result, schema.LoopStepArgs{StepOutput: text})
}

// Episode is the record of a loop that has its End and StopReason.
func Episode(ctx context.Context, ws *workspace.Workspace, kind string, loop store.Loop, steps []store.Step) store.IndexedEpisode {
	record := episode(loop, steps, workOf(ctx, ws, loop, ""), "")
	record.EpisodeType = kind
	return record
}
