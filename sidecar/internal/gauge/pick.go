package gauge

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	schema "loopllm/shared-schema"
)

// Pick chooses among open questions by Thompson sampling. Each one's gain becomes
// the width of its gap times a draw from the belief that answering it helps.
func Pick(open []schema.OpenQuestion, effects []schema.QuestionEffect, most int, dice *rand.Rand) []schema.OpenQuestion {
	picked := slices.Clone(open)
	for i, question := range picked {
		var seen schema.QuestionEffect
		if at := slices.IndexFunc(effects, func(e schema.QuestionEffect) bool { return e.QuestionType == question.QuestionType }); at >= 0 {
			seen = effects[at]
		}
		helped, failed := gamma(priorCount+float64(seen.PositiveImpact), dice), gamma(priorCount+float64(seen.NegativeImpact), dice)
		picked[i].InformationGain = Round(question.InformationGain * helped / (helped + failed))
	}
	slices.SortStableFunc(picked, func(a, b schema.OpenQuestion) int { return cmp.Compare(b.InformationGain, a.InformationGain) })
	return picked[:min(len(picked), most)]
}

// priorCount is for a Beta(2, 2) prior, under which wide gaps mostly come first until loops say otherwise.
const priorCount = 2

// Effectiveness is the mean of the belief that Pick draws from.
func Effectiveness(seen schema.QuestionEffect) float64 {
	return Round(float64(priorCount+seen.PositiveImpact) / float64(2*priorCount+seen.PositiveImpact+seen.NegativeImpact))
}

// gamma draws by Marsaglia and Tsang's method, for a shape of 1 or more.
func gamma(shape float64, dice *rand.Rand) float64 {
	d := shape - 1.0/3
	for {
		x := dice.NormFloat64()
		v := math.Pow(1+x/math.Sqrt(9*d), 3)
		if v > 0 && math.Log(dice.Float64()) < x*x/2+d-d*v+d*math.Log(v) {
			return d * v
		}
	}
}
