package stopping

import (
	"math"

	schema "loopllm/shared-schema"
)

// Model is the posterior for one task type and model: a Markov chain over a
// loop's course and the number of steps that it has taken.
type Model struct {
	// solves is the chance that the next step reaches the goal, and moves the
	// chance that, if it does not, the score is then moving.
	solves, moves [courses][StepCap]float64
	// blankShare is the chance that a score which stops moving is blank.
	blankShare float64
	gains      [courses]Estimate
	firstScore float64
	// doubt is the weight that is left on the built-in prior.
	doubt      float64
	experience *Experience
}

// Estimate is a mean and a standard deviation.
type Estimate struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"sd"`
}

// prior is what is believed of a loop before any has been seen.
func prior(artifact schema.Artifact) *Model {
	// Each step is this much less likely to succeed than the one before.
	const tiring = 0.8
	third, secondLook, keepsMoving := 0.25, 0.04, 0.7
	if artifact == schema.ArtifactCode {
		// Failing tests say what to mend, and one attempt often changes no count.
		third, secondLook, keepsMoving = 0.3, 0.25, 0.9
	}
	m := &Model{
		blankShare: 0.5, doubt: 1, firstScore: 0.5,
		gains: [courses]Estimate{moving: {0.1, 0.2}, flat: {0.01, 0.1}, blank: {0.05, 0.2}},
	}
	later := 1.0
	for taken := range StepCap {
		m.solves[moving][taken], m.moves[moving][taken] = third*later, keepsMoving
		m.solves[flat][taken], m.moves[flat][taken] = 0.008*later, 0.01*later
		m.solves[blank][taken], m.moves[blank][taken] = 0.1*later, 0.01*later
		if taken >= firstChoice {
			later *= tiring
		}
	}
	m.solves[flat][firstChoice], m.moves[moving][0] = secondLook, 1
	if artifact == schema.ArtifactText {
		m.solves[moving][0] = 0.5
	}
	return m
}

// Fit finds the posterior in three rounds, each the prior of the next: other
// pairs, those that share the task type or the model, and the pair itself.
func Fit(artifact schema.Artifact, e *Experience) *Model {
	var others, neighbours Tally
	others.add(&e.All, 1)
	others.add(&e.TaskType, -1)
	others.add(&e.Model, -1)
	others.add(&e.Pair, 1)
	neighbours.add(&e.TaskType, 1)
	neighbours.add(&e.Model, 1)
	neighbours.add(&e.Pair, -2)

	m := prior(artifact)
	m.experience = e
	// However much is known of other pairs, this one may differ.
	m.update(&others, 0.3)
	m.update(&neighbours, 0.6)
	m.update(&e.Pair, 1)
	return m
}

// halfway is the number of observations that weigh as much as a prior mean.
const halfway = 10

// update moves the model towards its posterior under a tally, by the share trust.
func (m *Model) update(t *Tally, trust float64) {
	blend := func(belief *float64, posterior float64) { *belief += trust * (posterior - *belief) }
	pace := m.pace(t)
	var tried [courses]float64
	for c := range courses {
		for taken, next := range t.Next[c] {
			chance := m.solves[c][taken]
			if taken >= firstChoice {
				chance = pace * chance / (1 - chance + pace*chance)
			}
			blend(&m.solves[c][taken], posterior(chance, next.Solved, next.Tried))
			blend(&m.moves[c][taken], posterior(m.moves[c][taken], next.Moved, next.Tried-next.Solved))
			tried[c] += next.Tried
		}
		gain := m.gains[c].given(t.Gains[c], halfway)
		blend(&m.gains[c].Mean, gain.Mean)
		blend(&m.gains[c].Deviation, gain.Deviation)
	}
	blend(&m.blankShare, posterior(m.blankShare, tried[blank], tried[blank]+tried[flat]))
	blend(&m.firstScore, (m.firstScore+t.FirstScore.Total)/(1+t.FirstScore.Count))
	blend(&m.doubt, m.doubt*halfway/(halfway+max(0, t.FirstScore.Count)))
}

// pace is how much more often than expected a tally's later steps succeeded,
// under a Gamma(1, 1) prior. It lets the steps that were taken speak for those
// that were not.
func (m *Model) pace(t *Tally) float64 {
	solved, expected := 1.0, 1.0
	for c := range courses {
		for taken := firstChoice; taken < StepCap; taken++ {
			solved += t.Next[c][taken].Solved
			expected += t.Next[c][taken].Tried * m.solves[c][taken]
		}
	}
	return solved / expected
}

// posterior is the mean of a Beta prior that is worth one success, after more tries.
func posterior(prior, successes, tries float64) float64 {
	return min(1, (successes+1)/(tries+1/prior))
}

// given joins observations to an estimate that is worth weight of them.
func (e Estimate) given(seen sums, weight float64) Estimate {
	seen.add(sums{1, e.Mean, e.Mean*e.Mean + e.Deviation*e.Deviation}, weight)
	mean := seen.Total / seen.Count
	return Estimate{mean, math.Sqrt(max(0, seen.Squares/seen.Count-mean*mean))}
}

// successors is the chance that the next step fails and leaves each course.
func (m *Model) successors(from course, taken int) (chances [courses]float64) {
	fails := 1 - m.solves[from][taken]
	chances[moving] = fails * m.moves[from][taken]
	if stalls := fails - chances[moving]; from == moving {
		chances[flat], chances[blank] = stalls*(1-m.blankShare), stalls*m.blankShare
	} else {
		chances[from] = stalls
	}
	return chances
}
