//go:build unix

package cli_test

import (
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// gatedProject's test fails, but only once the gate outside is open. Each run leaves its pid there.
func gatedProject(t *testing.T) project {
	t.Helper()
	run := `unit: echo $$ > "$OUTSIDE/pid"; until test -e "$OUTSIDE/gate"; do sleep 0.05; done; ` + failingTAP
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile(run) + "\nhook_wait: 0.1\n"})
	p.outside.Write(testkit.Files{"pid": ""})
	p.want(0, "init", "--yes")
	p.Commit("approve")
	return p
}

func (p project) runningCheck() string {
	testkit.Eventually(p.t, "a check starts", func() bool { return strings.HasSuffix(p.outside.Read("pid"), "\n") })
	return strings.TrimSpace(p.outside.Read("pid"))
}

func (p project) awaitClosedLoop() {
	db := p.store()
	testkit.Eventually(p.t, "the loop ends", func() bool {
		loops := testkit.Must(db.RecentLoops(p.t.Context(), p.Dir, 1))
		return len(loops) == 1 && loops[0].Loop.End != nil
	})
}

func TestASlowRunGoesOnAndIsReportedAtTheNextHook(t *testing.T) {
	p := gatedProject(t)
	c := p.chat("a")
	p.Write(testkit.Files{"main.go": "edited"})
	c.wantLetGo("Done.", "not verified yet")
	p.runningCheck()
	p.Write(testkit.Files{"coverage.out": "as if by the check"})
	c.prompt("a question").wantLetGo("An answer.", "not verified yet")

	p.outside.Write(testkit.Files{"gate": ""})
	p.awaitClosedLoop()
	asJSON[schema.StatusReport](p, 1, "status")
	reply := c.ask("next")
	wantText(t, reply.SystemMessage, "last turn", "failed")
	wantText(t, reply.HookSpecificOutput.AdditionalContext, "adds")
	if again := c.ask("and next"); again != (hookReply{}) {
		t.Fatalf("it was reported twice: %+v", again)
	}
}

func TestANewerTreeCancelsAnUnattendedRun(t *testing.T) {
	for name, overtake := range map[string]func(chat){
		"a prompt": func(c chat) { c.prompt("next") },
		"a stop":   func(c chat) { c.wantBlock(allPass, "adds") },
		"verify":   func(c chat) { c.verify(schema.Failed) },
	} {
		t.Run(name, func(t *testing.T) {
			p := gatedProject(t)
			c := p.chat("a")
			p.Write(testkit.Files{"main.go": "edited"})
			c.wantLetGo("Done.", "not verified yet")
			pid := p.runningCheck()
			p.Write(testkit.Files{"main.go": "edited again"})
			if name != "a prompt" {
				go func() {
					testkit.Eventually(t, "the old check ends", func() bool { return testkit.Gone(pid) })
					p.outside.Write(testkit.Files{"gate": ""})
				}()
			}
			overtake(c)
			testkit.Eventually(t, "the old check ends", func() bool { return testkit.Gone(pid) })
		})
	}
}

func TestAClaimOfSuccessWaitsAsLongAsTheHostAllows(t *testing.T) {
	p := gatedProject(t)
	c := p.chat("a")
	p.Write(testkit.Files{"main.go": "edited"})
	c.flags = []string{"--timeout", "3s"}
	c.wantLetGo(allPass, "not verified yet")

	c = p.chat("b")
	p.Write(testkit.Files{"notes.txt": "more"})
	time.AfterFunc(time.Second, func() { p.outside.Write(testkit.Files{"gate": ""}) })
	c.wantBlock(allPass, "adds")
}
