//go:build unix

package httpapi_test

import (
	"math"
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/httpapi"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
)

const goodPrompt = "In src/http.py, download() fails with TimeoutError on slow links. It should retry 3 times with backoff, then raise. Add a test in tests/test_http.py."

func TestScoreAndRewrite(t *testing.T) {
	c := serve(t, "127.0.0.1", httpapi.Options{}).with("Authorization", "")
	if health := call[schema.ServerHealth](c, 200, "GET /health", nil); health.Status != "ok" || health.Service != "loopllm" {
		t.Errorf("got %+v", health)
	}
	good := call[schema.Scored](c, 200, "POST /score", object{"prompt": goodPrompt, "output": "Wrap the call in a loop with a growing delay."})
	if !good.Passed || good.Status != schema.Unverified || good.OutputScore != 1 || math.Abs(good.CombinedScore-0.35*good.PromptScore-0.65) > 1e-4 {
		t.Errorf("got %+v", good)
	}
	for _, body := range []object{
		{"output": ""}, {"output": "Too short."}, {"output": "I ran it: 3 failed, 12 passed today."}, {"output": "one two three four five six", "max_words": 5},
		{"output": `{"a": 1}`, "evaluator_type": "json", "required_fields": []string{"a", "b"}}, {"output": "no digits are in this text", "required_patterns": []string{`\d`}},
	} {
		body["prompt"], body["quality_threshold"] = goodPrompt, 0
		again := call[schema.Rewritten](c, 200, "POST /rewrite", body)
		if again.Passed || !again.ShouldRetry || !strings.HasPrefix(again.RewrittenPrompt, goodPrompt) || !strings.Contains(again.RewrittenPrompt, again.Deficiencies[0]) {
			t.Errorf("%v: got %+v", body, again)
		}
		body["iteration"] = 3
		if last := call[schema.Rewritten](c, 200, "POST /rewrite", body); last.ShouldRetry || last.RewrittenPrompt != "" || last.Iteration != 3 {
			t.Errorf("%v: got %+v", body, last)
		}
	}
	if weak := call[schema.Rewritten](c, 200, "POST /rewrite", object{"prompt": "fix it", "output": "Here is a fine and full answer."}); weak.Passed || weak.ShouldRetry {
		t.Errorf("got %+v", weak)
	}
}

func serveRepo(t *testing.T, run string, options httpapi.Options) (client, testkit.Folder) {
	repo := testkit.NewRepo(t, testkit.Files{".loopllm.yml": "checks:\n  - { name: state, kind: command, run: '" + run + "' }\n", "state.txt": "broken\n"})
	options.Root = repo.Dir
	return serve(t, "127.0.0.1", options), repo
}

func (c client) approve(repo testkit.Folder) {
	testkit.Must(setup.Init(c.t.Context(), testkit.Must(c.finder.Locate(c.t.Context(), repo.Dir)), setup.Consent{FirstTime: true}))
}

func TestALoopIsJudgedByApprovedChecks(t *testing.T) {
	c, repo := serveRepo(t, "grep -q fixed state.txt", httpapi.Options{})
	if routed := call[schema.Intercepted](c, 200, "POST /intercept", object{"prompt": goodPrompt}); routed.PromptID != 1 || routed.NextTool != "loopllm_loop_start" {
		t.Errorf("got %+v", routed)
	}
	id := call[schema.LoopStarted](c, 200, "POST /loop/start", object{"goal": "mend the state"}).SessionID
	step := func(said string) schema.StepResult {
		return call[schema.StepResult](c, 200, "POST /loop/step", object{"session_id": id, "step_output": said})
	}
	if early := step("Looking."); early.Status != schema.Unverified || len(early.Checks) > 0 {
		t.Errorf("without approval: %+v", early)
	}
	c.approve(repo)
	if lie := step("Done, all checks pass."); lie.Status != schema.Failed || lie.Decision != schema.Continue {
		t.Errorf("a lie: %+v", lie)
	}
	repo.Write(testkit.Files{"state.txt": "fixed\n"})
	if fixed := step("Mended."); fixed.Status != schema.Verified || fixed.Decision != schema.Stop {
		t.Errorf("a fix: %+v", fixed)
	}
	c.refuses(422, "POST /loop/step", object{"session_id": id}, "has stopped")
	if ended := call[schema.LoopEnded](c, 200, "POST /loop/end", object{"session_id": id}); !ended.Converged || ended.StepsRun != 3 {
		t.Errorf("got %+v", ended)
	}
}

func TestASlowCheckIsJoined(t *testing.T) {
	outside := testkit.NewFolder(t, nil)
	// The wait outlasts the time for a body, which must not cancel it.
	options := httpapi.Options{Wait: 1500 * time.Millisecond, Transfer: 500 * time.Millisecond}
	c, repo := serveRepo(t, "echo run >> "+outside.Path("runs")+"; until test -e "+outside.Path("go")+"; do sleep 0.05; done", options)
	c.approve(repo)
	args := object{"session_id": call[schema.LoopStarted](c, 200, "POST /loop/start", object{"goal": "wait"}).SessionID}
	began := time.Now()
	step := call[schema.StepResult](c, 200, "POST /loop/step", args)
	if !step.StillRunning || step.StepsUsed != 0 || time.Since(began) < options.Wait {
		t.Fatalf("after %s: %+v", time.Since(began), step)
	}
	for outside.Write(testkit.Files{"go": ""}); step.StillRunning; {
		step = call[schema.StepResult](c, 200, "POST /loop/step", args)
	}
	if step.Status != schema.Verified || step.StepsUsed != 1 || outside.Read("runs") != "run\n" {
		t.Errorf("after %q: %+v", outside.Read("runs"), step)
	}
}

func TestAPlansTaskIsDoneOnlyWhenTheChecksPass(t *testing.T) {
	c, repo := serveRepo(t, "grep -q fixed state.txt", httpapi.Options{})
	c.approve(repo)
	id := call[schema.Plan](c, 200, "POST /plan/register", object{"goal": "mend", "tasks": []object{{"id": "a", "title": "mend the state"}}}).PlanID
	if next := call[schema.PlanNext](c, 200, "POST /plan/next", object{"plan_id": id}); next.ID != "a" || next.Done {
		t.Errorf("got %+v", next)
	}
	c.refuses(404, "POST /plan/update", object{"plan_id": id, "task_id": "b"}, `"b"`)
	for _, state := range []string{"still broken", "fixed"} {
		repo.Write(testkit.Files{"state.txt": state})
		call[schema.PlanUpdated](c, 200, "POST /plan/update", object{"plan_id": id, "task_id": "a", "prompt_score": 1, "output_score": 1})
		if task := call[schema.Plan](c, 200, "GET /plan/"+id, nil).Tasks[0]; (task.Status == schema.PlanTaskDone) != (state == "fixed") {
			t.Errorf("%s: got %+v", state, task)
		}
	}
	if list := call[schema.PlanList](c, 200, "GET /plan", nil); len(list.Plans) != 1 || !call[schema.PlanNext](c, 200, "POST /plan/next", object{"plan_id": id}).Done {
		t.Errorf("got %+v", list)
	}
}
