package stopper

import (
	"cmp"
	"time"

	schema "loopllm/shared-schema"
)

// Task is what a loop is for. Its zero value is a loop that stops at a score of 0.8.
type Task struct {
	// Goal is what later loops find this one by. With no Criteria, Patterns or
	// Fields, an Output that comes without a Score must address it.
	Goal string
	// Type and Model name the loops that are learned from together.
	Type, Model string
	// Threshold is the score that passes, up to 1. Zero stands for 0.8.
	Threshold float64
	// CostWeight is from 0 to 1; higher stops sooner. Nil stands for 0.5.
	CostWeight *float64
	// MaxTime and MaxTokens stop the loop at the step that reaches them. Zero is no limit.
	MaxTime   time.Duration
	MaxTokens int

	// Criteria are topics that each Output must address. With a Dir, only the critic reads them.
	Criteria []string
	// Patterns are regular expressions that it must match, in any letter case.
	Patterns []string
	// Fields are keys that it must have, as a JSON object.
	Fields []string

	// Dir, if set, is a git working tree whose checks judge each step, as in [Verify].
	Dir string
	// RunUnapproved is as in [VerifyOptions].
	RunUnapproved bool
}

func (t Task) args() schema.LoopStartArgs {
	args := schema.LoopStartArgs{
		Goal: cmp.Or(t.Goal, "Unnamed"), TaskType: t.Type, ModelID: t.Model, Artifact: schema.ArtifactCode, CostWeight: t.CostWeight,
		QualityCriteria: t.Criteria, RequiredPatterns: t.Patterns, RequiredFields: t.Fields,
		MaxWallMS: float64(t.MaxTime) / float64(time.Millisecond), MaxTokens: t.MaxTokens,
	}
	if t.Threshold != 0 {
		args.QualityThreshold = &t.Threshold
	}
	return args
}

// Step is one attempt.
type Step struct {
	// Score is your own grade, from 0 to 1. Nil has the Output judged in its place.
	// With a Dir it can only lower the result, and counts only without an Output.
	Score *float64
	// Output is the text that was made, or with a Dir what the agent says of its work.
	// The same Output with the same score stops a loop.
	Output string
	// Tokens count towards MaxTokens.
	Tokens int
}

// StopReason names the guard that stopped a loop.
type StopReason string

// The reasons that a loop stops.
const (
	GoalReached StopReason = "goal_reached" // a step passed
	Plateau     StopReason = "plateau"      // the score stands still
	LowReturn   StopReason = "low_return"   // so it does, and past loops seldom recovered from there
	Budget      StopReason = "budget"       // the budget is spent, and the scores are not heading for the goal
	StepCap     StopReason = "step_cap"     // a loop takes at most ten steps
	WallTime    StopReason = "wall_time"    // MaxTime has passed
	Tokens      StopReason = "tokens"       // MaxTokens are spent
	Repetition  StopReason = "repetition"   // a step repeats an earlier one
	GaveUp      StopReason = "gave_up"      // GiveUp came before any guard
	Ended       StopReason = "ended"        // End came before any guard
)

// Decision is the answer to a step.
type Decision struct {
	Continue bool
	// StopReason is empty while the loop goes on. Reason says the same in a sentence.
	StopReason StopReason
	Reason     string
	// Passed means that the step reached the threshold with no deficiency.
	Passed       bool
	Score        float64
	Deficiencies []string
	// Steps have been taken, of a suggested Budget. A loop that improves may go past it.
	Steps, Budget int
	// ExpectedGain is the change of score to expect of one more step, and Uncertainty its deviation.
	ExpectedGain, Uncertainty float64
	// Verdict is Unverified, with no checks, unless the task has a Dir.
	Verdict Verdict
}

func decisionOf(result schema.StepResult) Decision {
	return Decision{
		Continue: result.Decision == schema.Continue, StopReason: StopReason(result.StopReason), Reason: result.Reason,
		Passed: result.Passed, Score: result.Score, Deficiencies: result.Deficiencies, Steps: result.StepsUsed, Budget: result.SuggestedBudget,
		ExpectedGain: result.ExpectedDelta, Uncertainty: result.Uncertainty, Verdict: verdictOf(result.Verdict),
	}
}

// Summary is how a loop ended.
type Summary struct {
	// Converged means that the last step passed, and that no file has changed since.
	Converged  bool
	Status     Status
	StopReason StopReason
	Steps      int
	Score      float64
}
