package gauge

import (
	"math"
	"math/rand/v2"
	"testing"

	schema "loopllm/shared-schema"
)

func TestRatingsPullTheScoreTowardsThem(t *testing.T) {
	start := scoreOf("fix download()")
	for rating, direction := range map[int]float64{1: -1, 5: 1} {
		learned := schema.LearnedWeights{Weights: DefaultWeights()}
		for range 10 {
			learned = Train(learned, start.Dimensions, rating)
		}
		if moved := Score("fix download()", learned.Weights, nil).QualityScore - start.QualityScore; moved*direction < 0.03 || learned.NUpdates != 10 {
			t.Errorf("ten ratings of %d moved the score by %v: %+v", rating, moved, learned)
		}
	}
}

func TestHostileRatingsLeaveTheGaugeSane(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		var rated [5]float64
		for i := range rated {
			rated[i] = float64(dice.IntN(2))
		}
		learned, rating := schema.LearnedWeights{Weights: DefaultWeights()}, 1+4*dice.IntN(2)
		for range 300 {
			learned = Train(learned, FromValues(rated), rating)
		}
		sum := 0.0
		for i, weight := range Values(learned.Weights) {
			if sum += weight; math.Abs(weight-Values(DefaultWeights())[i]) > leeway+1e-9 {
				t.Fatalf("out of bounds: %+v", learned)
			}
		}
		vague, specific := Score(vaguePrompt, learned.Weights, nil), Score(specificPrompt, learned.Weights, nil)
		if math.Abs(sum-1) > 1e-6 || vague.QualityScore >= 0.4 || specific.QualityScore < 0.6 {
			t.Fatalf("%+v gives %v and %v", learned, vague.QualityScore, specific.QualityScore)
		}
	}
}

func TestSamplingFindsTheQuestionThatHelpsAndKeepsExploring(t *testing.T) {
	open := []schema.OpenQuestion{{QuestionType: schema.AskScope, InformationGain: 0.9}, {QuestionType: schema.AskFormat, InformationGain: 0.7}}
	effects := []schema.QuestionEffect{{QuestionType: schema.AskScope}, {QuestionType: schema.AskFormat}}
	helps := []float64{0.2, 0.8}
	dice := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		picked := 0
		if Pick(open, effects, 1, dice)[0].QuestionType == schema.AskFormat {
			picked = 1
		}
		if dice.Float64() < helps[picked] {
			effects[picked].PositiveImpact++
		} else {
			effects[picked].NegativeImpact++
		}
	}
	if useless := effects[0].PositiveImpact + effects[0].NegativeImpact; useless == 0 || useless > 50 || math.Abs(Effectiveness(effects[1])-helps[1]) > 0.07 {
		t.Errorf("got %+v", effects)
	}
}

func TestGammaHasItsMeanAndVariance(t *testing.T) {
	const shape, draws = 3.0, 50_000
	dice := rand.New(rand.NewPCG(7, 8))
	var mean, variance float64
	for range draws {
		x := gamma(shape, dice)
		mean, variance = mean+x/draws, variance+(x-shape)*(x-shape)/draws
	}
	if math.Abs(mean-shape) > 0.05 || math.Abs(variance-shape) > 0.15 {
		t.Errorf("mean %v, variance %v", mean, variance)
	}
}
