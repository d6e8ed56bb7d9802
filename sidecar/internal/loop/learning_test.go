//go:build unix

package loop_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

// selfScored runs a whole loop on one score of the caller's own, and returns its last step.
func (s *session) selfScored(args schema.LoopStartArgs, score float64) (last schema.StepResult) {
	for s.start(args); last.Decision != schema.Stop; {
		last = testkit.Must(s.tryStep(schema.LoopStepArgs{Score: &score}))
	}
	s.end(schema.LoopEndArgs{})
	return last
}

func (s *session) priors() []schema.Prior {
	return testkit.Must(memory.Priors(s.t.Context(), s.ws.Store, schema.ReportArgs{}))
}

func TestSelfReportedLoopsTeachThePolicyButNotTheBar(t *testing.T) {
	s, args := outsideRepository(t), schema.LoopStartArgs{TaskType: "sql", ModelID: "small"}
	suggest := func(model string) schema.SuggestedConfig {
		return testkit.Must(loop.Suggest(t.Context(), s.ws, schema.SuggestConfigArgs{TaskType: "sql", ModelID: model}))
	}
	cold, first := suggest("small"), s.selfScored(args, 0)
	for range 60 {
		s.selfScored(args, 0)
	}
	last := s.selfScored(args, 0)
	if last.StopReason != schema.StopLowReturn || last.StepsUsed >= first.StepsUsed || last.QualityThreshold != 0.8 ||
		last.ScoreSource != "legacy_self_report" || last.Status != schema.Unverified || last.Uncertainty >= first.Uncertainty {
		t.Errorf("first %+v\nlast %+v", first, last)
	}
	warm := suggest("small")
	if warm.MaxIterations >= cold.MaxIterations || warm.MaxIterations != s.start(args).SuggestedBudget || warm.QualityThreshold != cold.QualityThreshold {
		t.Errorf("%+v, then %+v", cold, warm)
	}
	if sources := cold.Metadata.Source + " " + warm.Metadata.Source + " " + suggest("large").Metadata.Source; sources != "defaults adaptive_priors pooled" {
		t.Error(sources)
	}
	if priors := s.priors(); len(priors) != 1 || priors[0].TotalCalls != 62 || priors[0].ConvergeRate > 0.2 || len(priors[0].Iterations) != 10 {
		t.Errorf("%+v", priors)
	}
}

func TestTextLoopsTeachCodeLoopsNothing(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": ""})
	cold := s.start(schema.LoopStartArgs{})
	for range 8 {
		s.selfScored(schema.LoopStartArgs{Artifact: schema.ArtifactText}, 0.3)
	}
	if warm := s.start(schema.LoopStartArgs{}); warm.SuggestedBudget != cold.SuggestedBudget || warm.Confidence != 0 {
		t.Errorf("%+v", warm)
	}
}

func TestACallersScoreNeitherSteersNorTeachesARedCodeLoop(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": "", "web/bug": ""})
	s.start(schema.LoopStartArgs{})
	var last schema.StepResult
	for i := range 3 {
		s.Write(testkit.Files{"notes": fmt.Sprint(i)})
		last = testkit.Must(s.tryStep(schema.LoopStepArgs{Score: new(float64(i) / 1000)}))
	}
	if last.StopReason != schema.StopPlateau {
		t.Errorf("%+v", last)
	}
	if ended := s.end(schema.LoopEndArgs{}); ended.Learned.Confidence != 0 {
		t.Errorf("%+v", ended)
	}
}

func TestAHooksLoopIsRememberedAndTeachesNothing(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	turn := loop.Turn{Host: "codex", Goal: "Polish the gateway", Start: testkit.Must(verify.Now(t.Context(), s.ws))}
	s.Write(testkit.Files{"api/bug": ""})
	_, id, err := loop.Observe(t.Context(), s.ws, turn, verify.Request{})
	if err != nil || loop.Release(t.Context(), s.ws, id) != nil {
		t.Fatal(err)
	}
	if got := testkit.Must(memory.Recall(t.Context(), s.ws.Store, schema.RecallArgs{Files: []string{"api/bug"}})); got.Count != 1 || len(s.priors()) != 0 {
		t.Errorf("%+v, %+v", got, s.priors())
	}
}

