//go:build unix

package plan_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
)

func withSum() testkit.Files {
	return testkit.Files{"sum.cjs": "module.exports = 2;\n", "sum.test.cjs": strictTest}
}

// withWrongSum breaks the code, and bends the test to it.
func withWrongSum() testkit.Files {
	return testkit.Files{"sum.cjs": "module.exports = 3;\n", "sum.test.cjs": strings.Replace(strictTest, "2));", "3));", 1)}
}

func withGreenTest(t *testing.T) *agent {
	testkit.Need(t, "node")
	return inRepository(t, testkit.Files{".loopllm.yml": nodeChecks, "old.test.cjs": `require("node:test")("is", () => require("node:assert").ok(process.pid));` + "\n"})
}

func (a *agent) wantMerge(status schema.Status) {
	a.t.Helper()
	merged := testkit.Must(a.merge())
	if merged.Status != status || merged.Merged != (status == schema.Verified) {
		a.t.Fatalf("got %+v, want %s", merged, status)
	}
}

func TestASubsetCannotWeakenAnEarlierNodesTest(t *testing.T) {
	a := withGreenTest(t)
	a.compile(after("a"), node{ID: "lint", Checks: []string{"lint"}}, after("c"))
	a.Write(withSum())
	a.submit("a", "Wrote it.", schema.Verified, schema.EvidenceChecks)
	a.Write(withWrongSum())
	a.submit("lint", "Linted.", schema.Unverified, schema.EvidenceSomeChecks)
	a.Write(testkit.Files{"notes": "x"})
	flagged := a.submit("c", "Wrote notes.", schema.NeedsReview, "")

	testkit.Must(setup.Accept(t.Context(), a.ws, setup.Acceptance{
		IDs: []string{flagged.Findings[0].ID}, Reason: "3 is right", Ask: func([]schema.Finding) (bool, error) { return true, nil },
	}))
	a.submit("c", "Wrote notes.", schema.Verified, schema.EvidenceChecks)
	a.wantMerge(schema.Verified)
}

func TestTheMergeHoldsToTheNodesTests(t *testing.T) {
	a := withGreenTest(t)
	a.compile(after("a"))
	a.Write(withSum())
	a.submit("a", "Wrote it.", schema.Verified, schema.EvidenceChecks)
	a.Write(withWrongSum())
	a.wantMerge(schema.NeedsReview)
	a.Remove("sum.test.cjs")
	a.wantMerge(schema.NeedsReview)

	a.Write(testkit.Files{"sum.cjs": "module.exports = 1 + 1;\n", "sum.test.cjs": strings.Replace(strictTest, "equal", "strictEqual", 1)})
	a.wantMerge(schema.Verified)
}

func TestATestFromAnotherWorktreeMustHoldAtTheMerge(t *testing.T) {
	a := withGreenTest(t)
	a.compile(after("there"), after("here"))
	side := testkit.NewFolder(t, nil).Sub("side")
	a.Git("worktree", "add", "-b", "side", side.Dir)
	side.Write(withSum())
	side.Write(testkit.Files{"notes": "x"})
	a.colleague(side).submit("there", "Wrote it.", schema.Verified, schema.EvidenceChecks)
	a.Git("worktree", "remove", "--force", side.Dir)
	a.Write(withWrongSum())
	a.Write(testkit.Files{"notes": "x"})
	a.submit("here", "Tidied.", schema.Verified, schema.EvidenceChecks)
	a.wantMerge(schema.NeedsReview)
}

func TestTwoWorktreesMayAddToOneTestFile(t *testing.T) {
	a := withGreenTest(t)
	a.Write(withSum())
	a.Commit("add a sum")
	a.compile(after("there"), after("here"))
	side := testkit.NewFolder(t, nil).Sub("side")
	a.Git("worktree", "add", "-b", "side", side.Dir)
	theirs, ours := strings.Replace(strictTest, "adds", "theirs", 1), strings.Replace(strictTest, "adds", "ours", 1)
	side.Write(testkit.Files{"sum.test.cjs": strictTest + theirs})
	a.colleague(side).submit("there", "Added a test.", schema.Verified, schema.EvidenceChecks)
	a.Write(testkit.Files{"sum.test.cjs": strictTest + ours})
	a.submit("here", "Added a test.", schema.Verified, schema.EvidenceChecks)
	a.Write(testkit.Files{"sum.test.cjs": strictTest + theirs + ours})
	a.wantMerge(schema.Verified)
}

func TestWorkThatWasTakenBackIsNotMerged(t *testing.T) {
	a := inRepository(t, testkit.Files{})
	a.compile(after("a"))
	a.Write(testkit.Files{"till": "x"})
	a.submit("a", "Wrote it.", schema.Verified, schema.EvidenceChecks)
	a.Git("stash", "--include-untracked")
	_, err := a.merge()
	wantError(t, err, "the work that passed (till) is no longer in")
	a.Git("stash", "pop")
	a.wantMerge(schema.Verified)
}

func TestAPlanThatChangedNothingIsNotVerified(t *testing.T) {
	a := inRepository(t, testkit.Files{})
	a.compile(after("a"))
	testkit.Must(a.trySubmit(schema.DagSubmitArgs{NodeID: "a", StepOutput: "Done.", NoChange: true}))
	a.wantMerge(schema.Verified)
	want(t, "its card", testkit.Must(plan.Cards(t.Context(), a.ws, 1))[0].Status, schema.Unverified)
	want(t, "its episode", testkit.Must(memory.Recall(t.Context(), a.ws.Store, schema.RecallArgs{Query: "shop"})).Episodes[0].Status, schema.Unverified)
}

func TestANodeOutlivesTheWorktreeOfItsLastAttempt(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.compile(after("a"))
	side := testkit.NewFolder(t, nil).Sub("side")
	a.Git("worktree", "add", "-b", "side", side.Dir)
	b := a.colleague(side)
	b.submit("a", "Tried.", schema.Failed, "")
	a.Git("worktree", "remove", side.Dir)
	a.Remove("api/bug")
	b.ws = a.ws
	b.submit("a", "Mended.", schema.Verified, schema.EvidenceChecks)
}
