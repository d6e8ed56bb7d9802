//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestARerunTrustsOnlyTheWaiversOfListedSigners(t *testing.T) {
	m := joinTeam(goProject(t, wrongAdd, addTest, zeroTest))
	m.Write(testkit.Files{"calc.go": rightAdd})
	m.Commit("no receipt at all")
	gate(m.ci(), 0, "--rerun")

	m.Write(testFile(addTest))
	for _, who := range []team{m.asStranger(), m} {
		id := findingOf(t, who.verify(schema.NeedsReview), schema.RuleTestNotRun).ID
		who.Commit("drop a test")
		if got := gate(m.ci(), 1, "--rerun").Verdict; got.Status != schema.NeedsReview {
			t.Errorf("%+v", got)
		}
		who.atTerminal(0, "y\n", "accept", id, "--reason", "it | is <b>obsolete</b> @all")
		who.verify(schema.Verified)
		who.export()
	}
	gate(m.ci(), 0, "--rerun")
	markdown, _ := m.want(0, "audit", "--format", "markdown")
	wantText(t, markdown, "**Waivers**", `it \| is &lt;b\>obsolete`, "after 1 failed attempt")

	m.Write(testkit.Files{".loopllm.yml": checksFile("lax: " + passingTAP), "calc.go": wrongAdd})
	m.Commit("weaken the checks")
	if got := gate(m.ci(), 1, "--rerun").Verdict; got.Status != schema.Failed {
		t.Errorf("%+v", got)
	}
}

func TestOneCommandEndsAConflictInTheAuditFile(t *testing.T) {
	t.Run("as exported", func(t *testing.T) { endConflict(t, func(team) {}) })
	t.Run("reformatted", func(t *testing.T) {
		endConflict(t, func(m team) {
			m.Git("reset", "-q", "HEAD~")
			m.editEnvelope(func(_ map[string]any, payload string) string { return payload })
		})
	})
}

func endConflict(t *testing.T, format func(team)) {
	m := newTeam(t)
	m.work("a.txt")
	m.export()
	format(m)
	m.Git("checkout", "-qb", "other", "main")
	m.work("b.txt")
	m.export()
	format(m)
	m.Run("sh", "-c", "! git merge work")
	m.verify(schema.Verified)
	// With another store, the file's two sides are the only source.
	m.want(0, "audit", "--export", auditFile, "--db", m.outside.Path("empty.db"))
	if got := strings.Count(m.Read(auditFile), "payloadType"); got != 2 {
		t.Errorf("%d receipts", got)
	}
	m.export()
	wantCoverage(t, gate(m.ci(), 0).Audit, "exact exact exact exact exact")
}

