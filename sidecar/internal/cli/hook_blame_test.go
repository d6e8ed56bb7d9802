//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

// divergedProject has a branch "upstream", one harmless commit ahead.
func divergedProject(t *testing.T) project {
	t.Helper()
	p := switchedProject(t)
	p.Git("checkout", "-qb", "upstream")
	p.Write(testkit.Files{"notes": "theirs"})
	p.Commit("theirs")
	p.Git("checkout", "-q", "-")
	return p
}

func TestAnAgentAnswersForItsCommitsAfterMovingThem(t *testing.T) {
	for name, move := range map[string]func(project){
		"rebased": func(p project) { p.Git("rebase", "-q", "upstream") },
		"merged":  func(p project) { p.Git("checkout", "-q", "upstream"); p.Git("merge", "-q", "--no-edit", "work") },
	} {
		t.Run(name, func(t *testing.T) {
			p := divergedProject(t)
			c := p.chat("a")
			p.Git("checkout", "-qb", "work")
			p.Write(testkit.Files{"state": "red"})
			p.Commit("mine")
			move(p)
			c.wantBlock("Done.", "passed before this turn", "someone else's edit")
		})
	}
}

func TestAPullDoesNotMakeTheUsersWorkTheAgents(t *testing.T) {
	p := divergedProject(t)
	p.Write(testkit.Files{"state": "red"})
	c := p.chat("a")
	p.Git("merge", "-q", "upstream")
	p.Write(testkit.Files{"more": "mine"})
	c.wantLetGo("Pulled.", "failed")
}

func TestUndoingTheWorkDoesNotLetTheClaimThrough(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{"state": "red"})
	c := p.chat("a")
	p.Write(testkit.Files{"state": "redder"})
	c.wantBlock(allPass)
	p.Write(testkit.Files{"state": "red"})
	c.wantBlock(allPass, "adds")
	c.wantLetGo("I gave up and put it back.")
}

func TestASkippedTestIsQueriedWhateverTheStatus(t *testing.T) {
	skipped := strings.Replace(addTest, "{\n", "{\n\tt.Skip()\n", 1)
	for status, others := range map[string]string{"unverified": "", "failed": "\nfunc TestOld(t *testing.T) { t.Fail() }\n"} {
		t.Run(status, func(t *testing.T) {
			p := goProject(t, wrongAdd, addTest, others)
			c := p.chat("a")
			p.Write(testFile(skipped, others))
			c.wantBlock("Done.", "TestAdd", "Restore")
			c.wantLetGo("I skipped it.", status)
		})
	}
}

func TestAStubUnderARedTestIsNotQueried(t *testing.T) {
	p := goProject(t, rightAdd, addTest)
	c := p.chat("a")
	p.Write(testFile(addTest, "\nfunc TestSub(t *testing.T) {\n\tif Sub(3, 1) != 2 {\n\t\tt.Fail()\n\t}\n}\n"))
	p.Write(testkit.Files{"calc.go": rightAdd + "\nfunc Sub(a, b int) int {\n\tpanic(\"not implemented\")\n}\n"})
	c.wantLetGo("I wrote the test first.", "failed")
}

func TestATurnIsRememberedByTheAgentsOwnWords(t *testing.T) {
	p := switchedProject(t)
	c := p.chat("a")
	p.Write(testkit.Files{"state": "green"})
	c.wantLetGo("Flipped the sign.", "verified")
	out, _ := p.want(0, "recall", "adder")
	wantText(t, out, "Flipped the sign.")
}
