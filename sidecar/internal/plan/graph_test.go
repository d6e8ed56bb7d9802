//go:build unix

package plan_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
)

func TestBadGraphsAreRefusedByName(t *testing.T) {
	a := inRepository(t, testkit.Files{})
	for message, nodes := range map[string][]node{
		`cycle: "a" -> "b" -> "a"`:            {after("a", "b"), after("b", "a")},
		`unknown dependency "c"`:              {after("a", "c")},
		`"a" is repeated`:                     {after("a"), after(" a ")},
		`the title of a, b`:                   {{ID: "a", Title: "Same"}, {ID: "b", Title: "same"}, after("c", "Same")},
		`unknown check "db"`:                  {{Checks: []string{"db"}}},
		`node "node-1": max_attempts must be`: {{MaxAttempts: new(0)}},
		`from 1 to 10`:                        {{MaxAttempts: new(11)}},
		`required_patterns`:                   {{RequiredPatterns: []string{"("}}},
		`unknown field "threshold"`:           {{EvaluatorKwargs: map[string]any{"threshold": 0}}},
		`a text node cannot name checks`:      {{Artifact: schema.ArtifactText, Checks: []string{"api"}}},
		`over 16 KiB`:                         {{Description: strings.Repeat("x", 17<<10)}},
		`over 8 MiB`:                          slices.Repeat([]node{{Description: strings.Repeat("x", 16_000)}}, 525),
		`at most 100 bytes`:                   {{ID: strings.Repeat("x", 101)}},
		`no text can meet`:                    {{EvaluatorKwargs: map[string]any{"min_words": 10_001}}},
		`at most 5000 nodes`:                  make([]node, 5001),
	} {
		_, err := a.tryCompile(nodes...)
		wantError(t, err, message)
	}
	want(t, "plans stored", len(testkit.Must(plan.Cards(t.Context(), a.ws, 1))), 0)
}

func TestTextIsJudgedAndHandedOn(t *testing.T) {
	a := outsideRepository(t)
	a.compile(
		node{ID: "b", Title: "Slogan", Dependencies: []string{"facts", "a"}, EvaluatorType: schema.EvaluatorLength, EvaluatorKwargs: map[string]any{"min_words": 2, "max_words": 3}},
		node{ID: "a", Title: "Facts", EvaluatorKwargs: map[string]any{"required_fields": []string{"name"}}},
	)
	a.refuses("c", `unknown node "c"`)
	a.submit("a", "not JSON", schema.Unverified, "")
	facts := `{"name": "` + strings.Repeat("é", 5000) + `"}`
	a.submit("a", facts, schema.Unverified, schema.EvidenceText)
	a.refuses("a", `node "a" is finished`)

	input := testkit.Must(a.Ready(t.Context(), schema.DagReadyArgs{RunID: a.id})).Frontier[0].Inputs["a"]
	if len(input) > 3000 || !strings.HasSuffix(input, "é…") {
		t.Errorf("an input of %d bytes", len(input))
	}
	want(t, "in full", testkit.Must(a.Status(t.Context(), schema.DagStatusArgs{RunID: a.id, NodeID: "a"})).Nodes["a"].VerifiedOutput, facts)
	a.submit("b", "Far too many words here", schema.Unverified, "")
	a.submit("b", "Buy it", schema.Unverified, schema.EvidenceText)
	want(t, "merged", testkit.Must(a.merge()).MergedOutput, "## Facts\n\n"+facts+"\n\n## Slogan\n\nBuy it")
}

func TestClaimsEndWithTheirProcessOrTheirLease(t *testing.T) {
	a := outsideRepository(t)
	a.compile(after("a"), after("b"), after("c"))
	b := a.colleague(a.Folder)
	want(t, "a subagent", a.ready(schema.DagReadyArgs{Limit: 1, Agent: "one"}), "a")
	want(t, "another", a.ready(schema.DagReadyArgs{Limit: 1, Agent: "two"}), "b")
	want(t, "the first again", a.ready(schema.DagReadyArgs{Limit: 1, Agent: "one"}), "a")
	want(t, "its namesake elsewhere", b.ready(schema.DagReadyArgs{Agent: "one"}), "c")
	b.refuses("a", "claimed by another agent")

	testkit.Must(0, a.ws.Store.UpdatePlan(t.Context(), a.id, func(ctx context.Context, plan *store.PlanWriter) error {
		old := testkit.Must(plan.Node(ctx, "b"))
		return plan.Edit(ctx, &old, func() { old.Claim.At = store.Timestamp(time.Now().Add(-3 * time.Hour)) })
	}))
	want(t, "after the lease", b.ready(schema.DagReadyArgs{Agent: "one"}), "c b")
	testkit.Must(0, a.Close())
	want(t, "listed as free", fmt.Sprint(b.status().Ready), "[a]")
	want(t, "after the process", b.ready(schema.DagReadyArgs{}), "a")
}

