//go:build unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/cli"
	"loopllm/sidecar/internal/testkit"
)

// TestMain puts the test binary on PATH as loopllm, so that tests run real processes.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "loopllm" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	bin := testkit.Must(os.MkdirTemp("", "loopllm-bin-"))
	testkit.Must(0, os.Symlink(testkit.Must(os.Executable()), filepath.Join(bin, "loopllm")))
	testkit.Must(0, os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
	code := testkit.Main(m)
	os.RemoveAll(bin)
	os.Exit(code)
}

// project is a repository, and a folder outside it where its checks leave traces.
type project struct {
	testkit.Folder
	t       *testing.T
	outside testkit.Folder
	env     []string
}

func newProject(t *testing.T, files testkit.Files) project {
	t.Helper()
	t.Parallel()
	outside := testkit.NewFolder(t, testkit.Files{"runs": ""})
	return project{
		Folder: testkit.NewRepo(t, files), t: t, outside: outside,
		env: []string{"OUTSIDE=" + outside.Dir, "LOOPLLM_HOME=" + outside.Path("home")},
	}
}

// checksFile is a config whose checks each add their name to the runs file first.
// Each is "name: command", with any further keys on later lines.
func checksFile(checks ...string) string {
	text := "checks:\n"
	for _, check := range checks {
		first, keys, _ := strings.Cut(check, "\n")
		name, run, _ := strings.Cut(first, ": ")
		text += fmt.Sprintf("  - name: %s\n    run: %q\n    %s\n", name, "echo "+name+` >> "$OUTSIDE/runs"; `+run, strings.ReplaceAll(keys, "\n", "\n    "))
	}
	return text
}

const (
	passingTAP = `printf 'TAP version 13\n1..1\nok 1 - adds\n'`
	failingTAP = `printf 'TAP version 13\n1..1\nnot ok 1 - adds\n'`
)

func approvedProject(t *testing.T, checks ...string) project {
	t.Helper()
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile(checks...), "main.go": "package main\n"})
	p.want(0, "init", "--yes")
	p.Git("commit", "-qam", "first", "--amend")
	return p
}

func (p project) in(folder testkit.Folder) project {
	p.Folder = folder
	return p
}

// runs returns the checks that have run since it was last called.
func (p project) runs() string {
	defer p.outside.Write(testkit.Files{"runs": ""})
	return strings.Join(strings.Fields(p.outside.Read("runs")), " ")
}

func (p project) wantRuns(want string) {
	p.t.Helper()
	if got := p.runs(); got != want {
		p.t.Fatalf("ran %q, want %q", got, want)
	}
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command("loopllm", args...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.env...)
	return cmd
}

// want runs loopllm, checks its exit code, and returns its stdout and stderr.
func (p project) want(code int, args ...string) (string, string) {
	p.t.Helper()
	cmd := p.command(args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		p.t.Fatalf("loopllm %q: %v, want exit %d\n%s%s", args, err, code, &stdout, &stderr)
	}
	return stdout.String(), stderr.String()
}

func asJSON[T any](p project, code int, args ...string) (value T) {
	p.t.Helper()
	stdout, _ := p.want(code, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &value); err != nil {
		p.t.Fatalf("stdout is not one JSON value: %v\n%s", err, stdout)
	}
	return value
}

func (p project) verify(want schema.Status, args ...string) schema.Verdict {
	p.t.Helper()
	code := map[schema.Status]int{schema.Verified: 0, schema.Failed: 1, schema.NeedsReview: 3, schema.Unverified: 4}[want]
	verdict := asJSON[schema.Verdict](p, code, append([]string{"verify"}, args...)...)
	if verdict.Status != want || (verdict.Score == 1) != (want == schema.Verified) {
		p.t.Fatalf("got %+v, want %s", verdict, want)
	}
	return verdict
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
