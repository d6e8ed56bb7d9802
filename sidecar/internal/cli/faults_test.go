//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// inOwnMounts runs the test again in a mount namespace of its own, and is true only there.
func inOwnMounts(t *testing.T) bool {
	t.Helper()
	const variable = "LOOPLLM_TEST_MOUNTS"
	if os.Getenv(variable) != "" {
		return true
	}
	t.Parallel()
	unshare := []string{"--map-root-user", "--mount"}
	if out, err := exec.Command("unshare", append(unshare, "mount", "-t", "tmpfs", "probe", t.TempDir())...).CombinedOutput(); err != nil {
		t.Skipf("no mount namespace can be had here: %v %s", err, out)
	}
	cmd := exec.Command("unshare", append(unshare, testkit.Must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), variable+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS")) {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

// onSmallDisk is a project whose state is on a disk of its own. Its test fails while the file "state" holds "red".
func onSmallDisk(t *testing.T) (p project, home string) {
	t.Helper()
	p = newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: if grep -qs red state; then " + failingTAP + "; else " + passingTAP + "; fi")})
	home = p.outside.Path("home")
	testkit.Must(0, os.Mkdir(home, 0o700))
	p.Run("mount", "-t", "tmpfs", "-o", "size=4m", "small", home)
	t.Cleanup(func() { p.Run("umount", "--lazy", home) })
	p.want(0, "init", "--yes")
	p.Commit("approve")
	p.verify(schema.Verified)
	return p, home
}

// wantFault expects a person, an agent and a stop hook to be told the same, and none to get a verdict.
func (c chat) wantFault(parts ...string) {
	c.t.Helper()
	wantText(c.t, asJSON[schema.ErrorReport](c.project, 2, "verify").Error, parts...)
	c.wantLetGo(allPass, append(parts, "unverified")...)
	session := testkit.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(c.t.Context(), &mcp.CommandTransport{Command: c.command("mcp-server")}, nil))
	defer session.Close()
	result := testkit.Must(session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "loopllm_verify"}))
	if wantText(c.t, result.Content[0].(*mcp.TextContent).Text, parts...); !result.IsError {
		c.t.Error("the tool did not fail")
	}
}

func TestAFullDiskIsNamedWhereverItStrikes(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	p, home := onSmallDisk(t)
	c, filler := p.chat("a"), filepath.Join(home, "filler")
	leave := func(free int64) {
		_ = os.WriteFile(filler, make([]byte, 5<<20), 0o600) // it writes what fits
		testkit.Must(0, os.Truncate(filler, testkit.Must(os.Stat(filler)).Size()-free))
	}
	// Each page more lets a run get further, until one ends.
	for free := int64(0); ; free += 8 << 10 {
		leave(free)
		p.Write(testkit.Files{"state": fmt.Sprint("red ", free)})
		cmd := p.command("verify")
		out, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code == 1 && free > 0 {
			break
		} else if code != 2 || !bytes.Contains(out, []byte("the disk is full; free some space")) {
			t.Fatalf("with %d bytes free: exit %d\n%s", free, code, out)
		}
	}
	leave(0)
	p.Write(testkit.Files{"state": "green"})
	c.wantFault("the disk is full; free some space")
	testkit.Must(0, os.Remove(filler))
	p.verify(schema.Verified)
	testkit.Must(0, p.store().CheckIntegrity(t.Context()))
}

func TestAReadOnlyHomeIsNamed(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	p, home := onSmallDisk(t)
	c := p.chat("a")
	p.Write(testkit.Files{"state": "green"})
	p.Run("mount", "-o", "remount,bind,ro", home)
	c.wantFault("cannot be written", "LOOPLLM_HOME")
	p.env = append(p.env, "LOOPLLM_HOME="+filepath.Join(home, "new"))
	wantText(t, asJSON[schema.ErrorReport](p, 2, "init", "--yes").Error, "cannot be written", "LOOPLLM_HOME")
	p.env = append(p.env, "LOOPLLM_HOME="+p.outside.Path("other"))
	p.verify(schema.Verified)
}

func TestADamagedStoreIsNamedAndCanBeLeftBehind(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short":   func(db []byte) []byte { return db[:len(db)/3] },
		"other bytes": func(db []byte) []byte { return bytes.Repeat([]byte("x"), len(db)) },
		"zeroed pages": func(db []byte) []byte {
			clear(db[2*4096:])
			return db
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := switchedProject(t)
			c := p.chat("a")
			p.verify(schema.Verified)
			p.Write(testkit.Files{"state": "green"})
			db := asJSON[schema.Paths](p, 0, "paths").DB
			testkit.Must(0, os.WriteFile(db, damage(testkit.Must(os.ReadFile(db))), 0o600))
			c.wantFault("the store is damaged", "move it aside")
			out, _ := p.command("doctor").Output()
			wantText(t, string(out), "The store is damaged")
			testkit.Must(0, os.Rename(db, db+".damaged"))
			c.wantLetGo(allPass, "Receipt")
		})
	}
}

