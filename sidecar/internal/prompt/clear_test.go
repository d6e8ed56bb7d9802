package prompt_test

import (
	"encoding/json"
	"os"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/refine"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestInterceptWritesTheStatusAndAnyClearingRemovesIt(t *testing.T) {
	ws := plainFolder(t)
	testkit.Must(prompt.Record(t.Context(), ws, vague))
	testkit.Must(0, os.WriteFile(ws.Project.Status(), make([]byte, 9000), 0o600))
	routed := intercept(t, ws, specific, "work")
	var status schema.ScoreStatus
	testkit.Must(0, json.Unmarshal(testkit.Must(os.ReadFile(ws.Project.Status())), &status))
	if status.Tool != "intercept" || status.Data.Route != routed.Route || status.Data.PromptID != routed.PromptID || status.Data.Gauge != routed.Quality.Gauge {
		t.Errorf("got %+v", status)
	}
	testkit.Must(prompt.Clear(t.Context(), ws, "work"))
	if _, err := os.Stat(ws.Project.Status()); err == nil {
		t.Error("it is still there")
	}
}

func TestClearingErasesThePromptsOfHooksAndRefinements(t *testing.T) {
	const text = "Describe the heron pond"
	ctx, home, repo := t.Context(), t.TempDir(), testkit.NewRepo(t, testkit.Files{"a.txt": ""})
	finder := workspace.NewFinderAt(home)
	defer finder.Close()
	ws := testkit.Must(finder.Open(ctx, repo.Dir))
	hooked := func(file string) {
		turn := loop.Turn{Host: "codex", Goal: text, Start: testkit.Must(verify.Now(ctx, ws))}
		repo.Write(testkit.Files{file: ""})
		_, id, err := loop.Observe(ctx, ws, turn, verify.Request{})
		testkit.Must(0, err)
		testkit.Must(0, loop.Release(ctx, ws, id))
	}
	// The first episode's terms are merged into the index, and the later ones still wait.
	hooked("first.txt")
	for range 130 {
		testkit.Must(0, ws.Store.AddEpisodes(ctx, []store.IndexedEpisode{memory.Index(schema.Episode{Goal: "Drain the pond"}, nil)}))
	}
	hooked("second.txt")
	testkit.Must(0, ws.Store.UpdateTurn(ctx, ws.Root, "chat", func(turn *store.Turn) { turn.Goal, turn.Job = text, &store.Job{Goal: text} }))
	t.Setenv("LOOPLLM_CRITIC_COMMAND", "echo Some other words entirely")
	job := refine.Job{Finder: finder, Workspace: ws, Models: testkit.Must(refine.ForPerson(finder, "command", ""))}
	refined := testkit.Must(refine.Refine(ctx, job, schema.RefineArgs{Prompt: text, EvaluatorType: schema.EvaluatorCompleteness}))
	found := func(query string) int {
		return testkit.Must(memory.Recall(ctx, ws.Store, schema.RecallArgs{Query: query, K: 50})).Count
	}
	if found("heron") != 3 {
		t.Fatalf("%d episodes before", found("heron"))
	}

	testkit.Must(prompt.Clear(ctx, ws, ""))
	if traces := onDisk(home, "heron"); len(traces) > 0 || found("heron") > 0 {
		t.Errorf("traces in %v", traces)
	}
	if found("first") != 1 || found("second") != 1 || found("pond") != 50 {
		t.Errorf("recall finds %d, %d and %d", found("first"), found("second"), found("pond"))
	}
	if task := testkit.Must(refine.Show(ctx, finder, ws, refined.TaskID)); task.Result.Output != refined.Output || task.Result.Output == "" {
		t.Errorf("got %+v", task.Result)
	}
}
