// Package stopping decides when a loop has had its last step, and learns that
// from the loops before it. It is pure: the caller keeps the Experience.
//
//	model := stopping.Fit(artifact, &experience)
//	loop := stopping.Loop{Budget: model.Budget(costWeight), Plan: model.Plan(costWeight)}
//	reason, why := stopping.Decide(loop) // after adding each step
//	experience.Learn(loop)               // at the end
//
// docs/learning.md has the method.
package stopping

import (
	"fmt"
	"slices"
	"time"

	schema "loopllm/shared-schema"
)

// StepCap is the most steps that any loop takes.
const StepCap = 10

// Step is what the guards know of one step.
type Step struct {
	Score  float64
	Passed bool
	Tokens int
	// Tree is empty if the step was judged by its text alone.
	Tree string
	// Text identifies what the agent said. It is empty if it said nothing.
	Text string
}

// Loop is a loop after its newest step. A zero MaxWall or MaxTokens is no limit.
type Loop struct {
	Steps  []Step
	Budget int
	// Plan may be zero. Nothing is learned then, and every plateau stops.
	Plan Plan
	// Threshold is the score to reach. Zero stands for 1.
	Threshold float64
	Elapsed   time.Duration
	MaxWall   time.Duration
	MaxTokens int
}

// Decide returns the first guard that stops the loop, and why. It returns "" to go on.
func Decide(loop Loop) (schema.StopReason, string) {
	count, tokens := len(loop.Steps), 0.0
	for _, step := range loop.Steps {
		tokens += float64(step.Tokens)
	}
	if loop.Steps[count-1].Passed {
		return schema.StopGoal, "Goal reached."
	} else if count >= StepCap {
		return schema.StopStepCap, fmt.Sprintf("A loop takes at most %d steps.", StepCap)
	}
	if reason, why := loop.unpromising(); reason != "" {
		return reason, why
	}
	switch {
	case loop.MaxWall > 0 && loop.Elapsed >= loop.MaxWall:
		return schema.StopWallTime, fmt.Sprintf("The time limit of %s has passed.", loop.MaxWall)
	case loop.MaxTokens > 0 && tokens >= float64(loop.MaxTokens):
		return schema.StopTokens, fmt.Sprintf("The limit of %d tokens is spent.", loop.MaxTokens)
	case loop.repeats():
		return schema.StopRepetition, "This step repeats an earlier one, and no file has changed."
	}
	return "", ""
}

// unpromising holds the guards that weigh what more steps may bring. History
// judges only a score that stands still; one that moves speaks for itself.
func (l Loop) unpromising() (schema.StopReason, string) {
	count, now := len(l.Steps), courseOf(l.Steps)
	switch {
	case now == moving:
		if count >= l.Budget && !promising(l.Steps, l.Threshold) {
			return schema.StopBudget, fmt.Sprintf("The budget of %d steps is spent, and the scores are not heading for the goal.", l.Budget)
		}
	case l.Plan.Explore || l.Plan.persists(now, count):
	case l.Plan.Learned && (now == blank || count < plateauSteps):
		return schema.StopLowReturn, "The score has not moved, and loops like this one have seldom reached the goal from here."
	case count >= plateauSteps:
		return schema.StopPlateau, "The last two steps did not move the score."
	}
	return "", ""
}

func (l Loop) repeats() bool {
	const window = 5
	last := l.Steps[len(l.Steps)-1]
	return last.Text+last.Tree != "" && slices.ContainsFunc(l.Steps[max(0, len(l.Steps)-window):len(l.Steps)-1], func(step Step) bool {
		return step.Text == last.Text && step.Tree == last.Tree && step.Score == last.Score
	})
}
