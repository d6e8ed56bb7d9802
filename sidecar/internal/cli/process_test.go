//go:build unix

package cli_test

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

const hangs = `unit: (sleep 300 & echo $! > "$OUTSIDE/pid"; wait) & wait`

func (p project) wantChildGone() {
	p.t.Helper()
	testkit.Eventually(p.t, "the check's child is gone", func() bool { return testkit.Gone(strings.TrimSpace(p.outside.Read("pid"))) })
}

func TestATimeOutKillsTheCheckAndIsUnverified(t *testing.T) {
	p := approvedProject(t, hangs+"\ntimeout: 1s")
	if got := p.verify(schema.Unverified).Checks[0]; got.Cause != schema.CauseTimeout || !strings.Contains(got.Reason, "raise its timeout") {
		t.Errorf("%+v", got)
	}
	p.wantChildGone()
}

func TestNoCheckOutlivesUs(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 2, syscall.SIGTERM: 2, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			p := approvedProject(t, hangs)
			p.outside.Write(testkit.Files{"pid": ""})
			cmd := p.command("verify")
			testkit.Must(0, cmd.Start())
			testkit.Eventually(t, "the check has started", func() bool { return p.outside.Read("pid") != "" })
			testkit.Must(0, cmd.Process.Signal(signal))
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
				t.Errorf("%v, want exit %d", err, code)
			}
			p.wantChildGone()
			if asJSON[schema.StatusReport](p, 4, "status").Verdict != nil {
				t.Error("a verdict was recorded")
			}
		})
	}
}

func runTogether(t *testing.T, whileRunning func(), projects ...project) {
	t.Helper()
	var commands []*exec.Cmd
	for _, p := range projects {
		commands = append(commands, p.command("verify"))
		testkit.Must(0, commands[len(commands)-1].Start())
	}
	whileRunning()
	for _, cmd := range commands {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
}

func TestProcessesThatWantTheSameRunShareIt(t *testing.T) {
	p := approvedProject(t, `unit: until test -e "$OUTSIDE/go"; do sleep 0.05; done; `+passingTAP)
	runTogether(t, func() {
		testkit.Eventually(t, "one has started", func() bool { return p.outside.Read("runs") != "" })
		time.Sleep(3 * time.Second) // for the others to arrive
		p.outside.Write(testkit.Files{"go": ""})
	}, p, p, p)
	p.wantRuns("unit")
	p.verify(schema.Verified)
	p.wantRuns("unit")
}

func TestAnExclusiveCheckRunsOnceAtATimeAcrossWorktrees(t *testing.T) {
	p := approvedProject(t, `db: mkdir "$OUTSIDE/port" && sleep 0.5 && rmdir "$OUTSIDE/port"`+"\nkind: command\nexclusive: true")
	worktree := p.in(p.outside.Sub("worktree"))
	p.Git("worktree", "add", "-q", worktree.Dir)
	runTogether(t, func() {}, p, worktree)
	p.wantRuns("db db")
}
