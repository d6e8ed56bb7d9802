//go:build unix

package plan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func (a *agent) register(nodes ...node) schema.Plan {
	args := schema.PlanRegisterArgs{Goal: "mend the shop"}
	for _, each := range nodes {
		args.Tasks = append(args.Tasks, schema.PlanTaskSpec{NodeSpec: each})
	}
	registered := testkit.Must(a.Register(a.t.Context(), a.ws, args))
	a.id = registered.PlanID
	return registered
}

func (a *agent) update(args schema.PlanUpdateArgs) schema.PlanUpdated {
	args.PlanID = a.id
	return testkit.Must(a.Update(a.t.Context(), a.ws, args, verify.Request{}))
}

func (a *agent) next() schema.PlanNext {
	return testkit.Must(a.Next(a.t.Context(), schema.PlanNextArgs{PlanID: a.id}))
}

func TestScoresFinishNoTaskInARepository(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.register(after("a"), after("b", "a"), node{ID: "text", Artifact: schema.ArtifactText})
	want(t, "first", a.next().ID, "a")
	for i, id := range []string{"a", "text"} {
		updated := a.update(schema.PlanUpdateArgs{TaskID: id, PromptScore: new(1.0), OutputScore: new(1.0), MarkDone: new(true)})
		if task := updated.Tasks[2*i]; task.Status == schema.PlanTaskDone || task.Confidence != 1 {
			t.Errorf("%+v", updated)
		}
	}
	want(t, "second", a.next().ID, "text")
	if none := a.next(); none.ID != "" || none.Done || !strings.Contains(none.Guidance, "Finish a, text") {
		t.Errorf("%+v", none)
	}

	a.Remove("api/bug")
	updated := a.update(schema.PlanUpdateArgs{TaskID: "a", OutputScore: new(0.0)})
	if task := updated.Tasks[0]; task.Status != schema.PlanTaskDone || task.Evidence != schema.EvidenceChecks || !updated.NeedsReplan {
		t.Errorf("%+v", updated)
	}
	want(t, "unlocked", a.next().ID, "b")
}

func TestRollingConfidence(t *testing.T) {
	a := outsideRepository(t)
	want(t, "at first", a.register(after("a"), after("b")).RollingConfidence, 1)
	first := a.update(schema.PlanUpdateArgs{TaskID: "a", PromptScore: new(0.7), OutputScore: new(0.9)})
	want(t, "one task", first.RollingConfidence, 0.83)
	want(t, "its evidence", first.Tasks[0].Evidence, schema.EvidenceSelfReport)
	want(t, "its status", first.Attempt.Status, schema.Unverified)
	want(t, "with nothing to judge", a.update(schema.PlanUpdateArgs{TaskID: "b"}).Tasks[1].Status, schema.PlanTaskPending)
	for range 2 {
		low := a.update(schema.PlanUpdateArgs{TaskID: "b", OutputScore: new(0.4), MarkDone: new(false)})
		// (0.85 × 0.83 + 0.4) / 1.85
		want(t, "two tasks", fmt.Sprint(low.RollingConfidence, low.NeedsReplan, low.ReplanCount, low.Tasks[1].ReplanCount), "0.5976 true 1 1")
		want(t, "status", low.Tasks[1].Status, schema.PlanTaskReplanning)
	}
	want(t, "a low score", a.update(schema.PlanUpdateArgs{TaskID: "b"}).Attempt.Accepted, false)
	want(t, "recovered", a.update(schema.PlanUpdateArgs{TaskID: "b", OutputScore: new(0.9)}).NeedsReplan, false)
	want(t, "done", a.next().Done, true)

	_, err := a.Update(t.Context(), a.ws, schema.PlanUpdateArgs{PlanID: a.id, TaskID: "a", OutputScore: new(1.5)}, verify.Request{})
	wantError(t, err, "from 0 to 1")

	a.register(node{ID: "a", RequiredPatterns: []string{"price"}})
	want(t, "a score in place of a pattern", a.update(schema.PlanUpdateArgs{TaskID: "a", OutputScore: new(1.0)}).Tasks[0].Status, schema.PlanTaskPending)
	want(t, "the text", a.update(schema.PlanUpdateArgs{TaskID: "a", StepOutput: "The price is low."}).Tasks[0].Evidence, schema.EvidenceText)
}

func TestListsArePagedAndAPlanCanBeDeleted(t *testing.T) {
	a := outsideRepository(t)
	for range 21 {
		a.register(after("a"))
	}
	large := a.register(make([]node, 500)...)
	want(t, "shown and omitted", len(large.Tasks)+large.TasksOmitted, 500)
	want(t, "the page of an update", a.update(schema.PlanUpdateArgs{TaskID: "node-400", OutputScore: new(1.0)}).Tasks[0].ID, "node-400")
	want(t, "all tasks", len(testkit.Must(a.Get(t.Context(), a.id)).Tasks), 500)

	list := testkit.Must(a.List(t.Context(), a.ws, schema.PlanListArgs{}))
	want(t, "the list", fmt.Sprint(list.TotalPlans, list.NextOffset, list.Plans[0].TaskCounts, list.Plans[0].NextTask), "22 20 map[done:1 pending:499]node-1")
	want(t, "its rest", len(testkit.Must(a.List(t.Context(), a.ws, schema.PlanListArgs{Offset: 20})).Plans), 2)

	want(t, "deleted", testkit.Must(a.Delete(t.Context(), a.id)).Deleted, true)
	want(t, "deleted again", testkit.Must(a.Delete(t.Context(), a.id)).Deleted, false)
	_, err := a.Get(t.Context(), a.id)
	want(t, "gone", errors.Is(err, plan.ErrNoPlan), true)
}

func TestAnImportedPlanIsTestimony(t *testing.T) {
	var old schema.Plan
	testkit.Must(0, json.Unmarshal([]byte(`{"plan_id": "0123456789ab", "goal": "open the shop", "confidence_threshold": 0.72, "replan_count": 2, "created_at": 1700000000.5, "tasks": [
		{"id": "t1", "title": "shelves", "status": "done", "prompt_score": 0.7, "output_score": 0.9, "metadata": {"owner": "web"}},
		{"id": "t2", "title": "till", "status": "in_progress", "prompt_score": null, "output_score": null}]}`), &old))
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.id = old.PlanID
	converted, nodes, refused := testkit.Must(plan.NewConverter(t.Context(), a.ws)).Convert(old)
	testkit.Must(0, refused)
	want(t, "added", testkit.Must(a.ws.Store.AddPlan(t.Context(), converted, nodes)), true)
	want(t, "added again", testkit.Must(a.ws.Store.AddPlan(t.Context(), converted, nodes)), false)

	got := testkit.Must(a.Get(t.Context(), a.id))
	want(t, "kept", fmt.Sprint(got.RollingConfidence, got.ReplanCount, got.CreatedAt == old.CreatedAt, got.Tasks[0].Metadata), "0.83 2 true map[owner:web]")
	if done := a.status().Nodes["t1"]; done.Evidence != schema.EvidenceImported || done.Status != schema.Unverified {
		t.Errorf("%+v", done)
	}
	want(t, "next", a.next().ID, "t2")
	testkit.Must(plan.Skip(t.Context(), a.ws, a.id, "t2", "no till", yes))
	want(t, "the merge", testkit.Must(a.merge()).Status, schema.Failed)
}
