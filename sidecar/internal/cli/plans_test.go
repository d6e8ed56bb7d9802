//go:build unix

package cli_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestTheEditorFollowsAPlanAndDecidesOnAFailedNode(t *testing.T) {
	p := newProject(t, testkit.Files{"a": ""})
	w := p.openWindow("")
	finder := workspace.NewFinderAt(p.outside.Path("home"))
	defer finder.Close()
	engine, ws := plan.New(finder), testkit.Must(finder.Open(t.Context(), p.Dir))
	defer engine.Close()
	id := testkit.Must(engine.Compile(t.Context(), ws, schema.DagCompileArgs{Goal: "Write \x1b[2Jthe guide", TaskType: "analysis", Nodes: []schema.NodeSpec{
		{ID: "draft", MaxAttempts: new(1), RequiredPatterns: []string{"install"}}, {ID: "edit", Dependencies: []string{"draft"}},
	}}, plan.Splitter{})).RunID
	awaitState := func(state schema.PlanState) schema.PlanCard {
		return w.await(string(state), func(board schema.Board) bool { return len(board.Plans) == 1 && board.Plans[0].Progress.State == state }).Plans[0]
	}
	fail := func() {
		awaitState(schema.PlanOpen)
		testkit.Must(engine.Submit(t.Context(), ws, schema.DagSubmitArgs{RunID: id, NodeID: "draft", StepOutput: "A start."}, verify.Request{}))
		wantText(t, awaitState(schema.PlanNeedsPerson).NeedsPersonReason, `"draft"`, `"install" was not found`)
	}
	fail()
	args := schema.PlanNodeArgs{PlanArgs: schema.PlanArgs{Root: p.Dir, ID: id}, Node: "draft", Reason: "It exists"}
	if err := w.try("plan/skip", args, &schema.PlanDetail{}); err == nil {
		t.Fatal("a node was skipped although the person said no")
	}
	w.saysYes.Store(true)
	ask[schema.PlanDetail](w, "plan/retry", args)
	fail()
	ask[schema.PlanDetail](w, "plan/skip", args)
	if nodes := ask[schema.PlanDetail](w, "plan/get", args.PlanArgs).Nodes; nodes[0].State != schema.NodeSkipped || nodes[1].State != schema.NodeReady {
		t.Errorf("%+v", nodes)
	}
	shown, _ := p.want(0, "plans", "show", id)
	wantText(t, shown, "0 of 2 passed", "skipped   draft  draft", "ready     edit   edit", "It exists")
	_, complaint := p.want(2, "plans", "retry", id)
	wantText(t, complaint, "usage: loopllm plans retry PLAN NODE")
	if strings.Contains(shown, "\x1b") {
		t.Errorf("the agent's text reached the terminal as it was: %q", shown)
	}
}
