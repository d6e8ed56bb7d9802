//go:build unix

package process

import (
	"crypto/rand"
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
	lifeline *os.File
}

// watchdogScript kills the group when its stdin closes, which the kernel does for us even if we die
// by SIGKILL. Where there is a /proc it also kills those that left the group, twice, as they may be forking.
const watchdogScript = `read -r group || exit; read -r _; kill -s KILL -- "-$group"
for _ in 1 2; do for file in $(command -p grep -ls "$1" /proc/[0-9]*/environ); do
	file=${file#/proc/}; kill -s KILL "${file%/environ}"
done; done`

// enrol has the shell name itself to the watchdog before it runs anything, so that we may die at any moment.
const enrol = `echo $$ >&3; exec 3>&-; `

func start(command Command, pipes *pipes) (*tree, error) {
	t := &tree{shell: exec.Command("/bin/sh", "-c", enrol+command.Line), marker: "LOOPLLM_RUN_" + rand.Text() + "=1"}
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	t.lifeline, t.watchdog = lifeline, exec.Command("/bin/sh", "-c", watchdogScript, "watchdog", t.marker)
	t.watchdog.Stdin, t.watchdog.SysProcAttr = watched, detached()
	if err := t.watchdog.Start(); err != nil {
		lifeline.Close()
		return nil, err
	}
	t.shell.Dir, t.shell.Env = command.Dir, slices.Concat(command.Env, []string{t.marker})
	pipes.attach(t.shell)
	t.shell.ExtraFiles, t.shell.SysProcAttr = []*os.File{lifeline}, detached()
	if err := t.shell.Start(); err != nil {
		t.dismissWatchdog()
		return nil, err
	}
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
	t.signal(inSession(t.shell.Process.Pid), syscall.SIGKILL)
	t.dismissWatchdog()
}

func (t *tree) dismissWatchdog() {
	_ = t.watchdog.Process.Kill()
	_ = t.watchdog.Wait()
	t.lifeline.Close()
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
