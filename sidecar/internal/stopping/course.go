package stopping

import (
	"cmp"
	"math"
	"slices"
)

// course is how a loop's score has behaved lately.
type course int

const (
	// moving includes the first step, of which nothing can be said yet.
	moving course = iota
	// flat stands still.
	flat
	// blank stands at a bare zero, with no text or tree. Such a score is often
	// pass or fail, and shows no progress even where there is some.
	blank
	courses
)

// plateauSteps in a row with one score are a plateau.
const plateauSteps = 3

// exactly is the tolerance for scores that are the same number.
const exactly = 1e-9

// leastGain is the smallest change of score that is not noise. A score from the
// checks has no noise: any change is a test fixed or broken.
func (s Step) leastGain() float64 {
	if s.Tree != "" {
		return exactly
	}
	return 0.01
}

// courseOf wants one more step of scores that are close than of scores that are
// equal, since those of a slow and noisy rise are often close by chance.
func courseOf(steps []Step) course {
	last := steps[len(steps)-1]
	switch {
	case len(steps) == 1:
		return moving
	case spread(steps, plateauSteps) >= exactly && (len(steps) < plateauSteps || spread(steps, plateauSteps+1) >= last.leastGain()):
		return moving
	case last.Score < last.leastGain() && last.Text+last.Tree == "":
		return blank
	}
	return flat
}

// spread is the range of the newest scores.
func spread(steps []Step, newest int) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, step := range steps[max(0, len(steps)-newest):] {
		low, high = min(low, step.Score), max(high, step.Score)
	}
	return high - low
}

// promising reports whether a loop is improving, or may be behind its noise: the
// newest step is its best, its scores clearly rise, or a hopeful line through
// them reaches the threshold by the cap.
func promising(steps []Step, threshold float64) bool {
	const (
		deviations = 2
		// leastNoise keeps a few scores that happen to line up from passing for a certainty.
		leastNoise = 0.05
	)
	last := steps[len(steps)-1]
	isBest := !slices.ContainsFunc(steps[:len(steps)-1], func(step Step) bool { return last.Score-step.Score < last.leastGain() })
	if isBest || len(steps) < plateauSteps {
		return true
	}
	trend := fitLine(steps)
	if trend.slope > deviations*trend.noise/trend.leverage+exactly {
		return true
	}
	if last.Tree != "" {
		threshold = 1 // only green checks pass
	}
	noise := math.Hypot(trend.noise, leastNoise)
	hope := trend.mean + (trend.slope+deviations*noise/trend.leverage)*(StepCap-trend.middle)
	return hope >= cmp.Or(threshold, 1)
}

// line is a least-squares fit of score to step number. It passes through
// (middle, mean), and the standard error of its slope is noise/leverage.
type line struct{ middle, mean, slope, noise, leverage float64 }

func fitLine(steps []Step) line {
	n := float64(len(steps))
	fit := line{middle: (n + 1) / 2, leverage: math.Sqrt(n * (n*n - 1) / 12)}
	for i, step := range steps {
		fit.mean += step.Score / n
		fit.slope += (float64(i+1) - fit.middle) * step.Score / (fit.leverage * fit.leverage)
	}
	for i, step := range steps {
		residual := step.Score - fit.mean - fit.slope*(float64(i+1)-fit.middle)
		fit.noise += residual * residual / (n - 2)
	}
	fit.noise = math.Sqrt(fit.noise)
	return fit
}
