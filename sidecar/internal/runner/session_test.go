package runner

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

func TestCountsRiseDuringTheRun(t *testing.T) {
	testkit.Need(t, "python3")
	project := testkit.NewFolder(t, testkit.Files{
		"test_a.py": "import sys, unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n    def test_b(self): sys.stdin.read()\n",
	})
	session, err := Prepare(Spec{Command: "python3 -m unittest", Root: project.Dir, Dir: project.Dir, Env: os.Environ(), Scratch: t.TempDir()}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", session.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = project.Dir, session.Env, session, session
	release, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	passed := 0
	for deadline := time.Now().Add(time.Minute); passed == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		passed, _, _ = session.Counts()
	}
	release.Close()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if final := session.Finish().Report.Passed; passed != 1 || final != 2 {
		t.Errorf("%d passed mid-run and %d in the end, want 1 and 2", passed, final)
	}
}

func TestOnlyDirectCallsAreRewritten(t *testing.T) {
	const off = resultsVariable + "=off "
	for command, want := range map[string]string{
		"cd 'a b' && X=1 go test ./... 2>&1 # all": "cd 'a b' && " + off + "X=1 go test -json -count=1 ./... 2>&1 # all",
		"(go test -C é .) || true":                 "(" + off + "go test -C é -json -count=1 .) || true",
		"go test ./... > out":                      "",
		"{ go test; } | cat":                       "",
		"echo go test $(go test)":                  "",
		"go test -c":                               "",
		"go test 'unclosed":                        "",
	} {
		dir := t.TempDir()
		session, err := Prepare(Spec{Command: command, Root: dir, Dir: dir, Scratch: t.TempDir()}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		if want == "" {
			want = command
		}
		if session.Command != want {
			t.Errorf("got %q, want %q", session.Command, want)
		}
	}
}

func TestMissingRunner(t *testing.T) {
	play(t, nil, []scenario{
		{name: "behind make", command: "make test", files: testkit.Files{"Makefile": "test:\n\tno-such-pytest -q\n"}, missing: "no-such-pytest"},
		{name: "in a script", command: "./t.sh", files: testkit.Files{"t.sh": "#!/usr/bin/env no-such-node\n"}, missing: "no-such-node"},
		{name: "not the last word", command: "no-such-tool; echo done", exitsZero: true},
		{name: "a clean-up after the tests", command: `printf '1..1\nok 1\n'; no-such-tool || true`, counts: [4]int{1}, source: "TAP", exitsZero: true},
	})
}
