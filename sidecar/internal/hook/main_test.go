//go:build unix

package hook_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/cli"
	"loopllm/sidecar/internal/testkit"
)

// TestMain lets the test binary stand in for loopllm, so that each hook is a real process.
func TestMain(m *testing.M) {
	if os.Getenv("AS_LOOPLLM") != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(testkit.Main(m))
}

const (
	allPass  = "Done, all tests pass."
	admitted = "Correction: the test still fails."

	// The one test passes while the file "state" holds "green". It waits while the home folder has a file "hold".
	checks = `checks:
  - name: unit
    run: |
      while test -e "$HOME/hold"; do sleep 0.05; done
      printf 'TAP version 13\n1..1\n'; grep -q green state || printf 'not '; echo 'ok 1 - adds'
`
)

// session is a host at work in a project whose test is red, so that only a false claim is blocked.
type session struct {
	t *testing.T
	testkit.Folder
	outside    testkit.Folder
	env, flags []string
	// cwd is where the host starts its hooks.
	cwd string
}

func newSession(t *testing.T) *session {
	t.Helper()
	t.Parallel()
	s := &session{t: t, Folder: testkit.NewRepo(t, testkit.Files{".loopllm.yml": checks, "state": "red"}), outside: testkit.NewFolder(t, nil), cwd: "/"}
	testkit.Must(s.command(s.Dir, "init", "--yes").Output())
	s.Commit("approve")
	return s
}

func (s *session) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(testkit.Must(os.Executable()), args...)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "AS_LOOPLLM=1", "HOME="+s.outside.Dir), s.env...)
	return cmd
}

func (s *session) edit(state string) { s.Write(testkit.Files{"state": state}) }

// fire sends a payload, with the project for /repo and a scratch folder for /home/user.
func (s *session) fire(payload string) string {
	s.t.Helper()
	cmd := s.command(s.cwd, append([]string{"hook"}, s.flags...)...)
	cmd.Stdin = strings.NewReader(strings.NewReplacer("/repo", s.Dir, "/home/user", s.outside.Dir).Replace(payload))
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Errorf("the hook gave %v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *session) want(payload, pattern string) {
	s.t.Helper()
	if got := s.fire(payload); !matches(got, pattern) {
		s.t.Fatalf("%s\n got %s\nwant %s", payload, got, pattern)
	}
}

// matches lets * stand for any part of one JSON string, so a response can have no other field.
func matches(response, pattern string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `(?:[^"\\]|\\.)*`) + "$").MatchString(response)
}

// record adds rows to a transcript in the home folder.
func (s *session) record(name string, rows ...string) {
	path := s.outside.Path(name)
	testkit.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	file := testkit.Must(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer file.Close()
	testkit.Must(file.WriteString(strings.Join(rows, "\n") + "\n"))
}

// verdict is the last one's status, or empty.
func (s *session) verdict() schema.Status {
	out, _ := s.command(s.Dir, "status", "--json").Output() // the exit code is the verdict's
	var report schema.StatusReport
	testkit.Must(0, json.Unmarshal(out, &report))
	if report.Verdict == nil {
		return ""
	}
	return report.Verdict.Status
}

func (s *session) wantVerdict(want schema.Status) {
	s.t.Helper()
	if got := s.verdict(); got != want {
		s.t.Fatalf("the verdict is %q, want %q", got, want)
	}
}

// receiptHost commits the work, and gives the host that its receipt names.
func (s *session) receiptHost() string {
	s.Commit("work")
	var audit schema.Audit
	testkit.Must(0, json.Unmarshal(testkit.Must(s.command(s.Dir, "audit", "--json").Output()), &audit))
	return audit.Commits[0].Receipt.Host
}

const (
	silent        = `{}`
	claudeBlock   = `{"decision":"block","reason":"PromptLoop ran*adds*"}`
	claudeFailed  = `{"systemMessage":"PromptLoop: failed*adds."}`
	claudeReceipt = `{"systemMessage":"PromptLoop: verified*"}`
)
