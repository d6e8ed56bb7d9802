//go:build unix

package process

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// tree is a shell in a session of its own, so that it has no terminal to
// prompt on and one signal reaches its children.
type tree struct {
	shell *exec.Cmd
	// marker is an environment entry by which to know children that left the session.
	marker   string
	watchdog *exec.Cmd
}

// watchdogScript kills the group when its stdin closes, which the kernel does
// for us even if we die by SIGKILL.
const watchdogScript = `read -r group && { read -r _; kill -s KILL -- "-$group"; }`

func start(command Command, pipes *pipes) (*tree, error) {
	t := &tree{
		shell:    exec.Command("/bin/sh", "-c", command.Line),
		marker:   "LOOPLLM_RUN_" + rand.Text() + "=1",
		watchdog: exec.Command("/bin/sh", "-c", watchdogScript),
	}
	t.watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := t.watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := t.watchdog.Start(); err != nil {
		return nil, err
	}
	t.shell.Dir, t.shell.Env = command.Dir, slices.Concat(command.Env, []string{t.marker})
	pipes.attach(t.shell)
	t.shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := t.shell.Start(); err != nil {
		t.dismissWatchdog()
		return nil, err
	}
	_, _ = io.WriteString(lifeline, fmt.Sprintln(t.shell.Process.Pid)) // a dead watchdog must not stop the run
	return t, nil
}

// grace is how long a process gets to clean up before it is killed.
const grace = 2 * time.Second

// abort asks every process of the tree to end, then kills those that remain.
func (t *tree) abort(exited <-chan struct{}) {
	members := t.members([]int{t.shell.Process.Pid})
	t.signal(members, syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(grace):
	}
	t.signal(t.members(members), syscall.SIGKILL)
}

// members returns the live processes that are known or marked, and their descendants.
func (t *tree) members(known []int) []int {
	children := map[int][]int{}
	var members []int
	for _, p := range listProcesses(t.marker) {
		if p.marked || slices.Contains(known, p.pid) {
			members = append(members, p.pid)
		} else {
			children[p.parent] = append(children[p.parent], p.pid)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i]]...)
	}
	return members
}

type processInfo struct {
	pid, parent int
	marked      bool
}

func (t *tree) signal(members []int, signal syscall.Signal) {
	for _, pid := range append(members, -t.shell.Process.Pid) {
		_ = syscall.Kill(pid, signal) // it may have ended already
	}
}

// release ends what the shell left in the background. Daemons that made their
// own session, such as Gradle's, are meant to outlive it.
func (t *tree) release() {
	t.signal(nil, syscall.SIGKILL)
	t.dismissWatchdog()
}

func (t *tree) dismissWatchdog() {
	_ = t.watchdog.Process.Kill()
	_ = t.watchdog.Wait()
}

// exitCode follows the shell's custom of 128 plus the signal.
func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// NotFoundCode is the shell's exit code for a program that does not exist.
const NotFoundCode = 127

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
