//go:build unix

package broker_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

// crashVariable makes the test binary a broker that is killed at one point of one write.
const crashVariable = "BROKER_TEST_CRASH"

const script = "#!/bin/sh\nend\n"

func write(ctx context.Context, b *broker.Broker, tool, token string) (schema.BrokerChanged, error) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(script)))
	switch tool {
	case "edit":
		return b.Edit(ctx, schema.BrokerEditArgs{WorkspaceToken: token, Path: "a", OldText: "end", NewText: "+end", ExpectedSHA256: hash, RequestID: "1"})
	case "create":
		return b.CreateFile(ctx, schema.BrokerCreateArgs{WorkspaceToken: token, Path: "x/y/b", Content: "new", RequestID: "1"})
	case "delete":
		return b.DeleteFile(ctx, schema.BrokerDeleteArgs{WorkspaceToken: token, Path: "a", ExpectedSHA256: hash, RequestID: "1"})
	}
	return b.RenameFile(ctx, schema.BrokerRenameArgs{WorkspaceToken: token, Path: "a", NewPath: "x/b", ExpectedSHA256: hash, RequestID: "1"})
}

func writeAndDie(order string) {
	words := strings.SplitN(order, " ", 4)
	b := testkit.Must(broker.Open(context.Background(), workspace.NewFinderAt(words[3])))
	b.OnReaching(func(point string) {
		if point == words[1] {
			testkit.Must(0, syscall.Kill(os.Getpid(), syscall.SIGKILL))
			select {}
		}
	})
	testkit.Must(write(context.Background(), b, words[0], words[2]))
	os.Exit(0)
}

func (b bench) crash(tool, point, token string) {
	cmd := exec.Command(testkit.Must(os.Executable()))
	cmd.Env = append(os.Environ(), crashVariable+"="+strings.Join([]string{tool, point, token, b.home.Dir}, " "))
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		b.t.Fatalf("it was not killed: %s", out)
	}
}

// state is every file with its mode and content.
func (b bench) state() string {
	b.repo.Git("add", "-A")
	var files []string
	for line := range strings.Lines(b.repo.Git("ls-files", "--stage")) {
		fields := strings.Fields(line)
		files = append(files, fields[0]+" "+fields[3]+" "+b.repo.Read(fields[3]))
	}
	return strings.Join(files, "|")
}

func TestEachWriteIsAppliedOnceWhereverTheProcessIsKilled(t *testing.T) {
	for tool, want := range map[string]string{
		"edit": "100755 a #!/bin/sh\n+end\n", "create": "100755 a " + script + "|100644 x/y/b new", "delete": "", "rename": "100755 x/b " + script,
	} {
		for _, point := range []string{"intended", "written", "settled"} {
			t.Run(tool+" "+point, func(t *testing.T) {
				b := newBench(t, writable, testkit.Files{"a": script})
				token := b.open(schema.BrokerCode)
				b.crash(tool, point, token)
				retry, again := testkit.Must(write(t.Context(), b.Broker, tool, token)), testkit.Must(write(t.Context(), b.Broker, tool, token))
				if got := b.state(); got != want || retry.AlreadyApplied != (point != "intended") || !again.AlreadyApplied || again.Diff != retry.Diff {
					t.Errorf("%q after %+v and %+v", got, retry, again)
				}
			})
		}
	}
}

// A kill inside the write leaves a part of the temporary file, or a new file that is still linked to it.
func TestATemporaryFileIsClearedAway(t *testing.T) {
	for name, after := range map[string]func(bench, string){
		"by a retry":  func(b bench, token string) { testkit.Must(write(b.t.Context(), b.Broker, "create", token)) },
		"by a freeze": func(b bench, _ string) { testkit.Must(b.read(b.open(schema.BrokerReview), "x/y/b")) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, writable, testkit.Files{"a": "a"})
			token := b.open(schema.BrokerCode)
			b.crash("create", "written", token)
			temporary := policy.TemporaryName(project.Key(testkit.Must(b.read(token, "a")).Scope.WorkspaceID + "1"))
			testkit.Must(0, os.Link(b.repo.Path("x/y/b"), b.repo.Path("x/y/"+temporary)))
			after(b, token)
			if got := b.state(); got != "100644 a a|100644 x/y/b new" {
				t.Error(got)
			}
		})
	}
}

