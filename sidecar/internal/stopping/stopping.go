// Package stopping decides when a loop has had its last step.
package stopping

import (
	"fmt"
	"math"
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
	Steps     []Step
	Budget    int
	Elapsed   time.Duration
	MaxWall   time.Duration
	MaxTokens int
}

// Budget suggests a number of steps. Work on code takes more rounds than text.
func Budget(artifact schema.Artifact, costWeight float64) int {
	usual := 6.0
	if artifact == schema.ArtifactText {
		usual = 3
	}
	return int(math.Round(usual * (1.5 - costWeight)))
}

// Decide returns the first guard that stops the loop, and why. It returns "" to go on.
func Decide(loop Loop) (schema.StopReason, string) {
	count, tokens := len(loop.Steps), 0.0
	for _, step := range loop.Steps {
		tokens += float64(step.Tokens)
	}
	switch {
	case loop.Steps[count-1].Passed:
		return schema.StopGoal, "Goal reached."
	case loop.plateaued():
		return schema.StopPlateau, "The last two steps did not move the score."
	case count >= loop.Budget && !loop.improving():
		return schema.StopBudget, fmt.Sprintf("The budget of %d steps is spent, and the last one was no improvement.", loop.Budget)
	case count >= StepCap:
		return schema.StopStepCap, fmt.Sprintf("A loop takes at most %d steps.", StepCap)
	case loop.MaxWall > 0 && loop.Elapsed >= loop.MaxWall:
		return schema.StopWallTime, fmt.Sprintf("The time limit of %s has passed.", loop.MaxWall)
	case loop.MaxTokens > 0 && tokens >= float64(loop.MaxTokens):
		return schema.StopTokens, fmt.Sprintf("The limit of %d tokens is spent.", loop.MaxTokens)
	case loop.repeats():
		return schema.StopRepetition, "This step repeats an earlier one, and no file has changed."
	}
	return "", ""
}

// leastGain is the smallest change of score that is not noise. A score from the
// checks has no noise: any change is a test fixed or broken.
func (s Step) leastGain() float64 {
	if s.Tree != "" {
		return 1e-9
	}
	return 0.01
}

func (l Loop) plateaued() bool {
	if len(l.Steps) < 3 {
		return false
	}
	last := l.Steps[len(l.Steps)-3:]
	least := last[2].leastGain()
	return math.Abs(last[2].Score-last[1].Score) < least && math.Abs(last[1].Score-last[0].Score) < least
}

// improving reports whether the newest step is the best so far.
func (l Loop) improving() bool {
	last := l.Steps[len(l.Steps)-1]
	return !slices.ContainsFunc(l.Steps[:len(l.Steps)-1], func(step Step) bool { return last.Score-step.Score < last.leastGain() })
}

func (l Loop) repeats() bool {
	const window = 5
	last := l.Steps[len(l.Steps)-1]
	return last.Text+last.Tree != "" && slices.ContainsFunc(l.Steps[max(0, len(l.Steps)-window):len(l.Steps)-1], func(step Step) bool {
		return step.Text == last.Text && step.Tree == last.Tree && step.Score == last.Score
	})
}

// Trend is the mean gain from one score to the next, and its standard
// deviation, which is 1 until there are two gains.
func Trend(scores []float64) (gain, spread float64) {
	gains := float64(len(scores) - 1)
	if gains >= 1 {
		gain = (scores[len(scores)-1] - scores[0]) / gains
	}
	if gains < 2 {
		return gain, 1
	}
	for i := 1; i < len(scores); i++ {
		offset := scores[i] - scores[i-1] - gain
		spread += offset * offset
	}
	return gain, math.Sqrt(spread / (gains - 1))
}
