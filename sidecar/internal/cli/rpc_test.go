//go:build unix

package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestTheBoardFollowsOtherProcesses(t *testing.T) {
	p := switchedProject(t)
	w, other := p.openWindow(""), p.openWindow("")
	c := p.chat("a")
	p.Write(testkit.Files{"state": "red"})
	c.wantBlock(allPass)
	other.awaitLight(schema.LightFailed)
	board := w.await("a step", func(board schema.Board) bool { return len(board.Loops) == 1 && len(board.Loops[0].Scores) == 1 })
	detail := ask[schema.LoopDetail](w, "loop/get", schema.LoopArgs{Root: p.Dir, ID: board.Loops[0].ID})
	if step := detail.Steps[0]; step.Claim != allPass || step.Result.Status != schema.Failed || len(board.Acceptable) != 0 {
		t.Fatalf("%+v, with %v acceptable", detail, board.Acceptable)
	}

	p.Write(testkit.Files{"state": "green"})
	w.touch()
	w.awaitLight(schema.LightStale)
	c.wantLetGo(allPass, "verified")
	w.awaitLight(schema.LightVerified)
	dashboard := ask[schema.Dashboard](w, "dashboard/get", w.root)
	var total schema.DayOfVerdicts
	for _, day := range dashboard.Days {
		total.Verified, total.Failed, total.FalseClaims = total.Verified+day.Verified, total.Failed+day.Failed, total.FalseClaims+day.FalseClaims
	}
	if total != (schema.DayOfVerdicts{Verified: 1, Failed: 1, FalseClaims: 1}) || dashboard.Episodes != 1 || dashboard.TaskTypes[0].MeanSteps != 2 {
		t.Fatalf("dashboard: %+v", dashboard)
	}
	if found := ask[schema.Recalled](w, "episodes/search", schema.SearchArgs{Root: p.Dir, Query: "adder"}); found.Count != 1 {
		t.Fatalf("search: %+v", found)
	}
}

func TestTheBannerIsForEditsThatNoAgentHasBroughtUs(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{".gitignore": "*.log\n"})
	p.Commit("ignore")
	p.Git("checkout", "-qb", "other")
	p.Write(testkit.Files{"main.go": "other"})
	p.Commit("other")
	p.chat("before the window")
	w := p.openWindow("")
	ask[schema.Verdict](w, "verify/run", w.root)
	w.awaitLight(schema.LightVerified)

	p.Git("checkout", "-q", "-")
	p.Write(testkit.Files{"build.log": "x"})
	w.touch(p.Path("build.log"), p.outside.Path("runs"))
	if w.awaitLight(schema.LightStale).Unconsulted {
		t.Fatal("a branch switch or an ignored file raised the banner")
	}
	w.touch(p.Path("main.go"))
	w.awaitBanner(true)
	w.touch()
	w.awaitBanner(false)

	p.Write(testkit.Files{"new.go": "x"})
	w.touch()
	w.awaitBanner(true)
	ask[schema.Verdict](w, "verify/run", w.root)
	restarted := p.openWindow(w.awaitLight(schema.LightVerified).Session)
	restarted.awaitBanner(true)
	p.chat("a")
	restarted.awaitBanner(false)
}

