package stopping

import schema "loopllm/shared-schema"

// outlook is one step of a loop that is never stopped: the chances that it is
// taken and that it reaches the goal, and what it adds to the expected score.
type outlook struct{ taken, solved, gain float64 }

func (m *Model) forecast() (steps [StepCap]outlook) {
	share := [courses]float64{moving: 1}
	for taken := range steps {
		var after [courses]float64
		for c := range courses {
			steps[taken].taken += share[c]
			steps[taken].solved += share[c] * m.solves[c][taken]
			steps[taken].gain += share[c] * m.gains[c].Mean
			for next, chance := range m.successors(c, taken) {
				after[next] += share[c] * chance
			}
		}
		share = after
	}
	steps[0].gain = m.firstScore
	return steps
}

// Forecast says what to expect of each step.
func (m *Model) Forecast() (iterations [StepCap]schema.Iteration) {
	score := 0.0
	for i, step := range m.forecast() {
		before := score
		score = max(0, min(score+step.gain, 1))
		iterations[i] = schema.Iteration{
			ConvergeProb: round(step.solved / max(step.taken, exactly)), ExpectedScore: round(score), ExpectedDelta: round(score - before),
		}
	}
	return iterations
}

// Learned sums the model up.
func (m *Model) Learned() schema.Learned {
	var solved, steps float64
	for i, step := range m.forecast() {
		solved, steps = solved+step.solved, steps+step.solved*float64(i+1)
	}
	return schema.Learned{
		OptimalDepth: round(steps / solved), ConvergeRate: round(solved), Confidence: round(1 - m.doubt),
		TotalObservations: int(m.experience.Pair.Loops),
	}
}
