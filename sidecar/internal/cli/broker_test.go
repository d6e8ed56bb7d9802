//go:build unix

package cli_test

import (
	"crypto/rand"
	"slices"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

// reviewAs freezes the tree, and answers as a reviewer would.
func (p project) reviewAs(verdict schema.ShipVerdict) schema.TreeReview {
	task := asJSON[schema.BrokerHandoff](p, 0, "broker", "review")
	finder := workspace.NewFinderAt(p.outside.Path("home"))
	defer finder.Close()
	b := testkit.Must(broker.Open(p.t.Context(), finder))
	defer b.Close()
	opened := testkit.Must(b.OpenWorkspace(p.t.Context(), schema.BrokerOpenArgs{
		RepositoryID: task.RepositoryID, TaskID: task.TaskID, Mode: schema.BrokerReview, RequestID: rand.Text(),
	}))
	return testkit.Must(b.SubmitReview(p.t.Context(), schema.BrokerSubmitArgs{WorkspaceToken: opened.WorkspaceToken, Verdict: verdict, Summary: "It does nothing."}, "")).TreeReview
}

func TestAReviewersVetoStandsUntilAPersonAcceptsIt(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Git("switch", "-qc", "work")
	p.Write(testkit.Files{"new.go": "package main\n"})
	p.Commit("work")
	p.verify(schema.Verified)
	w := p.openWindow("")
	w.awaitLight(schema.LightVerified)
	gate := func(code int) {
		t.Helper()
		p.want(0, "audit", "--export", p.outside.Path("audit.json"))
		ci := p
		ci.env = []string{"LOOPLLM_HOME=" + p.outside.Path("ci")}
		ci.want(code, "audit-gate", "--since", "main", "--require-verified", "--artifact", p.outside.Path("audit.json"))
	}
	gate(0)

	veto := p.reviewAs(schema.NoShip)
	if board := w.awaitLight(schema.LightStale); board.Review.ID != veto.ID || !slices.Equal(board.Acceptable, []string{veto.VetoID}) {
		t.Errorf("%+v", board)
	}
	gate(1)
	if first := asJSON[schema.NextActions](p, 0, "next", "--local").Actions[0]; first.Kind != "verdict_failed" || first.ID != veto.VetoID {
		t.Errorf("the veto should come first: %+v", first)
	}
	p.verify(schema.Failed, "--commit", "HEAD")
	p.atTerminal(0, "y\n", "accept", veto.VetoID, "--reason", "it is meant to")
	if verdict := p.verify(schema.Verified); len(verdict.Findings) != 1 || verdict.Findings[0].Accepted == nil {
		t.Errorf("%+v", verdict)
	}
	gate(0)

	// Overruling one review does not overrule the next, though its words are the same.
	p.reviewAs(schema.NoShip)
	p.verify(schema.Failed)
	p.Write(testkit.Files{"new.go": "package main // mended\n"})
	p.verify(schema.Verified)
	w.await("a stale review", func(board schema.Board) bool { return board.Light == schema.LightVerified && board.Review.Stale })

	p.reviewAs(schema.Ship)
	if reviews := asJSON[schema.Audit](p, 0, "audit").Reviews; len(reviews) != 3 || reviews[0].Stale || !reviews[1].Stale || reviews[2].Accepted == nil {
		t.Errorf("%+v", reviews)
	}
	p.Git("switch", "-qc", "unrelated")
	p.Git("commit", "-qam", "other work", "--amend")
	if reviews := asJSON[schema.Audit](p, 0, "audit").Reviews; len(reviews) != 1 {
		t.Errorf("only the review of this tree belongs to another branch: %+v", reviews)
	}
}

func TestAShipRaisesNoVerdict(t *testing.T) {
	p := approvedProject(t, "unit: test -e pass && "+passingTAP)
	p.reviewAs(schema.Ship)
	p.want(4, "status")
	p.verify(schema.Failed)

	p.Write(testkit.Files{"pass": ""})
	p.outside.Write(testkit.Files{"home/config.yml": "critic:\n  required: true\n"})
	p.reviewAs(schema.Ship)
	p.verify(schema.Unverified)
	p.atTerminal(0, "y\n", "accept", p.reviewAs(schema.NoShip).VetoID, "--reason", "mistaken")
	p.verify(schema.Unverified)
}