func TestAPersonsActsAreConfirmedInTheEditor(t *testing.T) {
	p := newProject(t, testkit.Files{"go.mod": "module calc\n", "calc.go": wrongAdd, "log_test.go": logHelper})
	p.Write(testFile(addTest))
	base := p.Commit("base")
	w := p.openWindow("")
	if verdict := ask[schema.Verdict](w, "verify/run", w.root); verdict.Status != schema.Unverified || p.runs() != "" {
		t.Fatalf("unapproved checks gave %+v", verdict)
	}
	for method, params := range map[string]any{"checks/approve": w.root, "hooks/pause": schema.PauseArgs{Root: p.Dir, Paused: true}} {
		if refusal, _ := errors.AsType[*jsonrpc2.Error](w.try(method, params, nil)); refusal == nil || refusal.Code != -32800 {
			t.Fatalf("%s, declined: %v", method, refusal)
		}
	}
	w.saysYes.Store(true)
	w.question.Store(nil)
	ask[schema.ConfigReport](w, "checks/approve", w.root)
	wantText(t, w.question.Load().Detail, "go test ./...")
	if w.await("approval", func(board schema.Board) bool { return board.Approved }).Unconsulted {
		t.Fatal("our own file raised the banner")
	}

	p.Write(testFile(strings.Replace(addTest, "!= 50", "!= -10", 1)))
	ask[schema.Verdict](w, "verify/run", w.root)
	board := w.awaitLight(schema.LightNeedsReview)
	wantText(t, ask[schema.Text](w, "file/base", schema.BaseFileArgs{Root: p.Dir, Base: base, Path: "calc_test.go"}).Text, "!= 50")
	ask[schema.Accepted](w, "finding/accept", schema.AcceptArgs{Root: p.Dir, IDs: board.Acceptable, Reason: "it was wrong"})
	w.awaitLight(schema.LightVerified)
	p.Commit("accepted")
	wantText(t, ask[schema.Text](w, "audit/report", w.root).Text, "it was wrong")
	wantText(t, ask[schema.Text](w, "audit/export", w.root).Text+p.Read(".loopllm/audit.json"), "Wrote", "payload")
}

func TestAKilledRunStopsShowingAndAClosedWindowKillsItsOwn(t *testing.T) {
	p := gatedProject(t)
	w := p.openWindow("")
	run := p.command("verify")
	testkit.Must(0, run.Start())
	w.awaitLight(schema.LightRunning)
	p.runningCheck()
	testkit.Must(0, run.Process.Kill())
	_ = run.Wait()
	w.awaitLight(schema.LightNone)

	p.outside.Write(testkit.Files{"pid": ""})
	go func() { _ = w.try("verify/run", w.root, nil) }()
	pid := p.runningCheck()
	w.stdin.Close()
	testkit.Eventually(t, "the check ends", func() bool { return testkit.Gone(pid) })
}

func TestAnEditorLendsItsModelToOtherProcesses(t *testing.T) {
	p := switchedProject(t)
	home := testkit.Must(os.MkdirTemp("", "home")) // a socket's path is short
	t.Cleanup(func() { os.RemoveAll(home) })
	p.env = append(p.env, "LOOPLLM_HOME="+home)
	p.Write(testkit.Files{"main.go": "edited"})
	wantText(t, p.verify(schema.Verified, "--provider", "editor", "--model", "any").CDVModeReason, "no editor window")

	w := p.openWindow("")
	ask[schema.Done](w, "critic/choose", schema.CriticArgs{Model: "vendor/judge"})
	w.await("the critic", func(board schema.Board) bool { return board.CriticModel == "vendor/judge" })
	if critique := p.verify(schema.Failed).Critic; critique.Model != "vendor/judge" || !critique.Veto {
		t.Fatalf("critique: %+v", critique)
	}
	ask[schema.Done](w, "critic/choose", schema.CriticArgs{})
	w.await("no critic", func(board schema.Board) bool { return board.CriticModel == "" })
}

func TestHostsGetABinaryThatOutlivesTheExtension(t *testing.T) {
	p := switchedProject(t)
	p.env = append(p.env, "HOME="+p.outside.Dir)
	w := p.openWindow("")
	ask[schema.InstallReport](w, "hosts/install", schema.InstallArgs{Hosts: []string{"cursor"}})
	stable := p.outside.Path("home/bin/loopllm")
	wantText(t, p.outside.Read(".cursor/mcp.json"), stable)

	p.outside.Write(testkit.Files{"home/bin/loopllm": "an old release", "home/bin/version": "0.0.1"})
	ask[schema.VersionReport](w, "initialize", schema.InitializeArgs{Version: schema.Version})
	wantText(t, string(testkit.Must(exec.Command(stable, "version").Output())), schema.Version)
	wantText(t, w.try("initialize", schema.InitializeArgs{Version: "9.9.9"}, nil).Error(), "9.9.9", schema.Version)
}