func TestPeopleWhoPushNotesAtOnceLoseNothing(t *testing.T) {
	m := newTeam(t)
	var clones []team
	for i := range 6 {
		clone := team{m.in(testkit.NewFolder(t, nil)), m.remote}
		clone.Git("clone", "-q", m.remote, ".")
		clone.Git("checkout", "-qb", "work")
		// Two of them verify the same tree.
		clone.work(fmt.Sprint(i%5, ".txt"))
		clones = append(clones, clone)
	}
	var pushes sync.WaitGroup
	for _, clone := range clones {
		pushes.Go(func() {
			if out, err := clone.command("audit", "--push").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	pushes.Wait()
	for _, clone := range clones {
		ci := clone.ci()
		gate(ci, 1)
		reviewer := m.asStranger().in(ci.Folder)
		wantCoverage(t, asJSON[schema.Audit](reviewer, 0, "audit", "--fetch"), "exact")
		gate(ci, 0)
		wantText(t, ci.Git("notes", "--ref=loopllm", "show", "HEAD^{tree}"), "payloadType")
		if refs := clone.Git("for-each-ref", "refs/loopllm"); refs != "" {
			t.Errorf("left behind: %s", refs)
		}
	}
}

func TestAnExportHoldsNothingPrivate(t *testing.T) {
	m := joinTeam(approvedProject(t, "unit: API_TOKEN=ghp_"+strings.Repeat("a1B2", 9)+" /usr/bin/env echo \"LOG$((40+2))\"; "+passingTAP))
	m.Write(testkit.Files{"a.txt": ""})
	m.verify(schema.Verified, "--goal", "Mend "+m.Path("a.txt")+" and /home/someone/x\nwith a long prompt", "--claim", "The lint is clean.")
	m.export()
	m.editEnvelope(func(_ map[string]any, payload string) string {
		wantText(t, payload, "https://in-toto.io/Statement/v1", `"gitTree"`, "Mend ./a.txt", `"log_digest":"sha256:`)
		for _, private := range []string{m.Dir, m.outside.Dir, "/usr/bin", "someone", "ghp_", "LOG42", "long prompt", "lint is clean"} {
			if strings.Contains(payload, private) {
				t.Errorf("%q is in %s", private, payload)
			}
		}
		return payload
	})
	if mode := testkit.Must(os.Stat(asJSON[schema.Paths](m.project, 0, "paths").SigningKey)).Mode(); mode.Perm() != 0o600 {
		t.Errorf("the key has mode %v", mode)
	}
}

func TestTheGateStartsAsManyProcessesForAnyNumberOfCommits(t *testing.T) {
	m := newTeam(t)
	processes := func(commits int) int {
		for i := range commits {
			m.Write(testkit.Files{"a.txt": fmt.Sprint(commits, i)})
			m.Commit("work")
		}
		m.verify(schema.Verified)
		m.export()
		ci := m.ci()
		m.outside.Write(testkit.Files{"trace": ""})
		ci.env = append(ci.env, "GIT_TRACE="+m.outside.Path("trace"))
		gate(ci, 0)
		return strings.Count(m.outside.Read("trace"), "built-in: git")
	}
	if few, many := processes(2), processes(30); few == 0 || many != few {
		t.Errorf("%d, then %d", few, many)
	}
}

func TestTheActionsScript(t *testing.T) {
	m := newTeam(t)
	run := func(code int) (stdout, summary, output string) {
		ci := m.ci()
		m.outside.Write(testkit.Files{"summary": "", "output": ""})
		cmd := exec.Command("bash", filepath.Join(testkit.ProjectRoot(), ".github/actions/loopllm-gate/gate.sh"), "loopllm")
		cmd.Dir, cmd.Env = ci.Dir, append(os.Environ(), "GITHUB_BASE_REF=main",
			"GITHUB_STEP_SUMMARY="+m.outside.Path("summary"), "GITHUB_OUTPUT="+m.outside.Path("output"))
		out, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != code {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out), m.outside.Read("summary"), m.outside.Read("output")
	}
	m.Write(testkit.Files{"a.txt": ""})
	m.Commit("100% [done](http://example.com)")
	stdout, summary, output := run(1)
	wantText(t, stdout+summary+output, "::error title=Commit ", "100%25", `\[done\]`, "result=fail\n")
	m.verify(schema.Verified)
	m.want(0, "audit", "--push")
	_, summary, output = run(0)
	wantText(t, summary+output, "| exact | verified |", "result=pass\n")
}

func TestTheGateFlagsABranchThatEditsTheSigners(t *testing.T) {
	m := newTeam(t)
	m.Git("branch", "older")
	m.asStranger().want(0, "init", "--yes")
	lines := strings.Split(strings.TrimSpace(m.Read(".loopllm.yml")), "- ")
	key := lines[len(lines)-1]
	m.atTerminal(0, "y\n", "trust")
	m.work("a.txt")
	m.export()
	ci := m.ci()
	wantText(t, gate(ci, 0).Warning, "adds "+key)
	for format, want := range map[string]string{"text": "! This branch edits", "markdown": "**Warning:**", "github": "::warning title=Signers"} {
		stdout, _ := ci.want(0, "audit-gate", "--since", "origin/main", "--format", format)
		wantText(t, stdout, want)
	}
	wantText(t, gate(ci, 1, "--rerun").Warning, "adds "+key)

	// A branch that only predates the key does not remove it.
	m.Git("push", "-q", "origin", "HEAD:main")
	m.Git("checkout", "-q", "older")
	m.Write(testkit.Files{"b.txt": ""})
	m.Commit("other work")
	if got := gate(m.ci(), 1).Warning; got != "" {
		t.Error(got)
	}

	m.Write(testkit.Files{".loopllm.yml": m.Read(".loopllm.yml") + "  - ssh-rsa AAAA\n"})
	m.Commit("a key of the wrong kind")
	wantText(t, gate(m.ci(), 1).Warning, "will refuse every other", "ssh-rsa")
	_, complaint := m.want(2, "init", "--yes")
	wantText(t, complaint, "ssh-rsa")
}

func TestAnExportFromASubfolderIsTheRepositorys(t *testing.T) {
	m := newTeam(t)
	m.work("sub/a.txt")
	m.Write(testkit.Files{auditFile: "\ufeff\r\n"})
	m.in(m.Sub("sub")).want(0, "audit", "--export", auditFile)
	m.Commit("receipts")
	ci := m.ci()
	gate(ci.in(ci.Sub("sub")), 0, "--artifact", auditFile)
}

func TestAnExportThatWouldNotReachTheGateSaysSo(t *testing.T) {
	m := newTeam(t)
	m.Write(testkit.Files{".gitignore": ".loopllm/\n"})
	m.work("a.txt")
	for path, want := range map[string]string{auditFile: "git add --force", "receipts.json": "Do not commit it"} {
		stdout, _ := m.want(0, "audit", "--export", path)
		wantText(t, stdout, want)
	}
}

func TestReceiptsPastALimitAreNotRead(t *testing.T) {
	m := newTeam(t)
	m.work("a.txt")
	m.want(0, "audit", "--push")
	note := m.Git("notes", "--ref=loopllm", "show", "HEAD^{tree}") + "\n"
	for past := range 2 {
		m.outside.Write(testkit.Files{"note": note + strings.Repeat(" ", 2<<20-len(note)+past)})
		m.Git("notes", "--ref=loopllm", "add", "-f", "-C", m.Git("hash-object", "-w", m.outside.Path("note")), "HEAD^{tree}")
		gate(m.project, past)
	}
	m.Write(testkit.Files{auditFile: ""})
	testkit.Must(0, os.Truncate(m.Path(auditFile), 64<<20+1))
	_, complaint := m.want(2, "audit-gate", "--since", "main")
	wantText(t, complaint, "larger than 64 MiB")
}
