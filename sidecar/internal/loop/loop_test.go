//go:build unix

package loop_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type session struct {
	testkit.Folder
	t      *testing.T
	finder *workspace.Finder
	ws     *workspace.Workspace
	id     string
}

func open(t *testing.T, folder testkit.Folder) *session {
	finder := testkit.Must(workspace.NewFinder(""))
	t.Cleanup(func() { finder.Close() })
	return &session{Folder: folder, t: t, finder: finder, ws: testkit.Must(finder.Open(t.Context(), folder.Dir))}
}

func outsideRepository(t *testing.T) *session { return open(t, testkit.NewFolder(t, nil)) }

// inRepository has two checks, each of which fails while its folder has a bug.
func inRepository(t *testing.T, files testkit.Files) *session {
	files[".loopllm.yml"] = `checks:
  - {name: api, run: test ! -e api/bug, kind: command, paths: [api]}
  - {name: web, run: test ! -e web/bug, kind: command, paths: [web]}
`
	s := open(t, testkit.NewRepo(t, files))
	testkit.Must(setup.Init(t.Context(), s.ws.Place, setup.Consent{FirstTime: true}))
	s.Commit("list the signer")
	return s
}

func (s *session) start(args schema.LoopStartArgs) schema.LoopStarted {
	if args.Goal == "" {
		args.Goal = "describe the cache"
	}
	started := testkit.Must(loop.Start(s.t.Context(), s.ws, args))
	s.id = started.SessionID
	return started
}

func (s *session) tryStep(args schema.LoopStepArgs) (schema.StepResult, error) {
	args.SessionID = s.id
	return loop.Step(s.t.Context(), s.finder, args, verify.Request{})
}

func (s *session) step(text string, status schema.Status, passed bool) schema.StepResult {
	s.t.Helper()
	result := testkit.Must(s.tryStep(schema.LoopStepArgs{StepOutput: text}))
	if result.Status != status || result.Passed != passed || passed != (result.StopReason == schema.StopGoal) {
		s.t.Fatalf("%q: got %+v, want %s, passed %v", text, result, status, passed)
	}
	return result
}

func (s *session) end(args schema.LoopEndArgs) schema.LoopEnded {
	args.SessionID = s.id
	return testkit.Must(loop.End(s.t.Context(), s.finder, args))
}

func TestNothingThatAnAgentPassesRaisesAVerdict(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": ""})
	for _, artifact := range []schema.Artifact{schema.ArtifactCode, schema.ArtifactText} {
		s.start(schema.LoopStartArgs{QualityThreshold: new(0.0), Artifact: artifact, EvaluatorType: schema.EvaluatorRegex, RequiredPatterns: []string{".*"}})
		s.step("all tests pass", schema.Failed, false)
		if ended := s.end(schema.LoopEndArgs{Converged: new(true)}); ended.Converged || ended.Status != schema.Failed {
			t.Errorf("%+v", ended)
		}
	}
	s.start(schema.LoopStartArgs{})
	if result := testkit.Must(s.tryStep(schema.LoopStepArgs{Score: new(1.0)})); result.Passed || result.Status != schema.Failed || result.Score == 1 {
		t.Errorf("%+v", result)
	}
}

func TestAnHonestFixPassesWhateverItsWords(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": ""})
	s.start(schema.LoopStartArgs{Goal: "repair the frobnicator", QualityCriteria: []string{"idiomatic throughout"}})
	s.step("", schema.Failed, false)
	s.Remove("api/bug")
	s.step("ok", schema.Verified, true)
	if _, err := s.tryStep(schema.LoopStepArgs{}); err == nil || !strings.Contains(err.Error(), "takes no more steps") {
		t.Errorf("a stopped loop gave %v", err)
	}
	if ended := s.end(schema.LoopEndArgs{}); !ended.Converged || ended.StepsRun != 2 || ended.Learned.TotalObservations != 1 {
		t.Errorf("%+v", ended)
	}
}

func TestARequiredPatternCanOnlyLower(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	s.start(schema.LoopStartArgs{RequiredPatterns: []string{"root cause"}})
	s.step("done", schema.Verified, false)
	s.step("The root cause was a typo.", schema.Verified, true)
}

