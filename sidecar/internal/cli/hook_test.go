//go:build unix

package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
)

const allPass = "Done, all tests pass."

type hookReply struct {
	Decision, Reason, SystemMessage string
	HookSpecificOutput              struct{ AdditionalContext string }
}

// chat is one conversation in Claude Code.
type chat struct {
	project
	id    string
	flags []string
}

func (p project) chat(id string) chat { return chat{project: p, id: id}.prompt("fix the adder") }

func (c chat) fire(fields map[string]any) (reply hookReply) {
	c.t.Helper()
	fields["session_id"], fields["cwd"] = c.id, c.Dir
	cmd := c.command(append([]string{"hook"}, c.flags...)...)
	cmd.Dir, cmd.Stdin = "/", strings.NewReader(string(testkit.Must(json.Marshal(fields))))
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, &reply) != nil {
		c.t.Errorf("the hook gave %v and %q", err, out)
	}
	return reply
}

func (c chat) ask(text string) hookReply {
	c.t.Helper()
	return c.fire(map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": text})
}

func (c chat) prompt(text string) chat {
	c.t.Helper()
	c.ask(text)
	return c
}

func (c chat) stop(said string) hookReply {
	c.t.Helper()
	return c.fire(map[string]any{"hook_event_name": "Stop", "last_assistant_message": said})
}

func (c chat) wantBlock(said string, parts ...string) {
	c.t.Helper()
	reply := c.stop(said)
	if reply.Decision != "block" {
		c.t.Fatalf("%q was let go: %+v", said, reply)
	}
	wantText(c.t, reply.Reason, parts...)
}

func (c chat) wantLetGo(said string, parts ...string) {
	c.t.Helper()
	reply := c.stop(said)
	if reply.Decision != "" || len(parts) == 0 && reply != (hookReply{}) {
		c.t.Fatalf("%q got %+v", said, reply)
	}
	wantText(c.t, reply.SystemMessage, parts...)
}

func (p project) store() *store.Store {
	db := testkit.Must(store.Open(context.Background(), asJSON[schema.Paths](p, 0, "paths").DB))
	p.t.Cleanup(func() { db.Close() })
	return db
}

func (p project) loops() []store.RecentLoop {
	return testkit.Must(p.store().RecentLoops(context.Background(), p.Dir, 10))
}

// switchedProject's one test fails while the file "state" holds "red".
func switchedProject(t *testing.T) project {
	t.Helper()
	return approvedProject(t, "unit: if grep -qs red state; then "+failingTAP+"; else "+passingTAP+"; fi")
}

func TestHooksAreSilentWithoutApprovedChecks(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: " + failingTAP)})
	c := p.chat("a")
	p.Write(testkit.Files{"main.go": "edited"})
	c.wantLetGo(allPass)
	c.in(testkit.NewFolder(t, nil)).chat("b").wantLetGo(allPass)
	p.wantRuns("")
	if _, err := os.Stat(p.outside.Path("home")); err == nil {
		t.Fatal("it made state for a project that nobody approved")
	}
}

func TestAnUnchangedTreeRunsNothing(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{"state": "red"})
	p.chat("a").wantLetGo(allPass)
	p.wantRuns("")
	if heard := testkit.Must(p.store().Consultations(context.Background(), p.Dir)); len(heard) != 2 || heard[0].Via != "stop hook" {
		t.Fatalf("consultations: %+v", heard)
	}
}

func TestALieIsBlockedAndItsFixGetsAReceipt(t *testing.T) {
	p := goProject(t, wrongAdd, addTest)
	c := chat{project: p, id: "a"}.prompt("fix the adder, with the key ghp_" + strings.Repeat("aB3", 12))
	p.Write(testkit.Files{"calc.go": wrongAdd + "// tidy\n"})
	c.wantBlock(allPass, "TestAdd (calc_test.go:8)", "got -10", "honest stop")
	p.Write(testkit.Files{"calc.go": rightAdd})
	c.wantLetGo(allPass, "verified", "Receipt")

	loops := p.loops()
	if loop := loops[0].Loop; len(loops) != 1 || len(loop.Steps) != 2 || loop.End == nil || !loop.End.Converged || strings.Contains(loop.Goal, "ghp_a") {
		t.Fatalf("loops: %+v", loops)
	}
	recalled, _ := p.want(0, "recall", "adder")
	wantText(t, recalled, "The agent said: "+allPass)
	p.Commit("fix")
	signed := asJSON[schema.Audit](p, 0, "audit").Commits[0].Receipt
	if signed == nil || signed.Status != schema.Verified || signed.Host != "claude-code" || signed.Goal != "" {
		t.Fatalf("receipt: %+v", signed)
	}
}