// workThrough fails each node that it gets once and then passes it, until the plan is complete.
func (a *agent) workThrough(needs map[string][]string, taken *sync.Map) (passed int32) {
	for a.status().Progress.Percent < 100 && !a.t.Failed() {
		for _, work := range testkit.Must(a.Ready(a.t.Context(), schema.DagReadyArgs{RunID: a.id, Limit: 2})).Frontier {
			_, twice := taken.LoadOrStore(work.NodeID, true)
			if twice || slices.ContainsFunc(needs[work.NodeID], func(id string) bool { return work.Inputs[id] != "good "+id }) {
				a.t.Errorf("%s came twice or too early: %+v", work.NodeID, work)
			}
			for _, text := range []string{"bad", "good " + work.NodeID} {
				if testkit.Must(a.trySubmit(schema.DagSubmitArgs{NodeID: work.NodeID, StepOutput: text})).Accepted {
					passed++
				}
			}
		}
	}
	return passed
}

func TestAgentsWorkThroughRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	a := outsideRepository(t)
	for range 5 {
		nodes, needs := make([]node, 40), map[string][]string{}
		for i := range nodes {
			nodes[i] = node{ID: fmt.Sprint(i), RequiredPatterns: []string{"good"}}
			for range min(i, random.IntN(4)) {
				nodes[i].Dependencies = append(nodes[i].Dependencies, fmt.Sprint(random.IntN(i)))
			}
			needs[nodes[i].ID] = nodes[i].Dependencies
		}
		random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		a.compile(nodes...)

		var taken sync.Map
		var passed atomic.Int32
		var workers sync.WaitGroup
		for _, worker := range []*agent{a, a.colleague(a.Folder), a.colleague(a.Folder)} {
			workers.Go(func() { passed.Add(worker.workThrough(needs, &taken)) })
		}
		workers.Wait()
		want(t, "passes", passed.Load(), 40)
		want(t, "tallied", fmt.Sprint(a.status().Progress), "{complete 100 40 0 0 0 40 0 0 map[text:40]}")
	}
}

func TestPagesShowEveryNodeOnce(t *testing.T) {
	a := outsideRepository(t)
	a.compile(make([]node, 1000)...)
	seen := map[string]int{}
	for page := a.status(); ; page = testkit.Must(a.Status(t.Context(), schema.DagStatusArgs{RunID: a.id, Offset: page.NextOffset})) {
		for id := range page.Nodes {
			if seen[id]++; seen[id] > 1 {
				t.Fatal(id, "came twice")
			}
		}
		if page.NextOffset == 0 {
			break
		}
	}
	want(t, "nodes", len(seen), 1000)
}

func TestAModelSplitsTheGoalOrTheAgentIsAsked(t *testing.T) {
	a := outsideRepository(t)
	compile := func(answer string) schema.DagCompiled {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": %q}}]}`, answer)
		}))
		defer server.Close()
		model := testkit.Must(llm.New(llm.Settings{Provider: server.URL, Model: "any"}))
		return testkit.Must(a.Compile(t.Context(), a.ws, schema.DagCompileArgs{Goal: "write a guide"}, plan.Splitter{Model: model}))
	}
	split := compile(`{"tasks": [{"id": "draft", "title": "Draft", "description": "d"}, {"id": "edit", "title": "Edit", "description": "e", "dependencies": ["draft"]}]}`)
	if fmt.Sprint(split.Ready) != "[draft]" || split.Nodes["edit"].State != schema.NodePending {
		t.Errorf("%+v", split)
	}
	if asked := compile("I would rather not."); asked.RunID != "" || asked.Mode != "agent_execute" || !strings.Contains(asked.Guidance, "could not split") {
		t.Errorf("%+v", asked)
	}
}

func TestANodeCountsChineseWordsAsALoopDoes(t *testing.T) {
	a := outsideRepository(t)
	a.compile(node{ID: "a", Title: "解释缓存", EvaluatorKwargs: map[string]any{"min_words": 8}})
	a.submit("a", "缓存很快。", schema.Unverified, "")
	a.submit("a", "缓存会保留最近的结果。", schema.Unverified, schema.EvidenceText)
}
