package triage

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge/forgetest"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func (f fixture) wantNext(want string) schema.NextActions {
	f.t.Helper()
	next := testkit.Must(Next(f.t.Context(), f.workspace(), schema.NextArgs{Limit: 20}))
	var got []string
	for i, action := range next.Actions {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s#%d", action.Kind, action.Number), "#0"))
		if action.Rank != i+1 || action.Reason == "" || action.Step == "" || !slices.Contains(strings.Fields(ranking), action.Kind) {
			f.t.Errorf("%+v", action)
		}
	}
	if strings.Join(got, " ") != want {
		f.t.Fatalf("got %q, want %q\n%+v", got, want, next)
	}
	return next
}

func TestNextRanksPullRequestsAndIssues(t *testing.T) {
	own := func(number int, pull item) item {
		pull.Number, pull.Pull, pull.Author = number, true, forgetest.Viewer
		return pull
	}
	issue := func(number int, more item) item {
		more.Number, more.Title, more.Body = number, goodTitle, goodBody
		return more
	}
	f := newFixture(t,
		own(1, item{IdleDays: 30}),
		own(2, item{Reviews: []string{"a CHANGES_REQUESTED", "a APPROVED", "a COMMENTED"}, Runs: []string{"ci success", "docs skipped"}}),
		own(3, item{Reviews: []string{"a APPROVED", "b CHANGES_REQUESTED", "b COMMENTED"}}),
		own(4, item{Reviews: []string{"a APPROVED"}, Runs: []string{"ci timed_out"}}),
		own(5, item{Statuses: []string{"legacy error"}}),
		own(6, item{Reviews: []string{"a DISMISSED"}, Runs: []string{"ci"}, Body: "Fixes #15"}),
		own(7, item{Reviews: []string{"a CHANGES_REQUESTED", "b APPROVED"}, Awaited: []string{"a"}}),
		item{Number: 8, Pull: true, Runs: []string{"ci failure"}, Body: "Closes #14"},
		item{Number: 9, Pull: true, MergedDays: 1, Body: "Closes #19"},
		issue(10, item{}), issue(11, item{Labels: []string{"good first issue"}}), issue(12, item{Assignees: []string{"me"}}),
		issue(13, item{Assignees: []string{"other"}}), issue(14, item{}), issue(15, item{}), issue(16, item{Labels: []string{"wontfix"}}),
		issue(17, item{Comments: []forgetest.Comment{{Author: "other", Body: "I'm on it"}}}), item{Number: 18, Title: "It is broken"}, issue(19, item{}))
	const want = "pr_failing_checks#4 pr_failing_checks#5 pr_changes_requested#3 pr_approved#2 pr_stale#1 assigned_issue#12 ready_issue#11 ready_issue#10"
	if next := f.wantNext(want); len(next.NotChecked) > 0 || next.Notice == "" || next.Actions[0].Untrusted.Quotes[0] != "ci" {
		t.Errorf("%+v", next)
	}
	if requests := f.Requests(); len(requests) != 4+7*3+1 {
		t.Errorf("%d requests", len(requests))
	}
	f.Fail("", 502, "")
	if next := f.wantNext(want); !next.Stale {
		t.Errorf("%+v", next)
	}
	f.repo.Write(testkit.Files{"new.go": "package net\n"})
	f.Fail("/reviews", 401, "Bad credentials")
	if next := f.wantNext("verify uncommitted"); next.Stale || !strings.Contains(fmt.Sprint(next.NotChecked), "authentication failed") {
		t.Errorf("%+v", next)
	}
	f.Close()
	f.wantNext("verify uncommitted")
}

func TestNextFollowsABranch(t *testing.T) {
	f := newFixture(t)
	f.wantNext("")
	f.repo.Git("checkout", "-qb", "retry")
	f.repo.Write(testkit.Files{"net.go": "package net // ours\n"})
	head := f.repo.Commit("Retry")
	f.Set(item{Number: 1, Pull: true, Branch: "retry", Fork: "other/widget"})
	f.wantNext("verify push")
	f.Set(item{Number: 1, Pull: true, Branch: "retry", Author: "me"})
	f.wantNext("verify push#1")

	// Without a token, the branch still says which pull request is the user's.
	t.Setenv("GH_ENTERPRISE_TOKEN", "")
	f.Set(item{Number: 1, Pull: true, Branch: "retry", Commit: head, Runs: []string{"ci failure"}})
	if next := f.wantNext("pr_failing_checks#1 verify"); !strings.Contains(fmt.Sprint(next.Notes), "GH_ENTERPRISE_TOKEN") {
		t.Errorf("%+v", next)
	}
	f.Set()
	for _, c := range [][2]string{{"other.go", "verify branch_behind push"}, {"net.go", "branch_conflicts verify push"}} {
		f.repo.Git("checkout", "-q", "main")
		f.repo.Write(testkit.Files{c[0]: "package net // theirs\n"})
		f.repo.Commit("Move on")
		f.repo.Git("checkout", "-q", "retry")
		f.wantNext(c[1])
	}
	f.Set(item{Number: 1, Pull: true, Branch: "retry", Commit: head, MergedDays: 1})
	f.wantNext("verify branch_merged#1")
}

func TestNextListsLoopsAndPlansWithoutAForge(t *testing.T) {
	f := newFixture(t, item{Number: 1, Title: goodTitle, Body: goodBody})
	started := testkit.Must(loop.Start(t.Context(), f.workspace(), schema.LoopStartArgs{Goal: "retry, then loopllm pause"}))
	engine := plan.New(f.finder)
	defer engine.Close()
	var args schema.DagCompileArgs
	testkit.Must(0, json.Unmarshal([]byte(`{"goal": "ship", "nodes": [{"id": "a", "title": "First", "description": "Do it"}]}`), &args))
	testkit.Must(engine.Compile(t.Context(), f.workspace(), args, plan.Splitter{}))

	next := testkit.Must(Next(t.Context(), f.workspace(), schema.NextArgs{Local: true, Limit: 1}))
	if requests := f.Requests(); len(requests) > 0 || len(next.Actions) != 1 || next.Omitted != 1 || next.Actions[0].ID != started.SessionID {
		t.Errorf("%+v %+v", requests, next)
	}
	f.Close()
	if next := f.wantNext("loop plan"); len(next.NotChecked) != 1 || strings.Contains(fmt.Sprint(next), "loopllm pause") {
		t.Errorf("%+v", next)
	}
}

func TestNextPutsAPlanThatNeedsAPersonBeforeALoop(t *testing.T) {
	f := newFixture(t)
	testkit.Must(loop.Start(t.Context(), f.workspace(), schema.LoopStartArgs{Goal: "retry"}))
	engine := plan.New(f.finder)
	defer engine.Close()
	id := testkit.Must(engine.Compile(t.Context(), f.workspace(), schema.DagCompileArgs{Goal: "Write the guide", TaskType: "analysis", Nodes: []schema.NodeSpec{
		{ID: "draft", MaxAttempts: new(1), RequiredPatterns: []string{"install"}},
	}}, plan.Splitter{})).RunID
	f.wantNext("loop plan")
	testkit.Must(engine.Submit(t.Context(), f.workspace(), schema.DagSubmitArgs{RunID: id, NodeID: "draft", StepOutput: "A start."}, verify.Request{}))
	if first := f.wantNext("plan_needs_person loop").Actions[0]; first.ID != id || !strings.Contains(first.Reason, `"draft"`) {
		t.Errorf("%+v", first)
	}
}
