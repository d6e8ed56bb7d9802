package main

import (
	"os"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestRealLoopsKeepTheirSolvesForUnderHalfTheSteps(t *testing.T) {
	t.Parallel()
	tasks, err := readTasks(testkit.SharedData(t, "loop-scores.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := learned(t.Context(), settings{threshold: 1}, nil, tasks)
	if whole := capped(tasks, 1, 10); err != nil || !(got.solvesKept(whole) >= 96 && got.stepsUsed(whole) <= 48) {
		t.Errorf("got %+v of %+v, %v", got, whole, err)
	}
}

func TestImprovingTasksReachTheBarAfterABadHistory(t *testing.T) {
	t.Parallel()
	for _, kind := range kinds() {
		const count = 300
		if got, err := learned(t.Context(), settings{threshold: bar}, badHistory(), kind.simulate(count)); err != nil || got.solved*100 < 99*count {
			t.Errorf("%s: %d of %d, %v", kind.name, got.solved, count, err)
		}
	}
}