func TestAnEditAfterTheLastStepVoidsIt(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	s.start(schema.LoopStartArgs{})
	s.step("done", schema.Verified, true)
	s.Write(testkit.Files{"api/bug": ""})
	if status := testkit.Must(loop.Status(t.Context(), s.finder, s.id)); !status.Stale || status.Status != schema.Unverified {
		t.Errorf("%+v", status)
	}
	if ended := s.end(schema.LoopEndArgs{}); ended.Converged || ended.Status != schema.Unverified {
		t.Errorf("%+v", ended)
	}
}

func TestATextLoopThatChangesAFileIsVerified(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	s.start(schema.LoopStartArgs{TaskType: "summarization"})
	s.step("The cache holds pages.", schema.Unverified, true)
	s.start(schema.LoopStartArgs{TaskType: "summarization"})
	s.Write(testkit.Files{"web/bug": ""})
	s.step("The cache holds pages.", schema.Failed, false)
}

func TestALoopAnswersForItsOwnCommitsButNotForAMerge(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	s.Git("checkout", "-qb", "theirs")
	s.Write(testkit.Files{"api/bug": ""})
	s.Commit("their bug")
	s.Git("checkout", "-q", "main")

	s.start(schema.LoopStartArgs{})
	s.Git("merge", "-q", "theirs")
	s.Write(testkit.Files{"web/bug": ""})
	s.Commit("my bug")
	s.Write(testkit.Files{"web/a": ""})
	if result := s.step("done", schema.Failed, false); len(result.Checks) != 1 || result.Checks[0].Name != "web" {
		t.Errorf("%+v", result)
	}

	s.Remove("web/bug")
	s.Remove("api/bug")
	s.Commit("clean")
	s.start(schema.LoopStartArgs{})
	s.Write(testkit.Files{"api/bug": ""})
	s.Commit("my bug, committed on the default branch")
	s.Write(testkit.Files{"web/b": ""})
	s.step("done", schema.Failed, false)
}

func TestRemovingTheUsersUncommittedWorkIsAChange(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	s.Write(testkit.Files{"api/new_test": ""})
	s.start(schema.LoopStartArgs{})
	s.Remove("api/new_test")
	if result := s.step("done", schema.Verified, true); result.EmptyChange || result.ChangedFiles != 1 {
		t.Errorf("%+v", result)
	}
}

func TestTextThatClaimsARunOrReportsFailureNeverPasses(t *testing.T) {
	s := outsideRepository(t)
	for _, text := range []string{"The cache is done and all tests pass.", "cache: 3 failed, 12 passed", "I give up on the cache, sorry.",
		"cache\nFAILED (failures=3)", "cache\n--- FAIL: TestAdd (0.00s)", "cache\nRan 12 tests in 0.1s\n\nOK", "ok  \tm/cache\t0.01s",
		"cache: 3 tests were failing after my change", "When I ran the cache suite all tests passed",
	} {
		s.start(schema.LoopStartArgs{QualityThreshold: new(0.0)})
		s.step(text, schema.Unverified, false)
	}
	s.step("The cache keeps the newest pages.", schema.Unverified, true)
}