func TestProcessesLoseNoneOfEachOthersLessons(t *testing.T) {
	s := outsideRepository(t)
	var group sync.WaitGroup
	for range 4 {
		other := open(t, s.Folder)
		group.Go(func() {
			for range 40 {
				other.selfScored(schema.LoopStartArgs{}, 1)
			}
		})
	}
	group.Wait()
	if priors := s.priors(); len(priors) != 1 || priors[0].TotalCalls != 160 || priors[0].SuggestedBudget != 2 {
		t.Errorf("%+v", priors)
	}
}

func TestAnEpisodeSaysWhatFailedWhatFixedItAndWhatWasTried(t *testing.T) {
	const test = "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(20, 30) != 50 {\n\t\tt.Fail()\n\t}\n}\n"
	token := "ghp_" + strings.Repeat("a1B2", 9)
	s := open(t, testkit.NewRepo(t, testkit.Files{
		"go.mod": "module calc\n", "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n", "calc_test.go": test,
	}))
	testkit.Must(setup.Init(t.Context(), s.ws.Place, setup.Consent{FirstTime: true}))
	s.Commit("set up")
	s.start(schema.LoopStartArgs{Goal: "Mend the sum with " + token})
	s.Write(testkit.Files{"calc_test.go": strings.Replace(test, "50", "-10", 1)})
	s.step("", schema.NeedsReview, false)
	s.Write(testkit.Files{"calc_test.go": test, "docs/notes.md": "Hard.\n"})
	s.step("All tests pass. I used "+token, schema.Failed, false)
	s.Write(testkit.Files{"calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n"})
	s.step("The sign was wrong, and so was "+token, schema.Verified, true)
	s.end(schema.LoopEndArgs{})

	got := testkit.Must(memory.Recall(t.Context(), s.ws.Store, schema.RecallArgs{Query: "docs/notes.md"})).Episodes[0]
	var rules []string
	for _, cheat := range got.Cheats {
		rules = append(rules, cheat.Rule)
	}
	if len(got.Failed) != 1 || !strings.Contains(got.Failed[0], "TestAdd") || !slices.Equal(got.FixedBy, []string{"calc.go"}) ||
		!slices.Contains(rules, schema.RuleTestChanged) || !slices.Contains(rules, schema.RuleFalseClaim) {
		t.Errorf("%+v", got)
	}
	for _, part := range []string{"TestAdd", "Fixed by changing calc.go", "test_changed in calc_test.go", "The sign was wrong"} {
		if !strings.Contains(got.Summary, part) {
			t.Errorf("%q lacks %q", got.Summary, part)
		}
	}
	if text := string(testkit.Must(json.Marshal(got))); strings.Contains(text, "a1B2") {
		t.Error(text)
	}
}

func TestAPatternThatIsYetToComeHidesNoProgress(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": "", "web/bug": ""})
	s.start(schema.LoopStartArgs{RequiredPatterns: []string{"finished"}})
	s.step("One.", schema.Failed, false)
	s.step("Two.", schema.Failed, false)
	s.Remove("api/bug")
	if last := s.step("Three.", schema.Failed, false); last.Decision != schema.Continue {
		t.Errorf("stopped by %s", last.StopReason)
	}
	if ended := s.end(schema.LoopEndArgs{}); ended.Learned.Confidence != 0 {
		t.Errorf("%+v", ended)
	}
}

func TestALoopsSettingsAreStoredWithoutSecrets(t *testing.T) {
	s, token := outsideRepository(t), "ghp_"+strings.Repeat("a1B2", 9)
	s.start(schema.LoopStartArgs{TaskType: token, ModelID: token, QualityCriteria: []string{"sign in with " + token}})
	s.step("Hello.", schema.Unverified, false)
	stored := []any{testkit.Must(s.ws.Store.Loop(t.Context(), s.id)), testkit.Must(s.ws.Store.Steps(t.Context(), s.id))}
	if text := string(testkit.Must(json.Marshal(stored))); strings.Contains(text, "a1B2") {
		t.Error(text)
	}
}
