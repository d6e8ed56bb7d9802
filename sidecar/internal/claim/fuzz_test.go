package claim_test

import (
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
)

func FuzzHold(f *testing.F) {
	for _, seed := range []string{
		"Done, all 12 tests pass.", "`test_add` passes now; lint is clean ✅", "I couldn't fix it: 2 tests still fail, as on main.",
		"```\n=== 3 passed in 0.1s ===\n```\n> Do the tests pass?\n- [x] **build** succeeds, except for test_add",
	} {
		f.Add(seed)
	}
	red := []schema.CheckResult{{Name: "unit", Status: schema.CheckFailed, Passed: 1, Failed: 1, Failures: []schema.Failure{{Name: "test_add"}}}}
	f.Fuzz(func(t *testing.T, text string) {
		claim.Read(text)
		claim.Admits(text, red)
		if contradicted, _ := claim.Hold(text, claim.Evidence{Checks: red, NewFailures: 1}); len(contradicted) > 5 {
			t.Fatalf("%d contradictions are too many to show", len(contradicted))
		}
		if contradicted, _ := claim.Hold(text, claim.Evidence{}); len(contradicted) > 0 {
			t.Fatalf("contradicted by no evidence: %+v", contradicted)
		}
	})
}
