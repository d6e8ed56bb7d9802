package legacy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/prompt"
)

type oldPrompt struct {
	ID        int64   `json:"id"`
	Timestamp string  `json:"timestamp"`
	Text      string  `json:"prompt_text"`
	Score     float64 `json:"quality_score"`
	schema.Dimensions
	TaskType       string       `json:"task_type"`
	Complexity     float64      `json:"complexity"`
	Route          schema.Route `json:"route_chosen"`
	WordCount      int          `json:"word_count"`
	SessionContext string       `json:"session_context"`
}

// prompt keeps the score that its author was shown.
func (m *migration) prompt(old oldPrompt) (item, error) {
	at, err := timestamp(old.Timestamp)
	dimensions := gauge.Values(old.Dimensions)
	if err = cmp.Or(err, fractions(old.Score, old.Complexity), fractions(dimensions[:]...)); err != nil {
		return item{}, err
	}
	scored := schema.PromptScore{
		PromptQuality: schema.PromptQuality{
			QualityScore: old.Score, Grade: gauge.Grade(old.Score), Gauge: gauge.Draw(old.Score), Dimensions: old.Dimensions,
			WordCount: max(0, old.WordCount), Issues: []string{}, Suggestions: []string{},
		},
		TaskType: cmp.Or(old.TaskType, "general"), Complexity: old.Complexity, Route: schema.RouteScore, Questions: []schema.OpenQuestion{},
	}
	if slices.Contains([]schema.Route{schema.RouteElicit, schema.RouteDecompose, schema.RouteElicitThenRefine, schema.RouteRefine}, old.Route) {
		scored.Route = old.Route
	}
	entry, err := prompt.Entry(old.Text, old.SessionContext, scored, at)
	write := func(ctx context.Context) error { return m.into.AddPrompt(ctx, entry) }
	return item{name: fingerprint("prompt", old.ID, old.Timestamp, old.Text), write: write}, err
}

type oldWeights struct {
	Weights   embedded[schema.Dimensions] `json:"weights"`
	Updates   int                         `json:"n_updates"`
	Loss      float64                     `json:"last_loss"`
	UpdatedAt string                      `json:"updated_at"`
}

// weights replaces only weights that were themselves imported, and not trained since.
func (m *migration) weights(old oldWeights) (item, error) {
	at, err := version(old.UpdatedAt)
	values := gauge.Values(old.Weights.value)
	if err == nil && (slices.Min(values[:]) <= 0 || slices.Max(values[:]) > 1) {
		err = errors.New("a weight is missing, or not between 0 and 1")
	}
	write := func(ctx context.Context) error {
		current, err := m.into.GaugeWeights(ctx)
		if err != nil {
			return err
		} else if current != nil {
			if before, err := m.into.Imported(ctx, fingerprint("weights", current)); before == nil {
				return cmp.Or(err, errKept)
			}
		}
		weights := schema.LearnedWeights{Weights: gauge.Allowed(old.Weights.value), Loss: gauge.Round(old.Loss), NUpdates: max(0, old.Updates)}
		return cmp.Or(m.into.SetGaugeWeights(ctx, weights), m.into.Mark(ctx, fingerprint("weights", weights), ""))
	}
	return item{name: fingerprint("weights"), version: at, write: write}, err
}
