package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
)

const bestRating = 5

// Weights returns the weights that every process of the project scores with.
func Weights(ctx context.Context, db *store.Store) (schema.LearnedWeights, error) {
	learned, err := db.GaugeWeights(ctx)
	return orDefault(learned), err
}

func orDefault(learned *schema.LearnedWeights) schema.LearnedWeights {
	return *cmp.Or(learned, &schema.LearnedWeights{Weights: gauge.DefaultWeights()})
}

// Rate trains the weights on a logged prompt's rating.
func Rate(ctx context.Context, db *store.Store, args schema.FeedbackArgs) (schema.Feedback, error) {
	if args.Rating < 1 || args.Rating > bestRating {
		return schema.Feedback{}, fmt.Errorf("rating must be from 1 to %d", bestRating)
	}
	result := schema.Feedback{
		Recorded: true, Status: "ok", Rating: args.Rating, NormalizedScore: float64(args.Rating) / bestRating, Model: "any",
		Comment: plain.Clip(secret.Redact(args.Comment), loggedBytes),
	}
	err := db.RatePrompt(ctx, args.PromptID, func(rated *schema.LoggedPrompt, learned *schema.LearnedWeights) schema.LearnedWeights {
		rated.Rating, rated.Comment, rated.TaskType = args.Rating, result.Comment, cmp.Or(label(args.TaskType), rated.TaskType)
		result.PromptID, result.TaskType = rated.PromptID, rated.TaskType
		result.WeightUpdate = gauge.Train(orDefault(learned), rated.Dimensions, args.Rating)
		result.Impact = fmt.Sprintf("The gauge's weights learned from prompt %d, which scored %.2f.", rated.PromptID, rated.QualityScore)
		return result.WeightUpdate
	})
	switch {
	case errors.Is(err, store.ErrNoPrompt) && args.PromptID == 0:
		return schema.Feedback{}, errors.New("there is no prompt to rate: none has been logged in this project")
	case errors.Is(err, store.ErrNoPrompt):
		return schema.Feedback{}, fmt.Errorf("%w in the history: %d", err, args.PromptID)
	}
	return result, err
}
