package stopper_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
	"loopllm/sidecar/stopper"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func scored(score float64) stopper.Step { return stopper.Step{Score: &score} }

func openController(t *testing.T) *stopper.Controller {
	controller := testkit.Must(stopper.Open(t.Context(), filepath.Join(t.TempDir(), "new", "loops.db")))
	t.Cleanup(func() { controller.Close() })
	return controller
}

func TestTheGuards(t *testing.T) {
	type steps = []stopper.Step
	draft := func(score float64, text string) stopper.Step { return stopper.Step{Score: &score, Output: text} }
	for name, each := range map[string]struct {
		task  stopper.Task
		steps steps
		want  stopper.StopReason
	}{
		"a score beside a text": {stopper.Task{Goal: "unrelated words"}, steps{draft(0.3, "one"), draft(0.8, "two")}, stopper.GoalReached},
		"a score and a demand":  {stopper.Task{Patterns: []string{"^two$"}}, steps{draft(1, "one"), draft(1, "two")}, stopper.GoalReached},
		"an unseen test run":    {stopper.Task{Patterns: []string{"pass"}}, steps{{Output: "All tests pass."}, {Output: "All tests pass."}}, stopper.Repetition},
		"an empty reply":        {stopper.Task{Goal: "greet the world"}, steps{{}, {Output: "I greet the world"}}, stopper.GoalReached},
		"plateau":               {stopper.Task{}, steps{scored(0.5), scored(0.5), scored(0.5)}, stopper.Plateau},
		"repetition":            {stopper.Task{}, steps{draft(0.2, "a"), draft(0.4, "b"), draft(0.2, "a")}, stopper.Repetition},
		"tokens":                {stopper.Task{MaxTokens: 10}, steps{{Score: new(0.1), Tokens: 6}, {Score: new(0.2), Tokens: 6}}, stopper.Tokens},
		"time":                  {stopper.Task{MaxTime: time.Nanosecond}, steps{scored(0.1)}, stopper.WallTime},
	} {
		stop := testkit.Must(stopper.New(t.Context(), each.task))
		for i, step := range each.steps {
			if going := stop.ShouldContinue(t.Context(), step); going != (i < len(each.steps)-1) {
				t.Fatalf("%s, step %d: %+v, %v", name, i+1, stop.Last(), stop.Err())
			}
		}
		next := stop.Route(t.Context(), scored(1), "on", "off")
		if last := stop.Last(); next != "off" || last.StopReason != each.want || last.Steps != len(each.steps) || last.Verdict.Status != stopper.Unverified || stop.Close() != nil {
			t.Errorf("%s: %+v", name, last)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	for _, task := range []stopper.Task{{Threshold: 80}, {CostWeight: new(-1.0)}, {Patterns: []string{"("}}, {MaxTokens: -1}, {Dir: t.TempDir()}} {
		if _, err := stopper.New(t.Context(), task); err == nil {
			t.Errorf("%+v was accepted", task)
		}
	}
	for _, step := range []stopper.Step{scored(1.5), scored(math.NaN()), {Score: new(1.0), Tokens: -1}, {Output: "nothing to judge it by"}} {
		stop := testkit.Must(stopper.New(t.Context(), stopper.Task{}))
		if stop.ShouldContinue(t.Context(), step) || stop.Err() == nil || stop.Last().Passed {
			t.Errorf("%+v was accepted", step)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	stop := testkit.Must(stopper.New(ctx, stopper.Task{}))
	if cancel(); stop.ShouldContinue(ctx, scored(0)) || !errors.Is(stop.Err(), context.Canceled) {
		t.Errorf("got %v", stop.Err())
	}
}

// The library decides as an agent's loop does, with the same history and with none.
func TestThereIsOnePolicy(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(3, 4))
	finder := workspace.NewFinderAt(t.TempDir())
	defer finder.Close()
	ws, controller := testkit.Must(finder.Open(ctx, t.TempDir())), openController(t)
	reasons := map[stopper.StopReason]bool{}
	for round := range 80 {
		ours := []*stopper.Loop{testkit.Must(controller.Start(ctx, stopper.Task{Goal: "g"}))}
		if round == 0 {
			ours = append(ours, testkit.Must(new(stopper.Controller).Start(ctx, stopper.Task{})))
		}
		id := testkit.Must(loop.Start(ctx, ws, schema.LoopStartArgs{Goal: "g"})).SessionID
		score, drift := float64(random.IntN(3))/4, float64(random.IntN(2))
		for going := true; going; score = max(0, min(1, score+drift*(random.Float64()-0.4)/3)) {
			want := testkit.Must(loop.Step(ctx, finder, schema.LoopStepArgs{SessionID: id, Score: &score}, verify.Request{}))
			for _, each := range ours {
				got := testkit.Must(each.Step(ctx, scored(score)))
				if string(got.StopReason) != string(want.StopReason) || got.Budget != want.SuggestedBudget || got.ExpectedGain != want.ExpectedDelta {
					t.Fatalf("round %d: got %+v, want %+v", round, got, want)
				}
				going, reasons[got.StopReason] = got.Continue, true
			}
		}
		testkit.Must(loop.End(ctx, finder, schema.LoopEndArgs{SessionID: id}))
		testkit.Must(ours[0].End(ctx))
	}
	if !reasons[stopper.LowReturn] || !reasons[stopper.GoalReached] {
		t.Errorf("nothing was learned: %v", reasons)
	}
}

func TestConcurrentLoopsAllReachTheProjectsStore(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	controller := testkit.Must(stopper.OpenProject(ctx, dir))
	defer controller.Close()
	var group sync.WaitGroup
	const loops, callers = 16, 4
	for range loops {
		stop := testkit.Must(controller.Stopper(ctx, stopper.Task{Goal: "count sheep", Type: "counting"}))
		for range callers {
			group.Go(func() {
				for stop.ShouldContinue(ctx, scored(0.5)) {
				}
				if stop.Err() != nil || stop.Last().Continue {
					t.Errorf("got %+v, %v", stop.Last(), stop.Err())
				}
			})
		}
	}
	group.Wait()
	given := testkit.Must(controller.Start(ctx, stopper.Task{Goal: "herd cats", Type: "counting"}))
	if summary := testkit.Must(given.GiveUp(ctx, "they scatter")); summary.StopReason != stopper.GaveUp || summary != testkit.Must(given.End(ctx)) {
		t.Errorf("got %+v", summary)
	}
	finder := testkit.Must(workspace.NewFinder(""))
	defer finder.Close()
	db := testkit.Must(finder.Open(ctx, dir)).Store
	if priors := testkit.Must(memory.Priors(ctx, db, schema.ReportArgs{})); priors[0].TotalCalls != loops+1 || testkit.Must(memory.Recall(ctx, db, schema.RecallArgs{Query: "scatter"})).Count != 1 {
		t.Errorf("learned %+v", priors)
	}
}

func newRepo(t *testing.T) testkit.Folder {
	testkit.Need(t, "node")
	return testkit.NewRepo(t, testkit.Files{
		".loopllm.yml": "checks:\n  - { name: unit, run: node --test }\n",
		"sum.cjs":      "module.exports = (a, b) => a - b;\n",
		"sum.test.cjs": `require("node:test")("adds", () => require("node:assert").equal(require("./sum.cjs")(1, 2), 3));` + "\n",
	})
}

func TestOnlyApprovedChecksRunUnlessAsked(t *testing.T) {
	ctx, repo := t.Context(), newRepo(t)
	if verdict := testkit.Must(stopper.Verify(ctx, repo.Dir, stopper.VerifyOptions{})); verdict.Status != stopper.Unverified || len(verdict.Checks) > 0 {
		t.Errorf("unapproved: %+v", verdict)
	}
	verdict := testkit.Must(stopper.Verify(ctx, repo.Dir, stopper.VerifyOptions{RunUnapproved: true, Claim: "All tests pass."}))
	if verdict.Status != stopper.Failed || verdict.Checks[0].Failures[0].Name != "adds" || !strings.Contains(verdict.Findings[0].Rule+verdict.Findings[len(verdict.Findings)-1].Rule, "false_claim") {
		t.Errorf("asked: %+v", verdict)
	}
	if verdict := testkit.Must(stopper.Verify(ctx, repo.Dir, stopper.VerifyOptions{})); len(verdict.Checks) > 0 {
		t.Errorf("asking once approved the checks: %+v", verdict)
	}
}

func TestTheChecksJudgeALoopInARepository(t *testing.T) {
	ctx, repo := t.Context(), newRepo(t)
	testkit.Must(setup.Init(ctx, testkit.Must(testkit.Must(workspace.NewFinder("")).Locate(ctx, repo.Dir)), setup.Consent{FirstTime: true}))
	work := testkit.Must(openController(t).Start(ctx, stopper.Task{Goal: "fix the sum", Dir: repo.Dir}))
	if lie := testkit.Must(work.Step(ctx, scored(1))); lie.Passed || !lie.Continue || lie.Verdict.Status != stopper.Failed {
		t.Errorf("a score raised the verdict: %+v", lie)
	}
	repo.Write(testkit.Files{"sum.cjs": "module.exports = (a, b) => a + b;\n"})
	if fixed := testkit.Must(work.Step(ctx, stopper.Step{})); fixed.StopReason != stopper.GoalReached || fixed.Verdict.Checks[0].Passed != 1 {
		t.Errorf("got %+v", fixed)
	}
	if summary := testkit.Must(work.End(ctx)); !summary.Converged || summary.Status != stopper.Verified {
		t.Errorf("got %+v", summary)
	}
}
