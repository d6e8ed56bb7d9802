package plan

import (
	"cmp"
	"math"
	"slices"

	"loopllm/sidecar/internal/store"
)

// An agent's own scores say when it should think again. They decide nothing else in a repository.
const (
	defaultConfidence = 0.72
	promptWeight      = 0.35
	decay             = 0.85
	// rememberedScores is where the weight of an old score falls under a thousandth.
	rememberedScores = 50
)

// confidence weighs a node's two scores. One alone stands for both.
func confidence(node store.Node) (value float64, scored bool) {
	prompt, output := cmp.Or(node.PromptScore, node.OutputScore), cmp.Or(node.OutputScore, node.PromptScore)
	if prompt == nil {
		return 0, false
	}
	return rounded(promptWeight**prompt + (1-promptWeight)**output), true
}

// rolling is the mean confidence, in which the node that was scored last weighs most.
func rolling(plan store.Plan) float64 {
	if len(plan.Confidences) == 0 {
		return 1
	}
	sum, weights := 0.0, 0.0
	for _, each := range plan.Confidences {
		sum, weights = sum*decay+each.Value, weights*decay+1
	}
	return rounded(sum / weights)
}

func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }

func needsReplan(plan store.Plan) bool { return rolling(plan) < plan.ConfidenceThreshold }

func isDoubted(plan store.Plan, node store.Node) bool {
	value, scored := confidence(node)
	return scored && value < plan.ConfidenceThreshold
}

// rescore counts each fall below the threshold once, so the same scores can be sent twice.
func rescore(plan *store.Plan, node *store.Node, prompt, output *float64) {
	if prompt == nil && output == nil {
		return
	}
	planWasLow, nodeWasLow := needsReplan(*plan), isDoubted(*plan, *node)
	node.PromptScore, node.OutputScore = cmp.Or(prompt, node.PromptScore), cmp.Or(output, node.OutputScore)
	value, _ := confidence(*node)
	others := slices.DeleteFunc(plan.Confidences, func(each store.Confidence) bool { return each.Node == node.ID })
	plan.Confidences = others[max(0, len(others)-rememberedScores+1):]
	plan.Confidences = append(plan.Confidences, store.Confidence{Node: node.ID, Value: value})
	if needsReplan(*plan) && !planWasLow {
		plan.Replans++
	}
	if isDoubted(*plan, *node) && !nodeWasLow {
		node.Replans++
	}
}
