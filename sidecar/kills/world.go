//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	schema "loopllm/shared-schema"
)

// The check notes where it ran, and leaves two children that never end by themselves.
// The second has a process group of its own, as under timeout(1) or nextest.
const (
	checksFile = "checks:\n  - name: unit\n    run: sh tests/add_test.sh\n"
	testScript = `pwd >> "$WORLD/runs"
tail -f "$WORLD/linger" &
bash -c 'set -m; tail -f "$WORLD/linger" &' >/dev/null 2>&1
sleep 0.05
. ./add.sh
echo 'TAP version 13'; echo 1..1
if [ "$(add %d 1)" = %d ]; then echo 'ok 1 - adds'; else echo 'not ok 1 - adds'; exit 1; fi
`
	source = "add() { echo $(($1 %s $2)); } # %s\n"
)

// world is a scratch folder with a home, a temporary folder and a repository whose checks are approved.
type world struct {
	binary, dir, db string
	// pace is how long the last verdict took, so that kills spread over all of one on any machine.
	pace atomic.Int64

	mu       sync.Mutex
	killed   map[string]int
	promises []promise
}

func newWorld(binary string) (_ *world, err error) {
	w := &world{killed: map[string]int{}}
	if w.binary, err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	if w.dir, err = os.MkdirTemp(temp, "loopllm-kills-"); err != nil {
		return nil, err
	}
	if err := w.furnish(); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *world) furnish() error {
	if err := errors.Join(
		os.Mkdir(w.path("tmp"), 0o700), write(w.path("linger"), ""), write(w.path("repo/.loopllm.yml"), checksFile),
		write(w.path("repo/tests/add_test.sh"), fmt.Sprintf(testScript, 1, 2)), write(w.path("repo/add.sh"), fmt.Sprintf(source, "+", "")),
	); err != nil {
		return err
	}
	for _, argv := range [][]string{
		{"git", "init", "-b", "main"}, {w.binary, "init", "--yes"}, {"git", "add", "-A"},
		{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "first"},
	} {
		if _, err := w.run(argv...); err != nil {
			return err
		}
	}
	began := time.Now()
	_, errVerify := w.run(w.binary, "verify")
	w.pace.Store(int64(time.Since(began)))
	out, err := w.run(w.binary, "paths", "--json")
	var paths schema.Paths
	err = errors.Join(errVerify, err, json.Unmarshal(out, &paths))
	w.db = paths.DB
	return err
}

func (w *world) close() {
	for _, pid := range w.processes("") {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
	}
	os.RemoveAll(w.dir)
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.dir, "TMPDIR=" + w.path("tmp"), "WORLD=" + w.dir, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// run runs a program to its end in the main checkout.
func (w *world) run(argv ...string) ([]byte, error) {
	out, err := w.command(w.path("repo"), argv...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%q: %w\n%s", argv, err, out)
	}
	return out, err
}

// processes lists those whose command line names this world and holds each text.
func (w *world) processes(texts ...string) (pids []int) {
	out, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "args=").Output()
	if err != nil {
		panic(fmt.Errorf("ps: %w", err))
	}
	for line := range strings.Lines(string(out)) {
		matches := strings.Contains(line, w.dir+"/")
		for _, text := range texts {
			matches = matches && strings.Contains(line, text)
		}
		if pid, err := strconv.Atoi(strings.Fields(line)[0]); matches && err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (w *world) awaitNone(what, text string, patience time.Duration) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if left := w.processes(text); len(left) == 0 {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("%d %s are still running", len(left), what)
		}
	}
}

func (w *world) countKill(victim string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.killed[victim]++
}

func (w *world) kills() (total int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, count := range w.killed {
		total += count
	}
	return total
}
