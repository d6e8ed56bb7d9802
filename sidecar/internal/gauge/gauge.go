// Package gauge scores a prompt by what makes a task doable: named files and
// symbols, observed against expected behaviour, and a way to tell that it is
// done. It is deterministic, and reads nothing but the text.
package gauge

import (
	"fmt"
	"math"
	"strings"

	schema "loopllm/shared-schema"
)

// Score reads a prompt in linear time. missing, if not nil, is given the paths
// that the prompt takes to exist, and returns those that do not.
func Score(text string, weights schema.Dimensions, missing func(paths []string) []string) schema.PromptScore {
	e := read(text)
	if paths := e.mustExist(); missing != nil && len(paths) > 0 {
		e.missing = missing(paths)
	}
	dimensions := e.dimensions()
	score := Round(weighted(dimensions, weights))
	result := schema.PromptScore{
		PromptQuality: schema.PromptQuality{QualityScore: score, Grade: Grade(score), Gauge: Draw(score), Dimensions: dimensions, WordCount: e.words},
		TaskType:      e.taskType(), Complexity: e.complexity(),
	}
	result.Route = route(score, result.Complexity)
	result.Issues, result.Suggestions, result.Questions = e.advise(result)
	return result
}

const splitAbove = 0.6

func route(score, complexity float64) schema.Route {
	switch {
	case score < 0.4:
		return schema.RouteElicit
	case complexity > splitAbove:
		return schema.RouteDecompose
	case score < 0.6:
		return schema.RouteElicitThenRefine
	}
	return schema.RouteRefine
}

// Grade is a score's letter.
func Grade(score float64) string {
	for i, least := range []float64{0.85, 0.7, 0.55, 0.4} {
		if score >= least {
			return "ABCD"[i : i+1]
		}
	}
	return "F"
}

// Bar draws a value from 0 to 1 in ten cells.
func Bar(value float64) string {
	full := int(value * 10)
	return strings.Repeat("█", full) + strings.Repeat("░", 10-full)
}

// Draw is a score's bar, percentage and grade. It rounds down, as grades do.
func Draw(score float64) string {
	return fmt.Sprintf("%s %d%% [%s]", Bar(score), int(math.Round(score*1000))/10, Grade(score))
}

// Round keeps three decimals.
func Round(value float64) float64 { return math.Round(value*1000) / 1000 }
