package board

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

// ScorePrompt gauges a draft, and logs nothing.
func (w *Window) ScorePrompt(ctx context.Context, args schema.DraftPromptArgs) (schema.PromptScore, error) {
	return w.gauge(ctx, args, prompt.Score)
}

// RecordPrompt gauges a draft, and logs it if there is a project.
func (w *Window) RecordPrompt(ctx context.Context, args schema.DraftPromptArgs) (schema.PromptScore, error) {
	return w.gauge(ctx, args, prompt.Record)
}

type scorer func(context.Context, *workspace.Workspace, string) (schema.PromptScore, error)

func (w *Window) gauge(ctx context.Context, args schema.DraftPromptArgs, inProject scorer) (schema.PromptScore, error) {
	if args.Root == "" {
		return prompt.Plain(args.Text)
	}
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.PromptScore{}, err
	}
	return inProject(ctx, ws, args.Text)
}

// RatePrompt trains the weights on the prompt that the person saw, whatever has been logged since.
func (w *Window) RatePrompt(ctx context.Context, args schema.RatePromptArgs) (schema.Feedback, error) {
	_, ws, err := w.project(args.Root)
	if err == nil && args.PromptID == 0 {
		args.PromptID, err = logOnce(ctx, ws, args.Text)
	}
	if err != nil {
		return schema.Feedback{}, err
	}
	return prompt.Rate(ctx, ws.Store, schema.FeedbackArgs{PromptID: args.PromptID, Rating: args.Rating})
}

// logOnce does not log a draft again that is the last prompt, as after a first rating or once an agent has had it.
func logOnce(ctx context.Context, ws *workspace.Workspace, text string) (int64, error) {
	scored, err := prompt.Score(ctx, ws, text)
	if err != nil {
		return 0, err
	}
	last, err := prompt.Last(ctx, ws.Store)
	if err != nil {
		return 0, err
	}
	if draft, err := prompt.Entry(text, "", scored, ""); err == nil && last != nil && last.Text == draft.Text && last.Dimensions == draft.Dimensions {
		return last.PromptID, nil
	}
	scored, err = prompt.Record(ctx, ws, text)
	return scored.PromptID, err
}