func TestBadRequestsLeaveTheSidecarUp(t *testing.T) {
	p := switchedProject(t)
	plain := p.in(testkit.NewFolder(t, nil))
	w := plain.openWindow("")
	testkit.Must(0, w.conn.Notify(t.Context(), "project/touch", []int{1}))
	testkit.Must(0, w.conn.Notify(t.Context(), "no/such", nil))
	for method, params := range map[string]any{
		"no/such": nil, "verify/run": w.root, "loop/get": "text", "dashboard/get": schema.RootArgs{Root: p.Dir},
		"project/open": schema.OpenArgs{Folder: p.Path("missing")},
	} {
		if w.try(method, params, nil) == nil {
			t.Errorf("%s succeeded", method)
		}
	}
	plain.Git("init", "-q")
	w.touch()
	w.await("a repository", func(board schema.Board) bool { return board.Repository && board.Problem == "" })
}

func TestAnUnsavedEditIsStaleIfItsFileCounts(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{".gitignore": "*.log\n"})
	p.Commit("ignore")
	p.Git("init", "-q", "nested")
	w := p.openWindow("")
	ask[schema.Verdict](w, "verify/run", w.root)
	w.awaitLight(schema.LightVerified)

	w.touch(p.Path("main.go"))
	wantText(t, w.awaitLight(schema.LightStale).Summary, "main.go has unsaved edits")
	w.touch(p.Path("build.log"), p.Path(".git/COMMIT_EDITMSG"), p.Path("nested/a.go"), p.outside.Path("runs"))
	if w.awaitLight(schema.LightVerified).Unconsulted {
		t.Fatal("a file that no verdict covers raised the banner")
	}

	// A restarted sidecar is never green for a moment.
	ask[schema.Done](w, "project/close", w.root)
	if first := ask[schema.Board](w, "project/open", schema.OpenArgs{Folder: p.Dir, Unsaved: []string{p.Path("main.go")}}); first.Light != schema.LightStale {
		t.Fatalf("the first board is %s", first.Light)
	}
}

func TestAnEditInANewFolderNeedsNoWordFromTheEditor(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the editor's own watcher hears it here")
	}
	p := switchedProject(t)
	w := p.openWindow("")
	goesStale := func(file string) {
		t.Helper()
		ask[schema.Verdict](w, "verify/run", w.root)
		w.awaitLight(schema.LightVerified)
		time.Sleep(500 * time.Millisecond) // for the look that follows a run, which would see the edit too
		p.Write(testkit.Files{file: "edited"})
		w.awaitLight(schema.LightStale)
	}
	testkit.Must(0, os.MkdirAll(p.Path("new/a/empty"), 0o755))
	testkit.Must(0, w.conn.Notify(t.Context(), "project/touch", schema.TouchArgs{Root: p.Dir, Folders: []string{p.Path("new")}}))
	goesStale("new/a/empty/file")

	testkit.Must(0, os.Rename(p.Path("new/a"), p.Path("new/b")))
	p.Write(testkit.Files{"new/b/empty/c/d/file": "new"})
	goesStale("new/b/empty/c/d/file")
}