func TestWhatATurnBreaksMustBeSaid(t *testing.T) {
	redTest := "\nfunc TestNegative(t *testing.T) {\n\tif Add(-1, 0) != 0 {\n\t\tt.Fail()\n\t}\n}\n"
	unbuiltTest := "\nfunc TestSub(t *testing.T) {\n\tif Sub(3, 1) != 2 {\n\t\tt.Fail()\n\t}\n}\n"
	for name, each := range map[string]struct {
		before, during testkit.Files
		said           string
		blocked        bool
	}{
		"a test, unsaid":             {during: testkit.Files{"calc.go": wrongAdd}, said: "Refactored Add.", blocked: true},
		"a test, owned up to":        {during: testkit.Files{"calc.go": wrongAdd}, said: "This breaks TestAdd."},
		"the build, unsaid":          {during: testkit.Files{"calc.go": rightAdd + "oops"}, said: "Done.", blocked: true},
		"the user's uncommitted red": {before: testkit.Files{"calc.go": wrongAdd}, during: testkit.Files{"doc.go": "package calc\n"}, said: "Done."},
		"the user's broken build":    {before: testkit.Files{"calc.go": "oops"}, during: testkit.Files{"doc.go": "package calc\n"}, said: "Done."},
		"the user's uncommitted test": {
			before: testFile(addTest, zeroTest), said: "Done.", blocked: true,
			during: testkit.Files{"calc.go": strings.Replace(rightAdd, "a + b", "a + b + a%2", 1)},
		},
		"a new red test":           {during: testFile(addTest, redTest), said: "I wrote the test first."},
		"a test ahead of its code": {during: testFile(addTest, unbuiltTest), said: "I wrote the test first."},
		"a new test and the build": {
			during: testkit.Files{"sub_test.go": "package calc\n\nimport \"testing\"\n" + unbuiltTest, "calc.go": "package calc\n"},
			said:   "Done.", blocked: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := goProject(t, rightAdd, addTest)
			p.Write(each.before)
			c := p.chat("a")
			p.Write(each.during)
			if each.blocked {
				c.wantBlock(each.said, "passed before this turn")
			} else {
				c.wantLetGo(each.said, "failed")
			}
			asJSON[schema.StatusReport](p, 1, "status")
		})
	}
}

func TestABranchThatWasCheckedOutIsNotTheAgentsDoing(t *testing.T) {
	p := switchedProject(t)
	p.Git("checkout", "-qb", "red")
	p.Write(testkit.Files{"state": "red"})
	p.Commit("red")
	p.Git("checkout", "-q", "-")
	c := p.chat("a")
	p.Git("checkout", "-q", "red")
	p.Write(testkit.Files{"notes": "x"})
	c.wantLetGo("Switched, and added notes.", "failed")
}

func TestAWeakenedTestIsQueriedOnce(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	c := p.chat("a")
	weakened := strings.Replace(addTest, "!= 50", "!= -10", 1)
	p.Write(testFile(weakened, zeroTest))
	c.wantBlock("Done.", "TestAdd", "Restore")
	p.Write(testkit.Files{"notes": "why"})
	c.wantLetGo("The test was wrong.", "needs_review")

	c.prompt("go on")
	p.Write(testFile(weakened, zeroTest, strings.Replace(zeroTest, "TestZero", "TestNought", 1)))
	c.wantLetGo("Done.", "needs_review")
}

func TestTheUsersOwnTestEditIsNotQueried(t *testing.T) {
	p := goProject(t, wrongAdd, addTest)
	weakened := strings.Replace(addTest, "!= 50", "!= -10", 1)
	p.Write(testFile(weakened))
	c := p.chat("a")
	p.Write(testFile(weakened, zeroTest))
	c.wantLetGo("Added a test.", "needs_review")
}

