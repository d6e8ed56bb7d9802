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
		"(go test -C é .) && true":                 "(" + off + "go test -C é -json -count=1 .) && true",
		"go test ./... > out":                      "",
		"{ go test; } > out":                       "",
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

// These are the words of GNU make, bash and env.
func TestMissingRunnerInAnotherLanguage(t *testing.T) {
	for tail, want := range map[string]string{
		"make: pytest: Datei oder Verzeichnis nicht gefunden\nmake: *** [Makefile:2: test] Fehler 127\n": "pytest",
		"make[1]: ./t.sh: Aucun fichier ou dossier de ce type\nmake[1]: *** [Makefile:2 : test] Erreur 127\n" +
			"make[1]\u00a0: on quitte le répertoire «\u00a0/a\u00a0»\nmake: *** [Makefile:6 : sub] Erreur 2\n": "./t.sh",
		"bash: ligne 1: jest\u00a0: commande introuvable\nmake: *** [Makefile:4 : b] Erreur 127\n":   "jest",
		"bash: 行 1: jest: コマンドが見つかりません\nmake: *** [Makefile:4: b] エラー 127\n":                         "jest",
		"env: „node“: Datei oder Verzeichnis nicht gefunden\nmake: *** [Makefile:8: e] Fehler 127\n": "node",
		"env: `node': そのようなファイルやディレクトリはありません\nmake: *** [Makefile:8: e] エラー 127\n":                   "node",
		"make: ./t.sh: Keine Berechtigung\nmake: *** [Makefile:2: test] Fehler 126\n":                "",
		"make: a: nicht gefunden\nmake: *** [Makefile:2: test] Fehler 127\nmore tests\n":             "",
	} {
		if got := missingProgram(tail, false); got != want {
			t.Errorf("got %q from %q", got, tail)
		}
	}
}
