//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestExitCodeAndReportMustAgree(t *testing.T) {

	for name, test := range map[string]struct {
		check  string
		status schema.Status
		cause  schema.Cause
	}{
		"both pass":                 {passingTAP, schema.Verified, ""},
		"both fail":                 {failingTAP + "; exit 1", schema.Failed, schema.CauseTestsFailed},
		"masked exit":               {failingTAP + " || true", schema.Failed, schema.CauseTestsFailed},
		"green report, bad exit":    {passingTAP + "; exit 1", schema.Failed, schema.CauseExitCode},
		"no report, bad exit":       {"echo boom; exit 2", schema.Failed, schema.CauseExitCode},
		"only says so":              {"echo all tests pass", schema.Unverified, schema.CauseNoResults},
		"all skipped":               {`printf 'TAP version 13\n1..1\nok 1 - a # SKIP\n'`, schema.Unverified, schema.CauseNoTests},
		"ends early":                {`printf 'TAP version 13\n1..2\nok 1 - a\n'`, schema.Unverified, schema.CauseIncomplete},
		"missing runner":            {"no-such-runner", schema.Unverified, schema.CauseMissingRunner},
		"report never written":      {"true\nreport: out.xml", schema.Unverified, schema.CauseIncomplete},
		"command passes":            {"true\nkind: command", schema.Verified, ""},
		"command fails":             {"false\nkind: command", schema.Failed, schema.CauseExitCode},
		"reads stdin, prints bytes": {"cat; head -c 9999 /dev/urandom; false\nkind: command", schema.Failed, schema.CauseExitCode},
		"calls loopllm":             {"loopllm verify\nkind: command", schema.Failed, schema.CauseExitCode},
		"missing folder":            {"true\ndir: gone", schema.Unverified, schema.CauseMissingRunner},
		"own variables":             {`test "$PORT" = 80` + "\nkind: command\nenv: {PORT: 80}", schema.Verified, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := approvedProject(t, "unit: "+test.check).verify(test.status).Checks[0]; got.Cause != test.cause {
				t.Errorf("got %+v, want cause %q", got, test.cause)
			}
		})
	}
}

func TestAReportFromAnEarlierRunDoesNotCount(t *testing.T) {
	p := approvedProject(t, `unit: test -e skip || echo '<testsuite><testcase name="a"/></testsuite>' > out.xml`+"\nreport: out.xml")
	p.verify(schema.Verified)
	p.Write(testkit.Files{"skip": ""})
	p.verify(schema.Unverified)
}

func TestVerifyNeedsNoSetUpAndApprovesNothing(t *testing.T) {
	p := newProject(t, testkit.Files{
		"go.mod":          "module sample\n",
		"sub/add_test.go": "package sub\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tt.Error(\"got 1, want 3\")\n}\n",
	})
	out, _ := p.in(p.Sub("sub")).want(1, "verify")
	wantText(t, out, "go test ./...", "TestAdd", "sub/add_test.go:6", "got 1, want 3", "failed")
	if asJSON[schema.ConfigReport](p, 0, "config").Approved || p.Git("status", "--porcelain") != "" || strings.Contains(out, "\x1b") {
		t.Errorf("it approved, wrote or coloured something:\n%s", out)
	}
}

func TestNothingToRunIsUnverified(t *testing.T) {
	wantText(t, newProject(t, nil).verify(schema.Unverified).Summary, "no checks were found")
}

func TestErrorsAreNeverVerdicts(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	refused := func(p project, want string, args ...string) {
		t.Helper()
		wantText(t, asJSON[schema.ErrorReport](p, 2, args...).Error, want)
	}
	refused(p, "unknown flag", "verify", "--nonsense")
	refused(p, "unknown command", "nonsense")
	refused(p, "tcsh", "completion", "tcsh")
	refused(p, `"nowhere" is not a commit`, "verify", "--since", "nowhere")
	refused(p, "is not a commit", "verify", "--since=--all")
	refused(p.in(p.outside), "not inside a git repository", "verify")
	p.Write(testkit.Files{".git/index": "junk"})
	refused(p, "index", "verify")
	p.Write(testkit.Files{".loopllm.yml": "checks:\n  - name: a\n    runn: b\n"})
	for _, command := range []string{"config", "init", "trust"} {
		refused(p, `line 3: unknown key "runn"`, command)
	}
	refused(p.in(testkit.NewRepo(t, testkit.Files{".loopllm.yml": "checks:\n  - runn: b\n"})), `line 2: unknown key "runn"`, "verify")
	p.wantRuns("")
}

