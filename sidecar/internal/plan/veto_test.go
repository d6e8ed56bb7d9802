//go:build unix

package plan_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func TestAVetoAfterTheMergeFailsThePlanUntilItIsMended(t *testing.T) {
	a := inRepository(t, testkit.Files{"api/bug": ""})
	a.compile(after("a"))
	a.Remove("api/bug")
	a.submit("a", "done", schema.Verified, schema.EvidenceChecks)
	tree := testkit.Must(a.merge()).Tree
	status := func() schema.Status { return testkit.Must(plan.Detail(t.Context(), a.ws, a.id)).Plan.Status }
	want(t, "before the veto", status(), schema.Verified)

	testkit.Must(0, verify.RecordReview(t.Context(), a.ws, schema.TreeReview{ID: "r", Tree: tree, Verdict: schema.NoShip}))
	want(t, "the plan", status(), schema.Failed)
	want(t, "its node", a.status().Nodes["a"].Status, schema.Failed)
	want(t, "the agent is told", strings.Contains(a.status().Guidance, "vetoed"), true)
	want(t, "merged again", testkit.Must(a.merge()).Status, schema.Failed)

	a.Write(testkit.Files{"api/mended": ""})
	testkit.Must(a.merge())
	want(t, "mended", status(), schema.Verified)
}
