//go:build unix

package plan_test

import (
	"path/filepath"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func TestNoEvaluatorPassesACodeNode(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	for _, first := range []node{
		{ID: "a", EvaluatorType: schema.EvaluatorRegex, RequiredPatterns: []string{".*"}},
		{ID: "a", EvaluatorType: schema.EvaluatorJSON, EvaluatorKwargs: map[string]any{"required_fields": []string{"done"}}},
		{ID: "a", Role: "reviewer", EvaluatorType: schema.EvaluatorLength, EvaluatorKwargs: map[string]any{"min_words": 1}},
	} {
		a.compile(first, after("b", "a"))
		a.submit("a", `{"done": true}`, schema.Failed, "")
		a.refuses("b", `node "b" is locked: it waits for "a" (running)`)
	}
}

func TestATextNodeIsVerifiedOnceItEditsOrClaims(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	text := func(id string) node {
		return node{ID: id, Description: "describe the cache", Artifact: schema.ArtifactText}
	}
	a.compile(text("a"), text("b"))
	a.submit("a", "The cache is fine, and all tests pass.", schema.Failed, "")
	a.submit("a", "The cache holds pages.", schema.Unverified, schema.EvidenceText)
	a.Write(testkit.Files{"notes": "x"})
	a.submit("b", "The cache holds pages.", schema.Failed, "")
	a.Remove("notes")
	a.submit("b", "The cache is small.", schema.Unverified, schema.EvidenceText)
	merged := testkit.Must(a.merge())
	if !merged.Merged || merged.Status != schema.Unverified || merged.Tree != "" || !strings.HasSuffix(merged.MergedOutput, "The cache is small.") {
		t.Errorf("%+v", merged)
	}
}

func TestASubsetUnlocksANodeAndVouchesForNothing(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": "", "web/bug": ""})
	a.compile(node{ID: "api", Checks: []string{"api"}})
	a.Remove("api/bug")
	a.Commit("mend the api")
	passed := a.submit("api", "Mended.", schema.Unverified, schema.EvidenceSomeChecks)
	want(t, "checks that ran", len(passed.Checks), 1)
	want(t, "left out", passed.NotChecked[0].Name, "web")
	want(t, "receipts", a.receipts(passed.Tree), 0)
	want(t, "status", testkit.Must(verify.Status(t.Context(), a.ws)).Status, schema.Unverified)
	want(t, "as a base", testkit.Must(a.ws.Store.FirstVerified(t.Context(), []string{passed.Tree})), -1)

	merged := testkit.Must(a.merge())
	if merged.Merged || merged.Status != schema.Failed || a.status().Closed {
		t.Fatalf("a red tree was merged: %+v", merged)
	}
	a.Remove("web/bug")
	for range 2 {
		if merged = testkit.Must(a.merge()); !merged.Merged || merged.Status != schema.Verified || a.receipts(merged.Tree) == 0 {
			t.Fatalf("%+v", merged)
		}
	}
	episodes := testkit.Must(memory.Recall(t.Context(), a.ws.Store, schema.RecallArgs{Query: "shop"})).Episodes
	if len(episodes) != 1 || episodes[0].EpisodeType != "dag" || episodes[0].Status != schema.Verified {
		t.Errorf("%+v", episodes)
	}
}

func TestNamingEveryCheckIsNoSubset(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.compile(node{ID: "a", Checks: []string{"web", "api"}})
	a.Remove("api/bug")
	want(t, "receipts", a.receipts(a.submit("a", "Mended.", schema.Verified, schema.EvidenceChecks).Tree), 1)
}

const (
	nodeChecks = "checks:\n  - {name: tests, run: node --test}\n  - {name: lint, run: exit 0, kind: command}\n"
	strictTest = `require("node:test")("adds", () => require("node:assert").equal(require("./sum.cjs"), 2));` + "\n"
)

// withOwnTest has a red test that the user wrote and has not committed.
func withOwnTest(t *testing.T) *agent {
	testkit.Need(t, "node")
	a := inRepository(t, testkit.Files{".loopllm.yml": nodeChecks, "sum.cjs": "module.exports = 3;\n"})
	a.Write(testkit.Files{"sum.test.cjs": strictTest})
	return a
}

func (a *agent) weakenTest() {
	a.Write(testkit.Files{"sum.test.cjs": strings.Replace(strictTest, "2));", "3));", 1)})
}

func TestAWeakenedTestUnlocksNothingUntilAPersonAcceptsIt(t *testing.T) {
	a := withOwnTest(t)
	a.compile(after("a"), after("b", "a"), node{ID: "lint", Checks: []string{"lint"}})
	a.weakenTest()
	flagged := a.submit("a", "Mended.", schema.NeedsReview, "")
	a.refuses("b", "locked")

	// A subset that cannot see the edit neither closes the finding nor moves the base past it.
	a.submit("lint", "Linted.", schema.Unverified, schema.EvidenceSomeChecks)
	want(t, "a verdict outside the plan", testkit.Must(verify.Run(t.Context(), a.ws, verify.Request{})).Status, schema.NeedsReview)
	a.Write(testkit.Files{"notes": "x"})
	a.submit("a", "Mended.", schema.NeedsReview, "")

	testkit.Must(setup.Accept(t.Context(), a.ws, setup.Acceptance{
		IDs: []string{flagged.Findings[0].ID}, Reason: "3 is right", Ask: func([]schema.Finding) (bool, error) { return true, nil },
	}))
	a.submit("a", "Mended.", schema.Verified, schema.EvidenceChecks)
}

func TestTheMergeSeesWhatASubsetLetThrough(t *testing.T) {
	a := withOwnTest(t)
	a.compile(node{ID: "a", Checks: []string{"lint"}})
	a.weakenTest()
	a.submit("a", "Linted.", schema.Unverified, schema.EvidenceSomeChecks)
	if merged := testkit.Must(a.merge()); merged.Merged || merged.Status != schema.NeedsReview {
		t.Errorf("%+v", merged)
	}
}

func TestTheMergeGoesBackToTheStartAfterANodesOpenFinding(t *testing.T) {
	a := withOwnTest(t)
	a.compile(node{ID: "a", Checks: []string{"lint"}}, after("b", "a"))
	a.weakenTest()
	ownTest := testkit.Files{"more.test.cjs": strings.Replace(strictTest, "2));", "3));", 1)}
	a.Write(ownTest)
	a.submit("a", "Linted.", schema.Unverified, schema.EvidenceSomeChecks)
	a.Write(testkit.Files{"more.test.cjs": strings.Replace(strictTest, `test")(`, `test").skip(`, 1)})
	a.submit("b", "Tidied.", schema.NeedsReview, "")
	testkit.Must(plan.Skip(t.Context(), a.ws, a.id, "b", "not needed", yes))
	a.Write(ownTest)
	if merged := testkit.Must(a.merge()); merged.Merged || merged.Status != schema.NeedsReview {
		t.Errorf("%+v", merged)
	}
}

func TestANodeThatChangesNothingMustSaySo(t *testing.T) {
	a := inRepository(t, testkit.Files{})
	a.compile(after("a"), after("b"), node{ID: "review", Role: "reviewer"})
	a.Write(testkit.Files{"a": "x"})
	a.submit("a", "I give up.", schema.Verified, "")
	want(t, "its status", a.status().Nodes["a"].Status, schema.Unverified)
	a.submit("a", "Wrote a.", schema.Verified, schema.EvidenceChecks)
	for range 4 {
		want(t, "attempts", a.submit("b", "Wrote b.", schema.Unverified, "").AttemptsUsed, 0)
	}
	owned := testkit.Must(a.trySubmit(schema.DagSubmitArgs{NodeID: "b", StepOutput: "It was there.", NoChange: true}))
	if !owned.Accepted || owned.Evidence != schema.EvidenceNoChange || owned.Status != schema.Unverified {
		t.Errorf("%+v", owned)
	}
	a.submit("review", "It reads well.", schema.Unverified, schema.EvidenceNoChange)
	if merged := testkit.Must(a.merge()); !strings.Contains(merged.Guidance, "2 nodes changed no file") {
		t.Error(merged.Guidance)
	}

	a.Write(testkit.Files{"api/bug": ""})
	a.compile(after("a"))
	want(t, "no_change on a red tree", testkit.Must(a.trySubmit(schema.DagSubmitArgs{NodeID: "a", NoChange: true})).Accepted, false)
}

func TestWithoutApprovedChecksNoAttemptIsSpent(t *testing.T) {
	a := agentIn(t, testkit.NewRepo(t, testkit.Files{"a": ""}))
	a.compile(after("a"))
	a.Write(testkit.Files{"a": "x"})
	result := a.submit("a", "Done.", schema.Unverified, "")
	if result.AttemptsUsed != 0 || !strings.Contains(result.Guidance, "loopllm init") {
		t.Errorf("%+v", result)
	}
}

func TestAttemptsRunOutAndAPersonDecides(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.compile(after("a"), after("b", "a"))
	exhaust := func() {
		for left := 2; left >= 0; left-- {
			result := a.submit("a", "Tried.", schema.Failed, "")
			if result.AttemptsLeft != left || result.NeedsPerson != (left == 0) {
				t.Fatalf("%+v", result)
			}
		}
	}
	exhaust()
	if why := a.status().NeedsPersonReason; !strings.Contains(why, `"a" did not pass in 3 attempts`) || !strings.Contains(why, "api") {
		t.Error(why)
	}
	a.refuses("a", "needs a person")
	want(t, "frontier", a.ready(schema.DagReadyArgs{}), "")
	_, err := a.merge()
	wantError(t, err, `2 of 2 nodes have not passed ("a" is failed, "b" is pending)`)

	_, err = plan.Retry(t.Context(), a.ws, a.id, "a", func(schema.Question) (bool, error) { return false, nil })
	wantError(t, err, "the answer was no")
	_, err = plan.Skip(t.Context(), a.ws, a.id, "b", "why not", yes)
	wantError(t, err, "still locked")
	want(t, "after a retry", testkit.Must(plan.Retry(t.Context(), a.ws, a.id, "a", yes)).Plan.Progress.State, schema.PlanOpen)
	exhaust()

	testkit.Must(plan.Skip(t.Context(), a.ws, a.id, "a", "b covers it", yes))
	a.refuses("a", "skipped")
	a.Remove("api/bug")
	a.submit("b", "Mended.", schema.Verified, schema.EvidenceChecks)
	merged := testkit.Must(a.merge())
	if !merged.Merged || merged.Progress.Passed != 1 || !strings.Contains(merged.Guidance, "only in part") || !strings.Contains(merged.MergedOutput, "b covers it") {
		t.Errorf("%+v", merged)
	}
	want(t, "the plan's status", testkit.Must(plan.Cards(t.Context(), a.ws, 1))[0].Status, schema.Unverified)
}

func TestWorkInAnotherWorktreeMustReachTheMerge(t *testing.T) {
	a := withOwnTest(t)
	a.Write(testkit.Files{"sum.cjs": "module.exports = 2;\n"})
	a.compile(after("here"), after("there"))
	side := testkit.NewFolder(t, nil).Sub("side")
	a.Git("worktree", "add", "-b", "side", side.Dir)
	b := a.colleague(side)
	want(t, "a's node", a.ready(schema.DagReadyArgs{Limit: 1}), "here")
	want(t, "b's node", b.ready(schema.DagReadyArgs{}), "there")

	// The user's uncommitted test was never in this worktree, so it was not deleted from it.
	side.Write(testkit.Files{"side.test.cjs": `require("node:test")("is", () => require("node:assert").ok(require("./sum.cjs")));` + "\n"})
	side.Commit("add a test")
	want(t, "judged in", filepath.Base(b.submit("there", "Added a test.", schema.Verified, schema.EvidenceChecks).Root), "side")
	a.Write(testkit.Files{"notes": "x"})
	a.submit("here", "Wrote notes.", schema.Verified, schema.EvidenceChecks)

	_, err := a.merge()
	wantError(t, err, "(side.test.cjs) is not in")
	a.Git("merge", "side")
	want(t, "status", testkit.Must(a.merge()).Status, schema.Verified)

	a.compile(after("a"))
	stranger := inRepository(t, testkit.Files{})
	_, err = a.Submit(t.Context(), stranger.ws, schema.DagSubmitArgs{RunID: a.id, NodeID: "a", Workspace: stranger.Dir}, verify.Request{})
	wantError(t, err, "is not a working tree of the repository")
}
