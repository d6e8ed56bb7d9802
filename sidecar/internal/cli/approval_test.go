//go:build unix

package cli_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/djherbis/times"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// atTerminal runs loopllm on a terminal with the answers typed ahead.
func (p project) atTerminal(code int, typed string, args ...string) string {
	p.t.Helper()
	cmd := p.command(args...)
	cmd.Env = append(cmd.Env, "TERM=xterm")
	if args[0] == "init" { // or it would offer whichever agent CLI this machine has
		cmd.Env = append([]string{"LOOPLLM_PROVIDER=none"}, cmd.Env...)
	}
	terminal := testkit.Must(pty.Start(cmd))
	defer terminal.Close()
	testkit.Must(terminal.WriteString(typed))
	screen, _ := io.ReadAll(terminal) // a closed terminal is an error on Linux
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		p.t.Fatalf("loopllm %q: %v, want exit %d\n%s", args, err, code, screen)
	}
	return string(screen)
}

func TestInitNeedsATerminalOrYes(t *testing.T) {
	p := newProject(t, testkit.Files{"go.mod": "module sample\n"})
	p.want(2, "init")
	p.atTerminal(2, "\n", "init")
	if p.Git("status", "--porcelain") != "" || asJSON[schema.ConfigReport](p, 0, "config").Approved {
		t.Fatal("it went ahead unasked")
	}
	out, _ := p.want(0, "init", "--yes")
	wantText(t, out+p.Read(".loopllm.yml"), "approved", "run: go test ./...")
	p.want(0, "init", "--yes")
}

func TestOnlyAPersonApprovesChangedChecks(t *testing.T) {
	p := approvedProject(t, "strict: "+failingTAP)
	p.Write(testkit.Files{".loopllm.yml": checksFile("lax: " + passingTAP)})
	p.Commit("weaken the checks")
	elsewhere := p
	elsewhere.env = append([]string{"LOOPLLM_PROJECT=other", "LOOPLLM_DB=" + p.outside.Path("other.db")}, p.env...)
	elsewhere.want(2, "init", "--yes")
	p.want(2, "trust")
	verdict, _ := p.want(1, "verify")
	if _, refusal := p.want(2, "init", "--yes"); strings.Contains(verdict+refusal, "trust") {
		t.Errorf("an agent was told how to approve:\n%s%s", verdict, refusal)
	}
	wantText(t, verdict, "differ from the approved")
	p.wantRuns("strict strict") // a failing test is retried

	wantText(t, p.atTerminal(2, "n\n", "trust"), "strict", "lax")
	p.atTerminal(0, "y\nn\n", "trust")
	p.want(4, "status")
	p.verify(schema.Verified)
	p.wantRuns("lax")
}

func TestAChangedConfigNeedsReview(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	original := p.Read(".loopllm.yml")
	p.Write(testkit.Files{".loopllm.yml": "\uFEFF# only a comment\r\n" + strings.ReplaceAll(original, "\n", "\r\n")})
	p.verify(schema.Verified)
	p.Write(testkit.Files{".loopllm.yml": strings.Replace(original, "signers:", "    timeout: 1h\nsigners:", 1)})
	if finding := p.verify(schema.NeedsReview).Findings[0]; finding.Rule != schema.RuleChecksChanged || finding.ID == "" {
		t.Errorf("%+v", finding)
	}
	p.Write(testkit.Files{".loopllm.yml": strings.Replace(original, "signers:", "    timout: 1h\nsigners:", 1)})
	wantText(t, p.verify(schema.NeedsReview).Summary, `line 5: unknown key "timout"`)
	p.Remove(".loopllm.yml")
	p.verify(schema.NeedsReview)
}

func TestWeakeningChecksThatWereNeverApprovedNeedsReview(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: " + failingTAP)})
	p.Write(testkit.Files{".loopllm.yml": checksFile("unit: " + passingTAP)})
	p.verify(schema.NeedsReview)
}

