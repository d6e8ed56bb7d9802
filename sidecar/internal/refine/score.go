package refine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/verify"
)

const (
	promptShare  = 0.35
	usualRetries = 3
)

// Score rates a prompt and what a model made of it. It reads no store, file or critic.
func Score(ctx context.Context, args schema.ScoreArgs) (schema.Scored, error) {
	scored, _, err := scorePair(ctx, args)
	return scored, err
}

// Rewrite is Score for a caller that drives its own model: it words the next request.
func Rewrite(ctx context.Context, args schema.RewriteArgs) (schema.Rewritten, error) {
	retries := *cmp.Or(args.MaxRetries, new(usualRetries))
	if args.Iteration < 0 || retries < 0 {
		return schema.Rewritten{}, errors.New("iteration and max_retries cannot be negative")
	}
	scored, b, err := scorePair(ctx, args.ScoreArgs)
	// If only the prompt's own score holds the pair back, no retry can help.
	result := schema.Rewritten{PairScore: scored.PairScore, Iteration: args.Iteration, ShouldRetry: len(scored.Deficiencies) > 0 && args.Iteration < retries}
	if result.ShouldRetry {
		judged := schema.StepResult{Verdict: schema.Verdict{Score: scored.OutputScore}, StepsUsed: args.Iteration + 1, Deficiencies: scored.Deficiencies}
		result.RewrittenPrompt = b.retryPrompt(args.Output, judged).User
	}
	return result, err
}

func scorePair(ctx context.Context, args schema.ScoreArgs) (scored schema.Scored, b brief, err error) {
	quality, err := prompt.Plain(args.Prompt)
	if err != nil {
		return scored, b, err
	}
	b, err = newBrief(schema.TaskSpec{RefinedPrompt: args.Prompt}, schema.RefineArgs{
		RefineLimits: schema.RefineLimits{QualityThreshold: args.QualityThreshold}, EvaluatorType: args.EvaluatorType,
		MinWords: args.MinWords, MaxWords: args.MaxWords, RequiredFields: args.RequiredFields, RequiredPatterns: args.RequiredPatterns,
	})
	if err != nil {
		return scored, b, err
	}
	drafts, err := loop.NewDrafts("", b.loop)
	step := schema.StepResult{Deficiencies: []string{"The output is empty."}}
	if err == nil && strings.TrimSpace(args.Output) != "" {
		step, err = drafts.Step(ctx, args.Output, b.measure(args.Output, false), verify.Critic{})
	}
	if err != nil {
		return scored, b, err
	}
	pair := schema.PairScore{
		Status: schema.Unverified, PromptScore: quality.QualityScore, OutputScore: gauge.Round(step.Score),
		QualityThreshold: drafts.Threshold(), Deficiencies: step.Deficiencies,
	}
	pair.CombinedScore = math.Round((promptShare*pair.PromptScore+(1-promptShare)*pair.OutputScore)*1e4) / 1e4
	switch {
	case len(pair.Deficiencies) > 0:
		pair.Reason = "The output has deficiencies."
	case pair.CombinedScore < pair.QualityThreshold:
		pair.Reason = "The output meets what was asked, but the prompt's score holds the pair under the threshold."
	default:
		pair.Passed, pair.Reason = true, "The output meets what was asked. No check was run."
	}
	return schema.Scored{
		PairScore: pair, PromptGrade: quality.Grade, PromptGauge: quality.Gauge, PromptIssues: quality.Issues, PromptSuggestions: quality.Suggestions,
	}, b, nil
}
