package runner

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/testreport"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// scenario is a command, run for real in a project, and what must come of it.
type scenario struct {
	name    string
	files   testkit.Files
	command string
	dir     string
	report  string
	env     []string
	only    *Selection
	except  []testreport.Test
	origin  string

	// counts are passed, failed, skipped and errors.
	counts [4]int
	// failures each start with "file:line name", and may go on with ": " and part of the message.
	failures   []string
	passing    []string
	source     string
	incomplete bool
	problem    string
	missing    string
	exitsZero  bool
	log        string
}

type outcome struct {
	Evidence
	exitCode int
	log      string
}

func execute(t *testing.T, project testkit.Folder, s scenario) outcome {
	t.Helper()
	scratch := filepath.Join(t.TempDir(), "it's scratch")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PYTHONPATH=") })
	spec := Spec{Command: s.command, Root: project.Dir, Dir: project.Path(s.dir), Env: append(inherited, s.env...), Report: s.report, Scratch: scratch}
	spec.Only, spec.Except, spec.Origin = s.only, s.except, s.origin
	session, err := Prepare(spec, &log)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", session.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = spec.Dir, session.Env, session, session
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	evidence := session.Finish()
	return outcome{evidence, cmd.ProcessState.ExitCode(), log.String()}
}

func play(t *testing.T, setUp func(testkit.Folder), scenarios []scenario) {
	t.Helper()
	testkit.Need(t, "sh", "make")
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			project := testkit.NewFolder(t, s.files)
			if setUp != nil {
				setUp(project)
			}
			s.check(t, execute(t, project, s))
		})
	}
}

func (s scenario) check(t *testing.T, got outcome) {
	t.Helper()
	r := got.Report
	if counts := [4]int{r.Passed, r.Failed, r.Skipped, len(r.Errors)}; counts != s.counts {
		t.Errorf("passed, failed, skipped, errors = %v, want %v", counts, s.counts)
	}
	failures := failuresOf(r)
	for _, want := range s.failures {
		place, message, _ := strings.Cut(want, ": ")
		if !slices.ContainsFunc(failures, func(f testreport.Test) bool {
			return strings.HasPrefix(fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Name), place) && strings.Contains(f.Message, message)
		}) {
			t.Errorf("no failure %q", want)
		}
	}
	for _, want := range s.passing {
		if !slices.ContainsFunc(withOutcome(r.Tests, testreport.Passed), func(p testreport.Test) bool { return p.Suite+" "+p.Name == want }) {
			t.Errorf("no passing test %q", want)
		}
	}
	if got.Source != s.source || got.Missing != s.missing || (r.Incomplete != "") != s.incomplete {
		t.Errorf("source %q, missing %q, incomplete %q; want %q, %q, %v", got.Source, got.Missing, r.Incomplete, s.source, s.missing, s.incomplete)
	}
	if !strings.Contains(got.Problem, s.problem) || s.problem == "" && got.Problem != "" {
		t.Errorf("problem %q, want %q", got.Problem, s.problem)
	}
	if (got.exitCode == 0) != s.exitsZero || !strings.Contains(got.log, s.log) {
		t.Errorf("exit code %d; want zero: %v, and %q in the log", got.exitCode, s.exitsZero, s.log)
	}
	if t.Failed() {
		t.Logf("%+v\n%s", r, got.log)
	}
}

func with(base, more testkit.Files) testkit.Files {
	files := maps.Clone(base)
	maps.Copy(files, more)
	return files
}