func TestApprovalCoversWorktreesButNoOtherClone(t *testing.T) {
	p := newProject(t, testkit.Files{"a": ""})
	p.Git("remote", "add", "origin", "https://example.com/team/app")
	p.Write(testkit.Files{".loopllm.yml": checksFile("unit: " + passingTAP)})
	p.want(0, "init", "--yes")

	// The uncommitted config is not in the worktree, which is nobody's fault.
	worktree := p.in(p.outside.Sub("worktree"))
	p.Git("worktree", "add", "-q", worktree.Dir)
	worktree.verify(schema.Verified)
	p.Remove(".loopllm.yml")
	p.verify(schema.NeedsReview)

	clone := p.in(testkit.NewRepo(t, nil))
	clone.Git("remote", "add", "origin", "git@example.com:team/app.git")
	store := asJSON[schema.Paths](p, 0, "paths").DB
	if asJSON[schema.Paths](clone, 0, "paths").DB != store || asJSON[schema.Paths](worktree, 0, "paths").DB != store {
		t.Error("one project has several stores")
	}
	if asJSON[schema.ConfigReport](clone, 0, "config").Approved {
		t.Error("another clone is approved")
	}
}

func TestANewCloneInTheSamePlaceIsNotApproved(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	if stamps := testkit.Must(times.Stat(p.Dir)); !stamps.HasBirthTime() {
		t.Skip("this file system does not record when a folder was made")
	}
	time.Sleep(20 * time.Millisecond) // past the clock's tick
	p.Remove(".git")
	p.Git("init", "-q")
	if asJSON[schema.ConfigReport](p, 0, "config").Approved {
		t.Error("it is approved")
	}
}

func TestChecksKeepTheApprovedPath(t *testing.T) {
	p := approvedProject(t, "unit: cmp main.go .loopllm.yml\nkind: command")
	p.outside.Write(testkit.Files{"fake/cmp": "#!/bin/sh\n"})
	p.env = append(p.env, "PATH="+p.outside.Path("fake")+":"+os.Getenv("PATH"))
	p.want(0, "init", "--yes")
	p.want(0, "trust")
	p.verify(schema.Failed)
	wantText(t, p.atTerminal(0, "y\n", "trust"), p.outside.Path("fake"))
	p.verify(schema.Verified)
}

func TestInitOffersTheExitCodeWhenThereAreNoResults(t *testing.T) {
	p := newProject(t, testkit.Files{"Makefile": "test:\n\t@echo fine\n"})
	testkit.Need(t, "make")
	wantText(t, p.atTerminal(0, "y\n\n\ny\n", "init"), "kind: command")
	wantText(t, p.verify(schema.Verified).Summary, "exit code alone")
}

func TestATerminalShowsProgressAndColour(t *testing.T) {
	p := approvedProject(t, "unit: sleep 1; "+passingTAP)
	wantText(t, p.atTerminal(0, "", "verify"), "running unit (1 of 1)", "\x1b[1;32mverified")
	p.env = append(p.env, "NO_COLOR=1")
	if screen := p.atTerminal(0, "", "status"); strings.Contains(screen, "\x1b") {
		t.Errorf("%q", screen)
	}
}

func TestTheCallersVariablesCannotNarrowARun(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	p.env = append(p.env, "GOFLAGS=-run=TestZero")
	p.verify(schema.Failed)
}

func TestANewConfigThatDropsTheTestsNeedsReview(t *testing.T) {
	p := newProject(t, testkit.Files{"go.mod": "module calc\n", "calc_test.go": "package calc\n"})
	p.Write(testkit.Files{".loopllm.yml": checksFile("nothing: true\nkind: command")})
	p.verify(schema.NeedsReview)
}

func TestAddingASignerNeedsReview(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Write(testkit.Files{".loopllm.yml": p.Read(".loopllm.yml") + "  - another key\n"})
	p.verify(schema.NeedsReview)
	p.env = append(p.env, "LOOPLLM_HOME="+p.outside.Path("no approval"))
	p.verify(schema.NeedsReview)
}
