package stopping_test

import (
	"fmt"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/stopping"
)

func text(scores ...float64) []stopping.Step {
	steps := make([]stopping.Step, len(scores))
	for i, score := range scores {
		steps[i] = stopping.Step{Score: score, Text: fmt.Sprint(i), Tokens: 10}
	}
	return steps
}

func code(scores ...float64) []stopping.Step {
	steps := text(scores...)
	for i := range steps {
		steps[i].Tree, steps[i].Text = fmt.Sprint(i), "the same words"
	}
	return steps
}

func TestGuards(t *testing.T) {
	same := stopping.Step{Score: 0.2, Text: "a", Tree: "t"}
	for name, test := range map[string]struct {
		loop stopping.Loop
		want schema.StopReason
	}{
		"goal":                             {stopping.Loop{Steps: []stopping.Step{{Passed: true}}, Budget: 1}, schema.StopGoal},
		"a high score is not the goal":     {stopping.Loop{Steps: text(1), Budget: 3}, ""},
		"plateau":                          {stopping.Loop{Steps: text(0.5, 0.505, 0.5), Budget: 6}, schema.StopPlateau},
		"small real gains are no stall":    {stopping.Loop{Steps: code(0.5, 0.5001, 0.5002), Budget: 6}, ""},
		"budget":                           {stopping.Loop{Steps: text(0.6, 0.4, 0.2), Budget: 3}, schema.StopBudget},
		"budget, going round in circles":   {stopping.Loop{Steps: text(.3, .5, .3, .5, .3, .5, .3), Budget: 3, Threshold: 0.8}, schema.StopBudget},
		"a dip in a rise":                  {stopping.Loop{Steps: text(0.2, 0.6, 0.4), Budget: 3}, ""},
		"a clear rise that cannot make it": {stopping.Loop{Steps: text(.02, .04, .06, .08, .1, .12, .115), Budget: 3}, ""},
		"a plateau after a rise":           {stopping.Loop{Steps: text(0.2, 0.5, 0.5, 0.5), Budget: 6}, schema.StopPlateau},
		"close scores in a rise":           {stopping.Loop{Steps: text(0.2, 0.5, 0.504, 0.502), Budget: 6}, ""},
		"past the budget and improving":    {stopping.Loop{Steps: text(0.2, 0.4, 0.6), Budget: 3}, ""},
		"cap":                              {stopping.Loop{Steps: text(0, .1, .2, .3, .4, .5, .6, .7, .8, .9), Budget: 3}, schema.StopStepCap},
		"wall time":                        {stopping.Loop{Steps: text(0), Budget: 3, Elapsed: 2, MaxWall: 1}, schema.StopWallTime},
		"no wall time by default":          {stopping.Loop{Steps: text(0), Budget: 3, Elapsed: 9 * time.Hour}, ""},
		"tokens":                           {stopping.Loop{Steps: text(0, 0.5), Budget: 3, MaxTokens: 20}, schema.StopTokens},
		"repetition":                       {stopping.Loop{Steps: []stopping.Step{same, same}, Budget: 3}, schema.StopRepetition},
		"the same words on a new tree":     {stopping.Loop{Steps: code(0.2, 0.2), Budget: 3}, ""},
		"bare scores repeat nothing":       {stopping.Loop{Steps: []stopping.Step{{}, {}}, Budget: 3}, ""},
	} {
		if got, why := stopping.Decide(test.loop); got != test.want || (why == "") != (got == "") {
			t.Errorf("%s: got %q (%s), want %q", name, got, why, test.want)
		}
	}
}
