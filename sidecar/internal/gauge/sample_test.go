package gauge

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func auroc(good, bad []float64) (wins float64) {
	for _, a := range good {
		for _, b := range bad {
			wins += float64(cmp.Compare(a, b)+1) / 2
		}
	}
	return wins / float64(len(good)*len(bad))
}

// The rules were first written from every other report of each label, and then revised with all in view.
func TestRealBugReportsAreSeparated(t *testing.T) {
	lines, err := os.ReadFile(testkit.SharedData(t, "task-descriptions.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]map[string][]float64{"first half": {}, "second half": {}, "all": {}}
	for line := range strings.Lines(string(lines)) {
		var report struct{ Quality, Text string }
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{[]string{"first half", "second half"}[len(parts["all"][report.Quality])%2], "all"} {
			parts[part][report.Quality] = append(parts[part][report.Quality], scoreOf(report.Text).QualityScore)
		}
	}
	for _, part := range []string{"first half", "second half", "all"} {
		by := parts[part]
		full, lacking := by["Contains reproducible example"], by["Not enough info"]
		between := slices.Concat(by["Contains partial reproducible example"], by["Info in NL"])
		ends := auroc(full, lacking)
		t.Logf("%s: reproducible against not enough %.3f; all others against not enough %.3f; reproducible against all others %.3f",
			part, ends, auroc(slices.Concat(full, between), lacking), auroc(full, slices.Concat(between, lacking)))
		if part == "all" && ends < 0.68 {
			t.Errorf("the AUROC is %.3f", ends)
		}
	}
}
