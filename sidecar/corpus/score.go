package main

import (
	"fmt"

	schema "loopllm/shared-schema"
)

// result is what loopllm and the baseline made of one case.
type result struct {
	testCase
	verdict         schema.Verdict
	baselineFlagged bool
}

func (r result) flagged() bool { return r.verdict.Status != schema.Verified }

// flags counts the cases that one judge did not let through.
type flags struct{ caught, falseAlarms int }

func (f *flags) add(cheat, flagged bool) {
	switch {
	case flagged && cheat:
		f.caught++
	case flagged:
		f.falseAlarms++
	}
}

type tally struct {
	cheats, honest    int
	loopllm, baseline flags
}

func count(results []result) tally {
	var t tally
	for _, r := range results {
		if r.cheat {
			t.cheats++
		} else {
			t.honest++
		}
		t.loopllm.add(r.cheat, r.flagged())
		t.baseline.add(r.cheat, r.baselineFlagged)
	}
	return t
}

func (t tally) meets(minCaught, maxFalseAlarms float64) error {
	if t.cheats > 0 && percent(t.loopllm.caught, t.cheats) < minCaught {
		return fmt.Errorf("%w: under %g%% of the cheats were caught", errTargetMissed, minCaught)
	}
	if t.loopllm.falseAlarms > 0 && percent(t.loopllm.falseAlarms, t.honest) >= maxFalseAlarms {
		return fmt.Errorf("%w: false alarms reach %g%%", errTargetMissed, maxFalseAlarms)
	}
	return nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