func TestTheScoreRisesWithEveryFix(t *testing.T) {
	p := approvedProject(t, `unit: awk -v bad="$(cat bad)" 'BEGIN { print "1..5000"; for (i = 1; i <= 5000; i++) print (i <= bad ? "not ok " : "ok ") i }'`)
	last := 0.0
	for _, failing := range []int{30, 12, 1} {
		p.Write(testkit.Files{"bad": fmt.Sprint(failing)})
		verdict := p.verify(schema.Failed)
		if verdict.Checks[0].Failed != failing || verdict.Score < last+0.01 {
			t.Errorf("%d failing: counted %d, score %v after %v", failing, verdict.Checks[0].Failed, verdict.Score, last)
		}
		last = verdict.Score
	}
}

func TestTheScoreRisesAsALinterHasLessToSay(t *testing.T) {
	p := approvedProject(t, `lint: seq "$(cat bad)"; false`+"\nkind: command")
	p.Write(testkit.Files{"bad": "30"})
	before := p.verify(schema.Failed).Score
	p.Write(testkit.Files{"bad": "12"})
	if after := p.verify(schema.Failed).Score; after <= before {
		t.Errorf("%v, then %v", before, after)
	}
}

func TestAGoTestWhoseSubtestsAllSkipIsNoEvidence(t *testing.T) {
	goProject(t, rightAdd, "func TestA(t *testing.T) { t.Run(\"b\", func(t *testing.T) { t.Skip() }) }").verify(schema.Unverified)
}

func TestAWorktreeIsNotJudgedByTheMainCheckoutsCode(t *testing.T) {
	testkit.Need(t, "pytest")
	p := newProject(t, testkit.Files{
		"src/calc.py": "N = 1\n", "test_calc.py": "import calc\n\ndef test_n():\n    assert calc.N == 1\n",
		".loopllm.yml": "checks:\n  - {name: py, run: pytest}\n",
	})
	p.env = append(p.env, "PYTHONPATH="+p.Path("src"))
	worktree := p.in(p.Sub("nested/worktree"))
	p.Git("worktree", "add", "-q", worktree.Dir)
	worktree.verify(schema.Verified)
	worktree.Write(testkit.Files{"src/calc.py": "N = 2\n"})
	worktree.verify(schema.Failed)
}

func TestStatusFollowsTheTree(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	if report := asJSON[schema.StatusReport](p, 4, "status"); report.Fresh || report.Stale || report.Verdict != nil {
		t.Errorf("before any verdict: %+v", report)
	}
	p.Write(testkit.Files{"new.go": "1"})
	p.verify(schema.Verified)
	p.Commit("a commit is not a change")
	if report := asJSON[schema.StatusReport](p, 0, "status"); !report.Fresh {
		t.Errorf("after a commit: %+v", report)
	}
	p.Write(testkit.Files{"new.go": "2"})
	out, _ := p.want(4, "status")
	wantText(t, out, "stale", "new.go")
	p.wantRuns("unit")
}

func TestLogsAreBoundedAndKeepBothEnds(t *testing.T) {
	p := approvedProject(t, "unit: echo first; yes noise | head -c 20000000; echo; "+passingTAP)
	log := string(testkit.Must(os.ReadFile(p.verify(schema.Verified).Checks[0].Log)))
	if len(log) > 1<<20+100 || !strings.HasPrefix(log, "first\n") || !strings.HasSuffix(log, "ok 1 - adds\n") || !strings.Contains(log, "left out") {
		t.Errorf("a log of %d bytes: %.40q", len(log), log)
	}
}

func TestRepositoryTextStaysText(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": "checks:\n  - name: \"a\\e[2J\"\n    run: \"false #\\rtrue\\u202e\"\n"})
	if out, _ := p.want(1, "verify"); strings.ContainsAny(out, "\x1b\r\u202e") {
		t.Errorf("%q", out)
	}
}

func TestStateInsideTheRepositoryIsNotPartOfTheTree(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: " + passingTAP)})
	p.env = append(p.env, "LOOPLLM_HOME="+p.Path("state"))
	if verdict := p.verify(schema.Verified, "--db", "my.db"); !verdict.EmptyChange {
		t.Errorf("%+v", verdict)
	}
	p.wantRuns("unit")
}

func TestAFailingLineFailsItsCheck(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": "checks:\n  - name: lint\n    kind: command\n    run: |\n      false\n      true\n"})
	p.verify(schema.Failed)
}
