package stopping_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/stopping"
)

// history keeps tallies as a store does, by task type and model.
type history map[[2]string]stopping.Tally

var pair = [2]string{"sql", "small"}

func keys(of [2]string) [4][2]string { return [4][2]string{of, {of[0], ""}, {"", of[1]}, {}} }

func (h history) experience(of [2]string) *stopping.Experience {
	experience := &stopping.Experience{}
	for i, tally := range experience.Tallies() {
		*tally = h[keys(of)[i]]
	}
	return experience
}

func (h history) model(of [2]string) *stopping.Model {
	return stopping.Fit(schema.ArtifactText, h.experience(of))
}

// run plays bare scores until a guard stops them or they run out.
func (h history) run(of [2]string, costWeight float64, scores ...float64) (steps int, reason schema.StopReason) {
	model, experience := h.model(of), h.experience(of)
	loop := stopping.Loop{Budget: model.Budget(costWeight), Plan: model.Plan(costWeight)}
	for _, score := range scores {
		loop.Steps = append(loop.Steps, stopping.Step{Score: score, Passed: score == 1})
		if reason, _ = stopping.Decide(loop); reason != "" {
			break
		}
	}
	experience.Learn(loop)
	for i, tally := range experience.Tallies() {
		h[keys(of)[i]] = *tally
	}
	return len(loop.Steps), reason
}

func (h history) repeat(times int, of [2]string, scores ...float64) (solved int) {
	for range times {
		if _, reason := h.run(of, stopping.DefaultCostWeight, scores...); reason == schema.StopGoal {
			solved++
		}
	}
	return solved
}

func stuckAt(score float64) []float64 { return slices.Repeat([]float64{score}, stopping.StepCap) }

func TestHopelessLoopsAreCutShortButNeverAfterOneStep(t *testing.T) {
	for _, score := range []float64{0, 0.4} {
		h := history{}
		cold := h.model(pair).Budget(0.5)
		h.repeat(100, pair, stuckAt(score)...)
		if steps, reason := h.run(pair, 1, stuckAt(score)...); steps != 2 || reason != schema.StopLowReturn {
			t.Errorf("at %v: %s after %d steps", score, reason, steps)
		}
		if budget := h.model(pair).Budget(0.5); budget >= cold {
			t.Errorf("at %v: the budget went from %d to %d", score, cold, budget)
		}
	}
}

func TestABadRunDoesNotLockIn(t *testing.T) {
	for _, score := range []float64{0, 0.4} {
		for _, bad := range []int{10, 30, 100, 1000} {
			h, late := history{}, []float64{score, score, score, score, score, 1}
			h.repeat(bad, pair, stuckAt(score)...)
			h.repeat(min(bad, 50), pair, late...)
			if solved := h.repeat(50, pair, late...); solved != 50 {
				t.Errorf("at %v after %d bad loops: %d of 50", score, bad, solved)
			}
		}
	}
}

func TestAStallThatLeadsToARiseIsWorthWaitingOut(t *testing.T) {
	h, slowStart := history{}, []float64{0.2, 0.2, 0.2, 0.2, 0.4, 0.7, 1}
	if _, reason := h.run(pair, 0.5, slowStart...); reason != schema.StopPlateau {
		t.Errorf("with no history: %s", reason)
	}
	h.repeat(10, pair, slowStart...)
	if solved := h.repeat(50, pair, slowStart...); solved != 50 {
		t.Errorf("%d of 50", solved)
	}
}

func TestLoopsCutShortAreNotFailures(t *testing.T) {
	cut, failed := history{}, history{}
	cut.repeat(100, pair, 0, 0)
	failed.repeat(100, pair, stuckAt(0)...)
	if steps, _ := cut.run(pair, 0.5, stuckAt(0)...); steps < 8 {
		t.Errorf("stopped after %d steps", steps)
	}
	if a, b := cut.model(pair).Learned().ConvergeRate, failed.model(pair).Learned().ConvergeRate; a < 3*b {
		t.Errorf("converge rates: %v cut short, %v failed", a, b)
	}
}