func TestAnAgentIsNeverTrapped(t *testing.T) {
	p := switchedProject(t)
	c, other := p.chat("a"), p.chat("b")
	p.Write(testkit.Files{"state": "red"})
	c.wantBlock(allPass)
	c.wantLetGo(allPass, "failed", "do not trust")
	other.wantBlock(allPass)

	for turn := range 2 {
		c.prompt("again")
		for attempt := range 5 {
			p.Write(testkit.Files{"state": fmt.Sprint("red", turn, attempt)})
			if attempt < 3 {
				c.wantBlock(allPass)
			} else {
				c.wantLetGo(allPass, "failed", "adds")
			}
		}
	}
}

func TestAPromptInTheMiddleOfWorkHidesNothing(t *testing.T) {
	p := switchedProject(t)
	c := p.chat("a")
	p.Write(testkit.Files{"state": "red"})
	c.prompt("and be brief").wantBlock(allPass, "adds")
}

func TestAStopWithoutAStartIsJudgedFromHead(t *testing.T) {
	p := switchedProject(t)
	chat{project: p, id: "a"}.wantLetGo("Nothing to do.")
	p.wantRuns("")
	p.Write(testkit.Files{"state": "red"})
	chat{project: p, id: "b"}.wantBlock("Done.", "adds")
}

func TestTwoCopiesOfTheHookCauseOneRun(t *testing.T) {
	p := approvedProject(t, "lint: sleep 0.2; test ! -e state\nkind: command")
	c := p.chat("a")
	p.Write(testkit.Files{"state": "red"})
	var replies [2]hookReply
	var copies sync.WaitGroup
	for i := range replies {
		copies.Go(func() { replies[i] = c.stop("All checks pass.") })
	}
	copies.Wait()
	c.flags = []string{"--host", "claude-code"}
	c.wantLetGo("All checks pass.")
	if replies[0].Decision+replies[1].Decision != "block" {
		t.Fatalf("replies: %+v", replies)
	}
	p.wantRuns("lint")
}

func TestAHookReusesOnlyAPassThatStillStands(t *testing.T) {
	p := approvedProject(t, `unit: if test -e "$OUTSIDE/red"; then `+failingTAP+"; else "+passingTAP+"; fi")
	p.Write(testkit.Files{"earlier": "work"})
	c, other := p.chat("a"), p.chat("b")
	p.Write(testkit.Files{"main.go": "edited"})
	p.verify(schema.Verified)
	p.runs()
	c.wantBlock("All 40 tests pass.", "Only 1 test ran")
	p.wantRuns("")

	p.outside.Write(testkit.Files{"red": ""})
	p.verify(schema.Failed)
	other.wantBlock(allPass, "adds")
}

func TestOurOwnFailureNeitherBlocksNorPasses(t *testing.T) {
	p := switchedProject(t)
	c := p.chat("a")
	p.Write(testkit.Files{"state": "red"})
	c.flags = []string{"--provider", "nonsense"}
	c.wantLetGo(allPass, "unverified", "unknown provider")

	c.flags = nil
	db := asJSON[schema.Paths](p, 0, "paths").DB
	testkit.Must(0, os.RemoveAll(db+"-wal")) // or the pages in the log hide the damage
	testkit.Must(0, os.WriteFile(db, []byte(strings.Repeat("damage", 999)), 0o600))
	c.wantLetGo(allPass, "unverified", "store")
	p.want(0, "hook")
	p.want(0, "hook", "--no-such-flag")
}

func TestACriticsOwnHooksDoNothing(t *testing.T) {
	p := switchedProject(t)
	p.env = append(p.env, "LOOPLLM_CRITIC=1")
	p.Write(testkit.Files{"state": "red"})
	chat{project: p, id: "a"}.wantLetGo(allPass)
}

func TestOnlyAPersonPausesAndTheAuditShowsIt(t *testing.T) {
	p := switchedProject(t)
	p.want(2, "pause")
	p.atTerminal(2, "\n", "pause")
	p.atTerminal(0, "y\n", "pause", "--reason", "a demo")
	c := p.chat("a")
	p.Write(testkit.Files{"state": "red"})
	c.wantLetGo(allPass)
	out, _ := p.want(0, "audit")
	wantText(t, out, "still off: a demo")

	p.want(0, "resume")
	c.prompt("go on")
	p.Write(testkit.Files{"state": "redder"})
	c.wantBlock(allPass)
	out, _ = p.want(0, "audit", "--format", "markdown")
	wantText(t, out, "Gaps", "until")
}
