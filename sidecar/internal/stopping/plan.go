package stopping

import "math"

// firstChoice is the fewest steps that a loop is stopped after for want of
// progress. One score cannot show whether a loop is improving.
const firstChoice = 2

// peekEvery is how often a loop gets one more step than it seems to be worth.
const peekEvery = 4

// DefaultCostWeight is the middle of the trade between steps and successes.
const DefaultCostWeight = 0.5

// Plan is what one loop needs of the model. It is fixed at the start, so a step reads no history.
type Plan struct {
	// Learned is set if any history went into the plan.
	Learned bool `json:"learned,omitempty"`
	// Explore lets a stalled loop go on to the cap, to see what the plan is missing.
	Explore bool `json:"explore,omitempty"`
	// Persist has, for each course, bit n set if it is worth going on after n steps.
	Persist [courses]uint16   `json:"persist"`
	Gains   [courses]Estimate `json:"gains"`
}

func (p Plan) persists(now course, taken int) bool { return p.Persist[now]>>taken&1 == 1 }

// price is the cost of a step, where reaching the goal is worth 1. At the
// default weight a solve is worth about 55 steps, at 0 about 220 and at 1 about 14.
func price(costWeight float64) float64 { return 0.018 * math.Pow(4, 2*costWeight-1) }

// Plan works back from the cap to find where going on is worth its price.
func (m *Model) Plan(costWeight float64) Plan {
	pair, all, cost := &m.experience.Pair, &m.experience.All, price(costWeight)
	plan := Plan{Learned: all.FirstScore.Count > 0, Explore: pair.Lucky || isProbe(pair.Loops+1)}
	var worth [courses]float64
	for taken := StepCap - 1; taken >= firstChoice; taken-- {
		later := worth
		for c := range courses {
			worth[c] = m.solves[c][taken] - cost
			for next, chance := range m.successors(c, taken) {
				worth[c] += chance * later[next]
			}
			if worth[c] = max(0, worth[c]); worth[c] > 0 {
				plan.Persist[c] |= 1 << taken
			}
		}
	}
	// A step that is never taken can never prove its worth, and the one just past the plan is the most in doubt.
	if (pair.Loops+1)%peekEvery == 0 {
		for c, persist := range plan.Persist {
			plan.Persist[c] |= persist<<1 | 1<<firstChoice
		}
	}
	// A plateau stops until a loop has been seen to get past one.
	if all.escapes(flat, plateauSteps) < 0.5 {
		plan.Persist[flat] &= 1<<plateauSteps - 1
	}
	for c, gain := range m.gains {
		plan.Gains[c] = gain.rounded()
	}
	return plan
}

// isProbe picks the loops of a pair that explore: the 6th, 18th, 36th, 60th and
// so on, until every 48th does.
func isProbe(number int64) bool {
	const growth, widest = 6, 48
	probe := int64(0)
	for gap := int64(growth); gap < widest && probe < number; gap += growth {
		probe += gap
	}
	return number >= probe && (number-probe)%widest == 0
}

// Budget suggests a number of steps: the fewest that leave a chance of a later
// success no greater than the price of three more.
func (m *Model) Budget(costWeight float64) int {
	const stepsWorth = 3
	forecast, later, budget := m.forecast(), 0.0, StepCap
	for ; budget > firstChoice; budget-- {
		if later += forecast[budget-1].solved; later > stepsWorth*price(costWeight) {
			break
		}
	}
	return budget
}

// NextGain is the change of score to expect of one more step. While the score
// moves, the loop's own gains soon outweigh the model's.
func (l Loop) NextGain() Estimate {
	const modelWeight = 2
	if len(l.Steps) == 0 {
		return l.Plan.Gains[moving]
	}
	now := courseOf(l.Steps)
	gain := l.Plan.Gains[now]
	if now == moving {
		var own sums
		for i, step := range l.Steps[1:] {
			own.add(one(step.Score-l.Steps[i].Score), 1)
		}
		gain = gain.given(own, modelWeight)
	}
	score := l.Steps[len(l.Steps)-1].Score
	gain.Mean = max(-score, min(gain.Mean, 1-score))
	return gain.rounded()
}

func (e Estimate) rounded() Estimate { return Estimate{round(e.Mean), round(e.Deviation)} }

// round keeps the four decimals that are worth showing of an estimate.
func round(value float64) float64 { return math.Round(value*1e4) / 1e4 }