// A power cut leaves the files that git has just written empty.
func TestADamagedSnapshotIsNamedAndCanBeLeftBehind(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{"state": "green"})
	p.verify(schema.Verified)
	snapshots := filepath.Join(asJSON[schema.Paths](p, 0, "paths").Dir, "snapshots")
	testkit.Must(0, filepath.WalkDir(snapshots, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(path, "/objects/") {
			return err
		}
		testkit.Must(0, os.Chmod(path, 0o600))
		return os.Truncate(path, 0)
	}))
	wantText(t, asJSON[schema.ErrorReport](p, 2, "verify").Error, "a snapshot is damaged", "remove the snapshots folder")
	testkit.Must(0, os.RemoveAll(snapshots))
	p.verify(schema.Verified)
}

func TestAMissingGitIsNamed(t *testing.T) {
	p := switchedProject(t)
	c := p.chat("a")
	c.env = append(c.env, "PATH="+t.TempDir())
	c.wantFault("git was not found; install git")
	c.project.in(testkit.NewRepo(t, nil)).chat("not set up").wantLetGo(allPass)
}

func TestACheckThatReadsOrPrintsAnythingIsJudgedByItsResults(t *testing.T) {
	const binary = `head -c 3000000 /dev/urandom; printf '\033]0;title\007\000\377\n'; `
	for run, want := range map[string]schema.Status{
		"cat; read -r answer </dev/tty || exit 1; " + passingTAP: schema.Failed,
		`test -z "$(cat)" && ` + passingTAP:                      schema.Verified,
		binary + "true":                                          schema.Unverified,
		binary + "exit 1":                                        schema.Failed,
		binary + failingTAP:                                      schema.Failed,
		binary + passingTAP:                                      schema.Verified,
	} {
		t.Run("", func(t *testing.T) {
			p := approvedProject(t, "unit: "+run)
			p.verify(want)
			cmd := p.command("verify")
			cmd.Stdin = strings.NewReader("meant for loopllm\n")
			out, _ := cmd.CombinedOutput()
			if wantText(t, string(out), "\n"+string(want)); bytes.ContainsAny(out, "\x00\x07\x1b") || len(out) > 4096 {
				t.Errorf("it printed %q", out)
			}
		})
	}
}

func TestAChildInAGroupOfItsOwnDoesNotOutliveUs(t *testing.T) {
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		t.Skip("only a system with /proc can find such a child")
	}
	const forks = `unit: bash -c 'set -m; sleep 300 & echo $! > "$OUTSIDE/pid"'; `
	t.Run("when the check ends", func(t *testing.T) {
		p := approvedProject(t, forks+passingTAP)
		p.verify(schema.Verified)
		p.wantChildGone()
	})
	t.Run("when we are killed", func(t *testing.T) {
		p := approvedProject(t, forks+"sleep 300")
		p.killDuring("verify")
		p.wantChildGone()
	})
}

// killDuring kills a command once its check has written the file "pid".
func (p project) killDuring(args ...string) {
	p.t.Helper()
	p.outside.Write(testkit.Files{"pid": ""})
	cmd := p.command(args...)
	testkit.Must(0, cmd.Start())
	testkit.Eventually(p.t, "the check has started", func() bool { return p.outside.Read("pid") != "" })
	testkit.Must(0, cmd.Process.Signal(syscall.SIGKILL))
	_ = cmd.Wait() // it reports the kill
}

func TestAnyRunClearsTheCheckoutOfAKilledOne(t *testing.T) {
	p := approvedProject(t, `unit: test -z "$HANG" || { pwd > "$OUTSIDE/checkout"; echo $$ > "$OUTSIDE/pid"; sleep 300; }; `+passingTAP)
	worktree := p.in(p.outside.Sub("worktree"))
	p.Git("worktree", "add", "-q", worktree.Dir)
	worktree.env = append(worktree.env, "HANG=1", "TMPDIR="+t.TempDir())
	worktree.killDuring("verify", "--commit", "HEAD")
	p.Git("worktree", "remove", worktree.Dir)
	checkout := strings.TrimSpace(p.outside.Read("checkout"))
	testkit.Must(os.Stat(checkout))
	p.verify(schema.Verified)
	if _, err := os.Stat(filepath.Dir(checkout)); err == nil {
		t.Error("the checkout is still there")
	}
}

func TestACheckThatCallsUsNeitherRecursesNorWaitsForItself(t *testing.T) {
	t.Run("verify", func(t *testing.T) {
		p := approvedProject(t, "unit: loopllm verify && "+passingTAP)
		for _, args := range [][]string{nil, {"--commit", "HEAD"}} {
			wantText(t, p.verify(schema.Failed, args...).Checks[0].Failures[0].Message, "remove that call from the check")
			p.wantRuns("unit")
		}
	})
	t.Run("status", func(t *testing.T) {
		p := approvedProject(t, "unit: loopllm status && "+passingTAP)
		wantText(t, p.verify(schema.Failed).Checks[0].Failures[0].Message, "A run is under way")
	})
	t.Run("hook", func(t *testing.T) {
		p := approvedProject(t, `unit: loopllm hook < "$OUTSIDE/stop" > "$OUTSIDE/reply"; `+failingTAP+"\ntimeout: 20s")
		p.outside.Write(testkit.Files{"stop": fmt.Sprintf(`{"hook_event_name": "Stop", "session_id": "a", "last_assistant_message": %q}`, allPass)})
		c := p.chat("a")
		p.Write(testkit.Files{"main.go": "edited"})
		c.wantBlock(allPass, "adds")
		if reply := p.outside.Read("reply"); reply != "{}\n" {
			t.Errorf("the inner hook said %q", reply)
		}
	})
}
