//go:build unix

package loop_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func TestAVetoAfterTheLastStepFailsTheLoop(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	for _, when := range []string{"before its end", "after its end"} {
		s.start(schema.LoopStartArgs{})
		s.Write(testkit.Files{"api/work": when})
		tree := s.step("done", schema.Verified, true).Tree
		if when == "after its end" && s.end(schema.LoopEndArgs{}).Status != schema.Verified {
			t.Fatal("another tree's veto failed it")
		}
		testkit.Must(0, verify.RecordReview(t.Context(), s.ws, schema.TreeReview{ID: when, Tree: tree, Verdict: schema.NoShip}))
		if status := testkit.Must(loop.Status(t.Context(), s.finder, s.id)); status.Status != schema.Failed || status.Converged {
			t.Errorf("%s: %+v", when, status)
		}
		if ended := s.end(schema.LoopEndArgs{}); ended.Status != schema.Failed || ended.Converged || !strings.Contains(ended.Guidance, "vetoed") {
			t.Errorf("%s: %+v", when, ended)
		}
		if kept := testkit.Must(s.ws.Store.Loop(t.Context(), s.id)).End; kept.Vetoed != (when == "before its end") {
			t.Errorf("%s: it was recorded as %+v", when, kept)
		}
	}
}
