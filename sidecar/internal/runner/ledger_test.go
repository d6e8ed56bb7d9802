package runner

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"loopllm/sidecar/internal/testreport"
)

func randomReport(random *rand.Rand, prefix string) (report testreport.Report) {
	outcomes := []testreport.Outcome{testreport.Passed, testreport.Passed, testreport.Failed, testreport.Skipped}
	for i := range 1 + random.IntN(5) {
		report.Add(testreport.Test{Name: fmt.Sprint(prefix, i), Outcome: outcomes[random.IntN(len(outcomes))]})
	}
	return report
}

// The console shows a recorded run, perhaps a nested one, and perhaps a runner that we could not record.
func TestLedgerCountsEachTestOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var all ledger
		own := randomReport(random, "own")
		all.addRun(run{source: "pytest", report: own})
		want, console, formats := own, own, []string{"pytest summary"}
		console.Tests = withOutcome(own.Tests, testreport.Failed)
		if random.IntN(2) == 0 {
			all.addFiles(namedSource, []testreport.Report{own})
		}
		if nested := randomReport(random, "nested"); random.IntN(2) == 0 {
			all.addNested(run{source: "pytest", report: nested})
			if random.IntN(2) == 0 {
				console.Merge(nested)
			}
		}
		if other := randomReport(random, "other"); random.IntN(2) == 0 {
			want.Merge(other)
			console.Merge(other)
			formats = append(formats, "cargo test")
		}
		all.addConsole(console, formats)
		if got := all.total; got.Passed != want.Passed || got.Failed != want.Failed || got.Skipped != want.Skipped {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestNestedFailuresHideNoOtherRunnersFailure(t *testing.T) {
	var own, nested testreport.Report
	own.Add(testreport.Test{Name: "outer", Outcome: testreport.Passed})
	nested.Add(testreport.Test{Name: "fixture", Outcome: testreport.Failed})
	for name, console := range map[string]testreport.Report{
		"a build error": {Passed: 1, Errors: []testreport.Test{{Name: "build"}}},
		"only a total":  {Passed: 1, Failed: 1},
	} {
		all := ledger{nested: []run{{source: "pytest", report: nested}}}
		all.addRun(run{source: "pytest", report: own})
		all.addConsole(console, []string{"pytest summary", "cargo test"})
		if failureCount(all.total) != 1 {
			t.Errorf("%s: got %+v", name, all.total)
		}
	}
}