func TestFindingsAreAcceptedTogetherAndShowSoBeforeTheNextVerdict(t *testing.T) {
	p := newProject(t, testkit.Files{"go.mod": "module calc\n", "calc.go": wrongAdd, "log_test.go": logHelper})
	twoTests := addTest + "\n" + strings.Replace(addTest, "TestAdd", "TestAddAgain", 1)
	p.Write(testFile(twoTests))
	p.Commit("base")
	w := p.openWindow("")
	w.saysYes.Store(true)
	p.Write(testFile(strings.ReplaceAll(twoTests, "!= 50", "!= -10")))
	// With no approval, the editor makes no next verdict.
	_ = p.command("verify").Run()
	board := w.awaitLight(schema.LightNeedsReview)
	ask[schema.Accepted](w, "finding/accept", schema.AcceptArgs{Root: p.Dir, IDs: board.Acceptable, Reason: "both were wrong"})
	question := w.question.Load()
	wantText(t, question.Message+question.Detail, "these 2 findings", "TestAddAgain")
	board = w.awaitLight(schema.LightStale)
	if len(board.Acceptable) > 0 || slices.ContainsFunc(board.Verdict.Findings, func(each schema.Finding) bool { return each.Accepted == nil }) {
		t.Fatalf("%v can still be accepted, of %+v", board.Acceptable, board.Verdict.Findings)
	}
}

func TestTheEditorGivesVSCodeOnlyItsHooks(t *testing.T) {
	p := switchedProject(t)
	p.env = append(p.env, "HOME="+p.outside.Dir)
	w := p.openWindow("")
	files := ask[schema.InstallReport](w, "hosts/install", schema.InstallArgs{Hosts: []string{"vscode"}}).Hosts[0].Files
	if len(files) != 1 || !slices.Equal(files[0].Holds, []string{"hooks"}) || files[0].Action != schema.FileCreated {
		t.Fatalf("%+v", files)
	}
	for _, host := range ask[schema.Hosts](w, "hosts/list", schema.Done{}).Hosts {
		if want := host.Name == "vscode"; host.Installed != want || want && !host.Present {
			t.Errorf("%+v", host)
		}
	}
}

func TestARatingTrainsOnTheRatedDraftAndScoringLogsNothing(t *testing.T) {
	p := switchedProject(t)
	w := p.openWindow("")
	draft := schema.DraftPromptArgs{Root: p.Dir, Text: "add retry with backoff to download(); raise after 3 tries"}
	before := ask[schema.PromptScore](w, "prompt/score", draft)
	if plain := ask[schema.PromptScore](w, "prompt/score", schema.DraftPromptArgs{Text: draft.Text}); plain.QualityScore != before.QualityScore {
		t.Fatalf("with no project it scores %v, and with one %v", plain.QualityScore, before.QualityScore)
	}
	other := ask[schema.PromptScore](w, "prompt/record", schema.DraftPromptArgs{Root: p.Dir, Text: "write me some code"})
	first := ask[schema.Feedback](w, "prompt/rate", schema.RatePromptArgs{DraftPromptArgs: draft, Rating: 1})
	second := ask[schema.Feedback](w, "prompt/rate", schema.RatePromptArgs{DraftPromptArgs: draft, Rating: 2})
	if first.PromptID == other.PromptID || second.PromptID != first.PromptID {
		t.Fatalf("rated prompts %d and %d, after %d", first.PromptID, second.PromptID, other.PromptID)
	}
	w.await("the rating", func(board schema.Board) bool {
		return board.Prompt != nil && board.Prompt.Text == draft.Text && board.Prompt.Rating == 2
	})
	if after := ask[schema.PromptScore](w, "prompt/score", draft); after.QualityScore >= before.QualityScore {
		t.Fatalf("bad ratings took the score from %v to %v", before.QualityScore, after.QualityScore)
	}
	if w.try("prompt/rate", schema.RatePromptArgs{DraftPromptArgs: schema.DraftPromptArgs{Root: p.Dir}, Rating: 5}, nil) == nil {
		t.Fatal("a rating of no prompt went to the last one")
	}
	if logged := ask[schema.Dashboard](w, "dashboard/get", w.root).Prompts.TotalPrompts; logged != 2 {
		t.Fatalf("%d prompts were logged", logged)
	}
}
