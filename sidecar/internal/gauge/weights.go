package gauge

import (
	"math"

	schema "loopllm/shared-schema"
)

// DefaultWeights are the weights before any rating.
func DefaultWeights() schema.Dimensions { return FromValues([5]float64{0.25, 0.2, 0.2, 0.2, 0.15}) }

// Names are the dimensions' names, in the order of Values.
func Names() [5]string {
	return [5]string{"specificity", "constraint_clarity", "context_completeness", "ambiguity", "format_spec"}
}

// Values lists the dimensions.
func Values(d schema.Dimensions) [5]float64 {
	return [5]float64{d.Specificity, d.ConstraintClarity, d.ContextCompleteness, d.Ambiguity, d.FormatSpec}
}

// FromValues undoes Values.
func FromValues(v [5]float64) schema.Dimensions {
	return schema.Dimensions{Specificity: v[0], ConstraintClarity: v[1], ContextCompleteness: v[2], Ambiguity: v[3], FormatSpec: v[4]}
}

// Merits is Values with ambiguity turned round, so that more is always better.
func Merits(d schema.Dimensions) [5]float64 {
	d.Ambiguity = 1 - d.Ambiguity
	return Values(d)
}

func weighted(d, weights schema.Dimensions) (score float64) {
	for i, merit := range Merits(d) {
		score += merit * Values(weights)[i]
	}
	return score
}

const (
	learningRate = 0.05
	// leeway is how far a weight may move from its default, so that no run of ratings can switch a dimension off.
	leeway = 0.1
)

// Train takes one gradient step on the squared error between a prompt's score and its rating, from 1 to 5.
func Train(learned schema.LearnedWeights, rated schema.Dimensions, rating int) schema.LearnedWeights {
	miss := weighted(rated, learned.Weights) - float64(rating-1)/4
	weights := Values(learned.Weights)
	for i, merit := range Merits(rated) {
		weights[i] -= learningRate * 2 * miss * merit
	}
	return schema.LearnedWeights{Weights: FromValues(nearestAllowed(weights)), Loss: Round(miss * miss), NUpdates: learned.NUpdates + 1}
}

// Allowed brings weights from elsewhere within the bounds that training keeps to.
func Allowed(weights schema.Dimensions) schema.Dimensions {
	return FromValues(nearestAllowed(Values(weights)))
}

// nearestAllowed shifts all weights alike until, held within their leeway, they add up to 1.
// Clipping and then dividing by the sum would push them out again.
func nearestAllowed(weights [5]float64) (allowed [5]float64) {
	for low, high := -1.0, 1.0; high-low > 1e-12; {
		shift, sum := (low+high)/2, 0.0
		for i, start := range Values(DefaultWeights()) {
			allowed[i] = min(max(weights[i]+shift, start-leeway), start+leeway)
			sum += allowed[i]
		}
		if sum > 1 {
			high = shift
		} else {
			low = shift
		}
	}
	for i := range allowed {
		allowed[i] = math.Round(allowed[i]*1e9) / 1e9
	}
	return allowed
}