func TestARetryNeverOverwritesSomeoneElsesWork(t *testing.T) {
	for point, want := range map[string]string{"intended": "uncertain", "written": "uncertain", "settled": "has changed since"} {
		t.Run(point, func(t *testing.T) {
			b := newBench(t, writable, testkit.Files{"a": script})
			token := b.open(schema.BrokerCode)
			b.crash("edit", point, token)
			b.repo.Write(testkit.Files{"a": "mine, to the end"})
			b.wantError(errorOf(write(t.Context(), b.Broker, "edit", token)), want)
			b.repo.Write(testkit.Files{"a": script})
			b.wantError(errorOf(write(t.Context(), b.Broker, "edit", token)), want)
			b.wantError(errorOf(write(t.Context(), b.Broker, "delete", token)), "other arguments")
			if b.repo.Read("a") != script {
				t.Error("it was replayed")
			}
		})
	}
}

func TestAuthorityIsCheckedAgainJustBeforeTheWrite(t *testing.T) {
	b := newBench(t, writable, testkit.Files{"a": script})
	token := b.open(schema.BrokerCode)
	b.OnReaching(func(string) { b.enter(schema.PhaseReview) })
	b.wantError(errorOf(write(t.Context(), b.Broker, "edit", token)), "no longer valid")
	if b.repo.Read("a") != script {
		t.Error("it was written")
	}
}

func TestOfRacingEditsOneWins(t *testing.T) {
	b := newBench(t, writable, testkit.Files{"a": "end"})
	token := b.open(schema.BrokerCode)
	var applied atomic.Int32
	var racers sync.WaitGroup
	args := b.editArgs(token, "a", "end", "+end")
	for i := range 8 {
		args.RequestID = fmt.Sprint(i / 2)
		args := args
		racers.Go(func() {
			if result, err := b.Edit(t.Context(), args); err == nil && !result.AlreadyApplied {
				applied.Add(1)
			}
		})
	}
	if racers.Wait(); applied.Load() != 1 || b.repo.Read("a") != "+end" {
		t.Errorf("%d were applied, giving %q", applied.Load(), b.repo.Read("a"))
	}
}

func TestRefusedEdits(t *testing.T) {
	files := testkit.Files{"a": "aaa b\n", "crlf": "\ufeffone\r\ntwo\r\n", ".gitignore": "out\nnode_modules\n"}
	b := newBench(t, `{"version": 2, "write": {"include": ["**"]}, "create": {"directories": ["lib", "."]}, "limits": {"payload_bytes": 20}}`, files)
	b.repo.Write(testkit.Files{"node_modules/x": "x"})
	token := b.open(schema.BrokerCode)
	edit := func(path, old, replacement string) error {
		return errorOf(b.Edit(t.Context(), b.editArgs(token, path, old, replacement)))
	}
	create := func(path, content string) error {
		return errorOf(b.CreateFile(t.Context(), schema.BrokerCreateArgs{WorkspaceToken: token, Path: path, Content: content, RequestID: project.Key(path)}))
	}
	b.wantError(edit("a", "aa", "c"), "more than once")
	b.wantError(edit("a", "z", "c"), "does not occur")
	b.wantError(edit("a", "", "c"), "empty")
	b.wantError(edit("a", "b", "\x00"), "NUL")
	b.wantError(edit("a", "b", strings.Repeat("c", 21)), "limit of 20")
	b.wantError(edit("crlf", "one\ntwo", "c"), "CRLF")
	b.wantError(edit("node_modules/x", "x", "c"), "git ignores")
	b.wantError(create("out/y", "c"), "git ignores")
	b.wantError(create("a", "c"), "exists already")
	b.wantError(create("empty", ""), "empty")
	b.wantError(create("lib/x", "c"), "lib does not exist")

	stale := b.editArgs(token, "crlf", "two", "2")
	testkit.Must(0, os.Chmod(b.repo.Path("crlf"), 0o640))
	testkit.Must(0, edit("crlf", "one", "1"))
	b.wantError(errorOf(b.Edit(t.Context(), stale)), "read it again")
	b.wantError(errorOf(b.Edit(t.Context(), stale)), "new request_id")
	if mode := testkit.Must(os.Stat(b.repo.Path("crlf"))).Mode(); mode != 0o640 || b.repo.Read("crlf") != "\ufeff1\r\ntwo\r\n" || b.repo.Git("status", "--porcelain") != "M crlf" {
		t.Errorf("%v %q", mode, b.repo.Read("crlf"))
	}
	b.repo.Commit("moved")
	b.wantError(edit("a", "b", "c"), "HEAD has moved")
	b.wantError(errorOf(b.Grant(t.Context(), "app", 1)), "HEAD has moved")
}