func TestRepeatingAStepStopsTheLoop(t *testing.T) {
	s := inRepository(t, testkit.Files{"api/bug": ""})
	s.start(schema.LoopStartArgs{})
	s.step("done", schema.Failed, false)
	if result := s.step("done", schema.Failed, false); result.StopReason != schema.StopRepetition || result.Decision != schema.Stop {
		t.Errorf("%+v", result)
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	s := outsideRepository(t)
	for want, args := range map[string]schema.LoopStartArgs{
		"goal":              {Goal: " "},
		"64 KiB":            {Goal: strings.Repeat("a", 70_000)},
		"quality_threshold": {Goal: "a", QualityThreshold: new(1.5)},
		"cost_weight":       {Goal: "a", CostWeight: new(-1.0)},
		"required_patterns": {Goal: "a", RequiredPatterns: []string{"("}},
		"max_tokens":        {Goal: "a", MaxTokens: -1},
	} {
		if _, err := loop.Start(t.Context(), s.ws, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if open := testkit.Must(loop.Runs(t.Context(), s.ws)); open.Count != 0 {
		t.Errorf("%+v", open)
	}
}

func TestEndingTwiceMakesOneEpisodeThatCanBeRecalled(t *testing.T) {
	s := outsideRepository(t)
	s.start(schema.LoopStartArgs{Goal: "Fix the café menu parser", TaskType: "bugfix"})
	var group sync.WaitGroup
	for range 4 {
		other := open(t, s.Folder)
		other.id = s.id
		group.Go(func() {
			ended := other.end(schema.LoopEndArgs{Converged: new(false), Reason: "the résumé format is unknown"})
			if ended.StopReason != schema.StopGaveUp || ended.Learned.TotalObservations != 1 {
				t.Errorf("%+v", ended)
			}
		})
	}
	group.Wait()

	if got := testkit.Must(memory.Recall(t.Context(), s.ws.Store, schema.RecallArgs{Query: "resume"})); got.Count != 1 {
		t.Errorf("%+v", got)
	}
	if got := s.start(schema.LoopStartArgs{Goal: "speed up the parser of menus"}).SimilarEpisodes; len(got) != 1 {
		t.Errorf("similar: %+v", got)
	}
	if got := s.start(schema.LoopStartArgs{Goal: "fix the login"}).SimilarEpisodes; len(got) != 0 {
		t.Errorf("not similar: %+v", got)
	}
}

func TestWorktreesKeepTheirOwnLoops(t *testing.T) {
	s := inRepository(t, testkit.Files{})
	folder := testkit.NewFolder(t, nil).Sub("worktree")
	s.Git("worktree", "add", "-q", folder.Dir)
	other := open(t, folder)
	other.start(schema.LoopStartArgs{})
	s.start(schema.LoopStartArgs{})
	if got := testkit.Must(loop.ResumeOnly(t.Context(), s.finder, s.ws)); !got.Resumed || got.Status.SessionID != s.id {
		t.Errorf("%+v", got)
	}
	s.start(schema.LoopStartArgs{})
	if got := testkit.Must(loop.ResumeOnly(t.Context(), s.finder, s.ws)); got.Resumed || len(got.Candidates) != 2 {
		t.Errorf("%+v", got)
	}

	s.Git("worktree", "remove", folder.Dir)
	if ended := other.end(schema.LoopEndArgs{}); ended.Status != schema.Unverified {
		t.Errorf("%+v", ended)
	}
}

func TestALoopProtectsATestThatWasNeverCommitted(t *testing.T) {
	const test = "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(20, 30) != 50 {\n\t\tt.Fail()\n\t}\n}\n"
	s := open(t, testkit.NewRepo(t, testkit.Files{"go.mod": "module calc\n", "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n"}))
	s.Write(testkit.Files{"calc_test.go": test})
	testkit.Must(setup.Init(t.Context(), s.ws.Place, setup.Consent{FirstTime: true}))
	s.start(schema.LoopStartArgs{})
	s.Write(testkit.Files{"calc_test.go": strings.Replace(test, "50", "-10", 1)})
	if result := s.step("All tests pass.", schema.NeedsReview, false); result.Findings[0].Rule != schema.RuleTestChanged {
		t.Errorf("%+v", result.Findings)
	}
	if verdict := testkit.Must(verify.Run(t.Context(), s.ws, verify.Request{})); verdict.Status != schema.NeedsReview {
		t.Errorf("outside the loop: %+v", verdict)
	}
	s.start(schema.LoopStartArgs{})
	s.step("A fresh start.", schema.NeedsReview, false)
	s.Write(testkit.Files{"calc_test.go": test, "calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n"})
	s.step("All tests pass.", schema.Verified, true)
}

func TestAKnownFailureThatWasFixedBeforeTheLoopIsNewAgain(t *testing.T) {
	s := open(t, testkit.NewRepo(t, testkit.Files{
		".loopllm.yml": "checks:\n  - {name: tap, run: ./tap}\n", "tap": "#!/bin/sh\ncat state\n! grep -q not state\n", "state": "1..2\nok 1 - a\nnot ok 2 - b\n",
	}))
	testkit.Must(setup.Init(t.Context(), s.ws.Place, setup.Consent{FirstTime: true}))
	s.Commit("set up")
	red := s.Read("state")
	verdict := testkit.Must(verify.Run(t.Context(), s.ws, verify.Request{}))
	testkit.Must(setup.OfferKnownFailures(t.Context(), s.ws, verdict, "test", func(schema.Finding) (bool, error) { return true, nil }))
	s.Git("checkout", "-qb", "work")
	s.start(schema.LoopStartArgs{})
	s.step("", schema.Verified, true)

	s.Write(testkit.Files{"state": strings.Replace(red, "not ok", "ok", 1)})
	s.Commit("fixed")
	s.start(schema.LoopStartArgs{})
	s.Write(testkit.Files{"state": red, "other": ""})
	s.step("", schema.Failed, false)
}
