// Package prompt scores prompts, keeps their history, learns from ratings, and
// asks the questions that a prompt leaves open.
package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// MaxBytes is the size of the longest prompt.
const MaxBytes = 2 << 20

const (
	loggedBytes    = 2000
	labelBytes     = 100
	defaultContext = "default"
)

// admit checks a prompt and removes its secrets. All else works on what it
// returns, so that no suggestion or question can quote one.
func admit(text string) (string, error) {
	switch {
	case len(text) > MaxBytes:
		return "", fmt.Errorf("the prompt is over the limit of %d MiB", MaxBytes>>20)
	case strings.TrimSpace(text) == "":
		return "", errors.New("the prompt is empty")
	}
	return secret.Redact(strings.TrimSpace(strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd"))), nil
}

// label is a short text of the caller's, fit to be stored.
func label(text string) string {
	return plain.Clip(secret.Redact(strings.TrimSpace(text)), labelBytes)
}

// Score gauges a prompt with the project's learned weights, and logs nothing.
func Score(ctx context.Context, ws *workspace.Workspace, text string) (schema.PromptScore, error) {
	text, err := admit(text)
	if err != nil {
		return schema.PromptScore{}, err
	}
	return score(ctx, ws, text)
}

func score(ctx context.Context, ws *workspace.Workspace, admitted string) (schema.PromptScore, error) {
	learned, err := Weights(ctx, ws.Store)
	if err != nil {
		return schema.PromptScore{}, err
	}
	return gauge.Score(admitted, learned.Weights, func(paths []string) []string { return missing(ctx, ws.Place, paths) }), nil
}

// Record is Score for a person: it logs the prompt and writes status.json.
func Record(ctx context.Context, ws *workspace.Workspace, text string) (schema.PromptScore, error) {
	text, err := admit(text)
	if err != nil {
		return schema.PromptScore{}, err
	}
	scored, err := score(ctx, ws, text)
	if err != nil {
		return scored, err
	}
	scored.Route = schema.RouteScore
	if scored.PromptID, err = log(ctx, ws.Store, text, "", scored); err != nil {
		return scored, err
	}
	return scored, writeStatus(ws.Place, "score", scored, replace)
}

func log(ctx context.Context, db *store.Store, admitted, sessionContext string, scored schema.PromptScore) (int64, error) {
	return db.AddPrompt(ctx, entry(admitted, sessionContext, scored, store.Timestamp(time.Now())))
}

func entry(admitted, sessionContext string, scored schema.PromptScore, at string) schema.LoggedPrompt {
	return schema.LoggedPrompt{
		PromptScore: scored, Timestamp: at,
		Text: plain.Clip(admitted, loggedBytes), SessionContext: cmp.Or(label(sessionContext), defaultContext),
	}
}

// Entry makes a prompt that was scored elsewhere fit for the history.
func Entry(text, sessionContext string, scored schema.PromptScore, at string) (schema.LoggedPrompt, error) {
	text, err := admit(text)
	scored.TaskType = label(scored.TaskType)
	return entry(text, sessionContext, scored, at), err
}

// Gauge is Score with each dimension drawn.
func Gauge(ctx context.Context, ws *workspace.Workspace, text string) (schema.Gauged, error) {
	scored, err := Score(ctx, ws, text)
	return schema.Gauged{
		Gauge: scored.Gauge, Grade: scored.Grade, Score: scored.QualityScore, Dimensions: Bars(scored.Dimensions),
		Suggestions: scored.Suggestions, Issues: scored.Issues, WordCount: scored.WordCount,
	}, err
}

// Bars draws each dimension.
func Bars(d schema.Dimensions) schema.DimensionBars {
	bar := func(value float64) schema.DimensionBar {
		return schema.DimensionBar{Score: value, Bar: gauge.Bar(value)}
	}
	return schema.DimensionBars{
		Specificity: bar(d.Specificity), ConstraintClarity: bar(d.ConstraintClarity), ContextCompleteness: bar(d.ContextCompleteness),
		Ambiguity: bar(d.Ambiguity), FormatSpec: bar(d.FormatSpec),
	}
}

// Plain is Score outside any project: with the default weights, and no path looked up.
func Plain(text string) (schema.PromptScore, error) {
	text, err := admit(text)
	return gauge.Score(text, gauge.DefaultWeights(), nil), err
}

// Classify gives a prompt's task type.
func Classify(text string) (schema.Classified, error) {
	scored, err := Plain(text)
	return schema.Classified{TaskType: scored.TaskType}, err
}
