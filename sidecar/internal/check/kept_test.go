package check_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/testreport"
)

func TestAnOutcomeIsDecodedAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	for range 100 {
		outcome := check.Outcome{CheckResult: schema.CheckResult{Name: "unit", Status: schema.CheckPassed, Failures: []schema.Failure{{Name: "a"}}}}
		outcome.Evidence.Source, outcome.Evidence.Report.Errors = "TAP", []testreport.Test{{Name: "set-up"}}
		for n := range 1 + random.IntN(30) {
			outcome.Evidence.Report.Add(testreport.Test{
				Suite: pick("a", "a", "a", "", "é\"b"), File: pick("", "", "", "a.py"), Name: fmt.Sprint("test<", n), Line: random.IntN(3),
				Outcome: testreport.Outcome(pick("passed", "passed", "failed", "skipped")), Message: pick("", "1 != 2\n"),
			})
		}
		if diff := cmp.Diff(outcome, testkit.Must(check.Decode(testkit.Must(outcome.Encode())))); diff != "" {
			t.Fatal(diff)
		}
	}
}
