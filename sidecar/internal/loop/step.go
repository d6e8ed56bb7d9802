package loop

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	maxStepBytes = 1 << 20
	// keptStepBytes is how much of a step's text and note the store keeps.
	keptStepBytes = 16 << 10
)

// Step judges the work so far, and says whether to go on. request carries the
// caller's progress and patience.
func Step(ctx context.Context, finder *workspace.Finder, args schema.LoopStepArgs, request verify.Request) (schema.StepResult, error) {
	if err := validateStep(args); err != nil {
		return schema.StepResult{}, err
	}
	loop, db, err := finder.FindLoop(ctx, args.SessionID)
	if err != nil {
		return schema.StepResult{}, err
	}
	if err := takesSteps(loop); err != nil {
		return schema.StepResult{}, err
	}
	result, err := judge(ctx, finder, loop, args, request)
	if errors.Is(err, verify.ErrStillRunning) {
		return stillRunning(loop), nil
	} else if err != nil {
		return schema.StepResult{}, err
	}

	err = db.UpdateLoop(ctx, loop.ID, func(loop *store.Loop) (store.LoopChange, error) {
		return guardedStep(loop, &result, args)
	})
	return result, err
}

// guardedStep adds a step that the guards may make the last.
func guardedStep(loop *store.Loop, result *schema.StepResult, args schema.LoopStepArgs) (store.LoopChange, error) {
	// Another process may have stopped it while the step was judged.
	if err := takesSteps(*loop); err != nil {
		return store.LoopChange{}, err
	}
	loop.Steps = append(loop.Steps, markOf(*result, args))
	loop.StopReason, result.Reason = stopping.Decide(guardView(*loop))
	describeLoop(result, *loop)
	result.Guidance = stepGuidance(*result)
	return recordOf(*result, args), nil
}

func markOf(result schema.StepResult, args schema.LoopStepArgs) store.StepMark {
	mark := store.StepMark{
		Status: result.Status, Score: result.Score, Passed: result.Passed, Tokens: args.StepTokens,
		Tree: result.Tree, TextDigest: digest(args.StepOutput),
	}
	if checks := result.ChannelASubScores[checksPart]; result.ChannelAScore < checks {
		mark.Measured = &checks
	}
	return mark
}

func recordOf(result schema.StepResult, args schema.LoopStepArgs) store.LoopChange {
	return store.LoopChange{Step: &store.Step{
		Output: memory.Keep(args.StepOutput, keptStepBytes), Note: memory.Keep(args.Note, keptStepBytes), Result: result,
	}}
}

func validateStep(args schema.LoopStepArgs) error {
	switch {
	case len(args.StepOutput)+len(args.Note) > maxStepBytes:
		return errors.New("step_output and note are over 1 MiB together")
	case args.Score != nil && !isFraction(*args.Score):
		return errors.New("score must be from 0 to 1")
	case args.StepTokens < 0:
		return errors.New("step_tokens cannot be negative")
	}
	return nil
}

func takesSteps(loop store.Loop) error {
	switch {
	case loop.End != nil:
		return fmt.Errorf("loop %s has ended (%s) and takes no more steps; start a new one for new work", loop.ID, loop.StopReason)
	case loop.StopReason != "":
		return fmt.Errorf("loop %s has stopped (%s) and takes no more steps; end it", loop.ID, loop.StopReason)
	}
	return nil
}

func digest(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func trajectory(loop store.Loop) []float64 {
	scores := make([]float64, len(loop.Steps))
	for i, step := range loop.Steps {
		scores[i] = step.Score
	}
	return scores
}

// describeLoop fills in what a result says of the loop as a whole.
func describeLoop(result *schema.StepResult, loop store.Loop) {
	result.SessionID, result.StepsUsed, result.SuggestedBudget, result.QualityThreshold = loop.ID, len(loop.Steps), loop.Budget, loop.Threshold
	result.ScoreTrajectory = trajectory(loop)
	gain := guardView(loop).NextGain()
	result.ExpectedDelta, result.Uncertainty = gain.Mean, gain.Deviation
	result.StopReason, result.Decision = loop.StopReason, schema.Stop
	if loop.StopReason == "" {
		result.Decision, result.Reason = schema.Continue, "The goal is not reached yet."
	}
}

func stillRunning(loop store.Loop) schema.StepResult {
	result := schema.StepResult{
		Verdict: verify.Pending(loop.Root), StillRunning: true, ScoreSource: channelAOnly,
		Deficiencies: []string{}, ChannelASubScores: map[string]float64{},
		Guidance: "Change no file, and call loopllm_loop_step again with the same arguments. It joins this run and spends no step.",
	}
	describeLoop(&result, loop)
	result.Reason = result.Summary
	return result
}