func TestANewPairStartsFromItsNeighbours(t *testing.T) {
	h := history{}
	h.repeat(60, pair, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1)
	depth := func(h history, of [2]string) float64 { return h.model(of).Learned().OptimalDepth }
	cold, stranger, own := depth(history{}, pair), depth(h, [2]string{"bash", "large"}), depth(h, pair)
	for _, neighbour := range [][2]string{{"sql", "large"}, {"bash", "small"}} {
		if near := depth(h, neighbour); !(cold < stranger && stranger < near && near < own) || math.Abs(own-7) > 0.5 {
			t.Errorf("depths: %v with no history, %v for a stranger, %v for %s, %v for the pair", cold, stranger, near, neighbour, own)
		}
		if learned := h.model(neighbour).Learned(); learned.TotalObservations != 0 || learned.Confidence == 0 {
			t.Errorf("%+v", learned)
		}
	}
	if budget := h.model(pair).Budget(0.5); budget != 7 {
		t.Errorf("budget %d", budget)
	}
}

func TestCostWeightShiftsTheTrade(t *testing.T) {
	for _, artifact := range []schema.Artifact{schema.ArtifactCode, schema.ArtifactText} {
		if a, b, c := stopping.Fit(artifact, &stopping.Experience{}).Budget(0), stopping.Fit(artifact, &stopping.Experience{}).Budget(0.5), stopping.Fit(artifact, &stopping.Experience{}).Budget(1); a <= b || b <= c {
			t.Errorf("%s budgets: %d, %d, %d", artifact, a, b, c)
		}
	}
	patient, _ := history{}.run(pair, 0, stuckAt(0)...)
	thrifty, _ := history{}.run(pair, 1, stuckAt(0)...)
	if patient <= thrifty {
		t.Errorf("%d steps at weight 0, %d at 1", patient, thrifty)
	}
}

func TestNoHistoryStopsARiseOrBreaksTheModel(t *testing.T) {
	random, h := rand.New(rand.NewPCG(1, 2)), history{}
	for range 3000 {
		of := [2]string{string(rune('a' + random.IntN(3))), string(rune('a' + random.IntN(3)))}
		scores := stuckAt(float64(random.IntN(3)) / 4)
		for i := random.IntN(30); i < len(scores); i++ {
			scores[i] = float64(random.IntN(5)) / 4
		}
		h.run(of, random.Float64(), scores[:random.IntN(len(scores)+1)]...)

		model, rise := h.model(of), stopping.Loop{Budget: 2}
		rise.Plan = model.Plan(1)
		for score := random.Float64() / 2; len(rise.Steps) < stopping.StepCap-1; score += 0.011 + random.Float64()/25 {
			rise.Steps = append(rise.Steps, stopping.Step{Score: score})
			if reason, _ := stopping.Decide(rise); reason != "" {
				t.Fatalf("%s stopped %+v", reason, rise.Steps)
			}
		}
		learned := model.Learned()
		for _, share := range []float64{learned.ConvergeRate, learned.Confidence, learned.OptimalDepth / stopping.StepCap, rise.NextGain().Deviation} {
			if !(share >= 0 && share <= 1) {
				t.Fatalf("%+v, %+v", learned, rise.NextGain())
			}
		}
	}
}

func TestNextGainFollowsTheLoopAndThenTheModel(t *testing.T) {
	h := history{}
	h.repeat(50, pair, 0.1, 0.4, 0.7, 1)
	plan := h.model(pair).Plan(0.5)
	first := stopping.Loop{Plan: plan, Steps: text(0.1)}.NextGain()
	slow := stopping.Loop{Plan: plan, Steps: text(.1, .12, .14, .16, .18, .2, .22)}.NextGain()
	stalled := stopping.Loop{Plan: plan, Steps: text(0.1, 0.1)}.NextGain()
	if math.Abs(first.Mean-0.3) > 0.02 || first.Deviation > 0.1 || slow.Mean > 0.1 || stalled.Mean > 0.02 {
		t.Errorf("first %+v, slow %+v, stalled %+v", first, slow, stalled)
	}
}
