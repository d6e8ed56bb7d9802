package memory

import (
	"context"
	"fmt"
	"math"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
)

// pairsReported bounds a report, since callers name task types freely.
const pairsReported = 100

// Model returns the stopping model of a pair.
func Model(ctx context.Context, db *store.Store, pair store.Pair) (*stopping.Model, error) {
	tallies, err := db.Tallies(ctx, pair)
	if err != nil {
		return nil, err
	}
	experience, err := decode(&tallies)
	return stopping.Fit(pair.Artifact, experience), err
}

// Lesson returns the change that an ended loop makes to its pair's tallies.
func Lesson(loop stopping.Loop) func(*store.Tallies) error {
	return func(tallies *store.Tallies) error {
		experience, err := decode(tallies)
		if err != nil {
			return err
		}
		experience.Learn(loop)
		for i, tally := range experience.Tallies() {
			if tallies[i], err = tally.MarshalBinary(); err != nil {
				return err
			}
		}
		return nil
	}
}

func decode(tallies *store.Tallies) (*stopping.Experience, error) {
	experience := &stopping.Experience{}
	for i, tally := range experience.Tallies() {
		if tallies[i] == nil {
			continue
		}
		if err := tally.UnmarshalBinary(tallies[i]); err != nil {
			return experience, fmt.Errorf("the store's record of past loops is damaged: %w", err)
		}
	}
	return experience, nil
}

// Priors describes what has been learned of each pair. An empty task type or model matches any.
func Priors(ctx context.Context, db *store.Store, args schema.ReportArgs) ([]schema.Prior, error) {
	pairs, err := db.Pairs(ctx, args.TaskType, args.ModelID, pairsReported)
	priors := make([]schema.Prior, len(pairs))
	for i, pair := range pairs {
		model, err := Model(ctx, db, pair)
		if err != nil {
			return nil, err
		}
		learned, forecast := model.Learned(), model.Forecast()
		priors[i] = schema.Prior{
			TaskType: pair.TaskType, ModelID: pair.ModelID, Artifact: pair.Artifact, TotalCalls: learned.TotalObservations,
			OptimalDepth: learned.OptimalDepth, ConvergeRate: learned.ConvergeRate, Confidence: learned.Confidence,
			FirstCallQuality: forecast[0].ExpectedScore, SuggestedBudget: model.Budget(stopping.DefaultCostWeight),
			Iterations: ByStep(forecast),
		}
	}
	return priors, err
}

// ByStep gives a forecast the keys that a report has.
func ByStep(forecast [stopping.StepCap]schema.Iteration) map[string]schema.Iteration {
	iterations := map[string]schema.Iteration{}
	for step, iteration := range forecast {
		iterations[stepKey(step)] = iteration
	}
	return iterations
}

func stepKey(step int) string { return fmt.Sprint("iter_", step) }

// Chart draws the chance that each step reaches the goal. The scale is its square
// root, which keeps the small chances of late steps apart.
func Chart(iterations map[string]schema.Iteration) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	chart := make([]rune, len(iterations))
	for step := range chart {
		chart[step] = bars[min(len(bars)-1, int(math.Sqrt(iterations[stepKey(step)].ConvergeProb)*float64(len(bars))))]
	}
	return string(chart)
}
