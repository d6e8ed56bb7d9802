//go:build unix

package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

const auditFile = ".loopllm/audit.json"

// team is a clone, on a branch, of a bare remote whose main is enrolled.
type team struct {
	project
	remote string
}

func newTeam(t *testing.T) team {
	t.Helper()
	return joinTeam(approvedProject(t, "unit: ! grep -qs bug *.txt && "+passingTAP))
}

func joinTeam(p project) team {
	remote := p.outside.Path("remote.git")
	p.Git("clone", "-q", "--bare", ".", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("fetch", "-q")
	p.Git("checkout", "-qb", "work")
	return team{p, remote}
}

// work commits a file, verifying it first.
func (m team) work(name string) {
	m.t.Helper()
	m.Write(testkit.Files{name: name + "\n"})
	m.verify(schema.Verified)
	m.Commit("add " + name)
}

func (m team) moveMain() {
	m.Git("checkout", "-q", "main")
	m.Write(testkit.Files{"elsewhere.txt": m.Git("rev-parse", "HEAD")})
	m.Commit("main moves on")
	m.Git("push", "-q", "origin", "main")
	m.Git("checkout", "-q", "work")
}

func (m team) export() {
	m.t.Helper()
	m.want(0, "audit", "--export", auditFile)
	m.Commit("receipts")
}

// ci is a fresh clone of the branch, with a home that must stay empty.
func (m team) ci() project {
	m.Git("push", "-qf", "origin", "HEAD:refs/heads/work")
	clone := m.in(testkit.NewFolder(m.t, nil))
	clone.Git("clone", "-q", "--branch=work", m.remote, ".")
	home := m.outside.Path("no-home")
	clone.env = append([]string{"LOOPLLM_HOME=" + home}, m.env[0])
	m.t.Cleanup(func() {
		if _, err := os.Stat(home); err == nil {
			m.t.Error("the gate wrote to its home")
		}
	})
	return clone
}

func gate(p project, code int, flags ...string) schema.Gate {
	p.t.Helper()
	return asJSON[schema.Gate](p, code, append([]string{"audit-gate", "--since", "origin/main", "--require-verified"}, flags...)...)
}

func wantCoverage(t *testing.T, report schema.Audit, want string) {
	t.Helper()
	var got []string
	for _, commit := range report.Commits {
		got = append(got, string(commit.Coverage))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("coverage %q, want %q", got, want)
	}
}

func TestHonestWaysOfCommittingPassTheGate(t *testing.T) {
	for name, test := range map[string]struct {
		do   func(team)
		want string
	}{
		"verify, then commit": {func(m team) { m.work("a.txt") }, "exact exact"},
		"commit, then verify": {func(m team) { m.Write(testkit.Files{"a.txt": ""}); m.Commit("a"); m.verify(schema.Verified) }, "exact exact"},
		"only the last":       {func(m team) { m.Write(testkit.Files{"a.txt": "bug"}); m.Commit("red"); m.work("a.txt") }, "exact exact included"},
		"reword":              {func(m team) { m.work("a.txt"); m.Git("commit", "-q", "--amend", "-m", "other words") }, "exact exact"},
		"amend": {func(m team) {
			m.work("a.txt")
			m.work("b.txt")
			m.Git("reset", "-q", "--soft", "HEAD~")
			m.Git("commit", "-q", "--amend", "--no-edit")
		}, "exact exact"},
		"squash": {func(m team) {
			m.work("a.txt")
			m.work("b.txt")
			m.Git("reset", "-q", "--soft", "main")
			m.Commit("both")
		}, "exact exact"},
		"main moves on":  {func(m team) { m.work("a.txt"); m.moveMain() }, "exact exact"},
		"main merged in": {func(m team) { m.work("a.txt"); m.moveMain(); m.Git("merge", "-q", "main"); m.verify(schema.Verified) }, "exact exact exact"},
		"export, then commit": {func(m team) {
			m.Write(testkit.Files{"a.txt": "", ".loopllm/other": ""})
			m.verify(schema.Verified)
		}, "exact"},
		"a merge of one's own": {func(m team) {
			m.Write(testkit.Files{"a.txt": ""})
			m.Commit("a")
			m.moveMain()
			m.Git("checkout", "-qb", "both", "main")
			m.Git("merge", "-q", "--no-ff", "work")
			m.verify(schema.Verified)
		}, "exact exact included"},
		"a new branch off an unverified main": {func(m team) {
			m.verify(schema.Verified)
			m.Git("checkout", "-q", "main")
			m.Write(testkit.Files{"a_test.go": ""})
			m.Commit("a test")
			m.Git("push", "-q", "origin", "main")
			m.Git("checkout", "-qB", "work")
			m.work("a_test.go")
		}, "exact exact"},
		"one commit after another": {func(m team) {
			m.work("a.txt")
			m.Write(testkit.Files{"b.txt": ""})
			m.verify(schema.Verified, "--since", "HEAD")
		}, "exact exact"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			test.do(m)
			m.export()
			wantCoverage(t, gate(m.ci(), 0).Audit, test.want)
			if m.want(0, "audit", "--export", auditFile); m.Git("status", "--porcelain") != "" {
				t.Error("a second export differs")
			}
		})
	}
}

func TestARebasedPatchCountsOnlyIfAllowed(t *testing.T) {
	for name, test := range map[string]struct {
		do   func(team)
		want string
	}{
		"rebase": {func(m team) { m.Git("rebase", "-q", "main") }, "rebased rebased rebased"},
		"cherry-pick": {func(m team) {
			last := m.Git("rev-parse", "HEAD")
			m.Git("reset", "-q", "--hard", "main")
			m.Git("cherry-pick", last)
		}, "rebased rebased"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			m.work("a.txt")
			m.work("b.txt")
			m.moveMain()
			test.do(m)
			m.export()
			ci := m.ci()
			gate(ci, 1)
			wantCoverage(t, gate(ci, 0, "--allow-rebased").Audit, test.want)
		})
	}
}

func TestAPartialCommitIsRefusedWithTheWayOut(t *testing.T) {
	m := newTeam(t)
	m.Write(testkit.Files{"a.txt": "", "stray.txt": ""})
	m.verify(schema.Verified)
	m.Git("add", "a.txt")
	m.Git("commit", "-qm", "a")
	m.Write(testkit.Files{"stray.txt": "bug"})
	export := func() {
		m.want(0, "audit", "--export", auditFile)
		m.Git("add", auditFile)
		m.Git("commit", "-qm", "receipts")
	}
	export()
	refused := gate(m.ci(), 1)
	wantText(t, refused.Summary, "no receipt", refused.Commits[0].Fix)
	m.ci().want(0, "audit-gate", "--since", "origin/main")

	m.want(0, strings.Fields(refused.Commits[0].Fix)[1:]...)
	m.want(4, "status")
	export()
	gate(m.ci(), 0)

	m.Commit("the stray file")
	m.Remove("stray.txt")
	m.verify(schema.Failed, "--commit", "HEAD")
}

func (m team) editEnvelope(edit func(envelope map[string]any, payload string) string) {
	var bundle struct {
		Version  int              `json:"version"`
		Receipts []map[string]any `json:"receipts"`
	}
	testkit.Must(0, json.Unmarshal([]byte(m.Read(auditFile)), &bundle))
	for _, envelope := range bundle.Receipts {
		payload := string(testkit.Must(base64.StdEncoding.DecodeString(envelope["payload"].(string))))
		envelope["payload"] = base64.StdEncoding.EncodeToString([]byte(edit(envelope, payload)))
	}
	m.Write(testkit.Files{auditFile: "\uFEFF" + strings.ReplaceAll(string(testkit.Must(json.MarshalIndent(bundle, "", "  "))), "\n", "\r\n")})
	m.Commit("edit the receipts")
}

func (m team) asStranger() team {
	m.env = append([]string{m.env[0]}, "LOOPLLM_HOME="+m.outside.Path("stranger"))
	return m
}

func TestTheGateRefuses(t *testing.T) {
	red := func(m team) {
		m.Write(testkit.Files{"a.txt": "bug"})
		m.verify(schema.Failed)
		m.Commit("red")
		m.export()
	}
	for name, test := range map[string]struct {
		do   func(team)
		want string
	}{
		"a failed verdict":          {red, "its verdict is failed"},
		"an edit after the receipt": {func(m team) { m.work("a.txt"); m.Write(testkit.Files{"a.txt": "bug"}); m.export() }, "no receipt"},
		"an edited payload": {func(m team) {
			red(m)
			m.editEnvelope(func(_ map[string]any, payload string) string {
				return strings.ReplaceAll(payload, `:"failed"`, `:"verified"`)
			})
		}, "signature does not match"},
		"a bad signature": {func(m team) {
			m.work("a.txt")
			m.export()
			m.editEnvelope(func(envelope map[string]any, payload string) string {
				envelope["signatures"].([]any)[0].(map[string]any)["sig"] = base64.StdEncoding.EncodeToString(make([]byte, 64))
				return payload
			})
		}, "signature does not match"},
		"a receipt for another tree": {func(m team) {
			m.work("a.txt")
			good := m.Git("rev-parse", "HEAD^{tree}")
			m.export()
			m.Write(testkit.Files{"a.txt": "bug"})
			bad := asJSON[schema.StatusReport](m.project, 4, "status").Tree
			m.editEnvelope(func(_ map[string]any, payload string) string { return strings.ReplaceAll(payload, good, bad) })
		}, "signature does not match"},
		"an unlisted key": {func(m team) { m.asStranger().work("a.txt"); m.asStranger().export() }, "does not list"},
		"a key that the branch adds": {func(m team) {
			m.asStranger().want(0, "init", "--yes")
			m.asStranger().work("a.txt")
			m.asStranger().export()
		}, "does not list"},
		"a check that the branch weakens": {func(m team) {
			m.Write(testkit.Files{".loopllm.yml": strings.Replace(m.Read(".loopllm.yml"), "bug", "nothing", 1), "a.txt": "bug"})
			m.atTerminal(0, "y\n", "trust")
			m.work("b.txt")
			m.export()
		}, "other checks"},
		"a base after an unjudged commit": {func(m team) {
			m.Write(testkit.Files{"cheat": ""})
			m.Commit("unjudged")
			m.Write(testkit.Files{"a.txt": ""})
			m.verify(schema.Verified, "--since", "HEAD")
			m.export()
		}, "unjudged"},
		"a base from before a test that may be out of reach": {func(m team) {
			m.Git("checkout", "-q", "main")
			m.Write(testkit.Files{"a_test.go": ""})
			m.Commit("a test")
			m.Git("push", "-q", "origin", "main")
			m.Git("checkout", "-qB", "work")
			m.Write(testkit.Files{"run.sh": "narrowed"})
			m.verify(schema.Verified, "--since", "main~")
			m.export()
		}, "unjudged"},
		"a base from before a merge of main": {func(m team) {
			m.work("a.txt")
			m.moveMain()
			m.Git("merge", "-q", "--no-commit", "main")
			m.Remove("elsewhere.txt")
			m.Commit("merge, and drop what main added")
			m.verify(schema.Verified, "--since", "HEAD~")
			m.export()
		}, "unjudged"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			test.do(m)
			wantText(t, gate(m.ci(), 1).Summary, test.want)
		})
	}
}

func TestAReformattedAuditFileStillCounts(t *testing.T) {
	m := newTeam(t)
	m.work("a.txt")
	m.export()
	m.editEnvelope(func(_ map[string]any, payload string) string { return payload })
	gate(m.ci(), 0, "--min-score", "1")
}

func TestTheGatesOwnErrorsAreNeverAPass(t *testing.T) {
	m := newTeam(t)
	m.work("a.txt")
	m.export()
	ci := m.ci()
	complains := func(p project, want string, args ...string) {
		t.Helper()
		_, complaint := p.want(2, append([]string{"audit-gate"}, args...)...)
		wantText(t, complaint, want)
	}
	complains(ci, "since")
	complains(ci, "is not a commit", "--since", "nowhere")
	complains(ci, "from 0 to 1", "--since", "origin/main", "--min-score", "NaN")
	complains(ci, "audit --export", "--since", "origin/main", "--artifact", "absent.json")
	ci.Write(testkit.Files{auditFile: "{"})
	complains(ci, "not an audit file", "--since", "origin/main")

	shallow := m.in(testkit.NewFolder(t, nil))
	shallow.Git("clone", "-q", "--depth=1", "--no-single-branch", "--branch=work", "file://"+m.remote, ".")
	complains(shallow, "fetch-depth: 0", "--since", "origin/main")
}

func TestABaseThatIsNotEnrolledSaysHowToEnrol(t *testing.T) {
	m := joinTeam(newProject(t, testkit.Files{"go.mod": "module a\n"}))
	m.want(0, "init", "--yes")
	m.Commit("enrol on the branch")
	if got := gate(m.ci(), 1); got.Enrolled || !strings.Contains(got.Summary, "loopllm init") {
		t.Errorf("%+v", got)
	}
	gate(m.ci(), 1, "--rerun")
}

func TestAForgesMergeCommitIsSeenThroughUnlessItAddsSomething(t *testing.T) {
	m := newTeam(t)
	m.work("a.txt")
	m.export()
	m.moveMain()
	ci := m.ci()
	ci.Git("checkout", "-q", "--detach", "origin/main")
	ci.Git("merge", "-q", "--no-ff", "origin/work")
	wantCoverage(t, gate(ci, 0).Audit, "exact exact")
	ci.Write(testkit.Files{"a.txt": "bug"})
	ci.Git("commit", "-qa", "--amend", "--no-edit")
	gate(ci, 1)

	// The same merge, verified and with its receipt in a note.
	m.Git("checkout", "-qb", "both", "main~")
	m.Write(testkit.Files{"b.txt": ""})
	m.Commit("unverified")
	m.Git("checkout", "-q", "--detach", "main")
	m.Git("merge", "-q", "--no-ff", "both")
	m.verify(schema.Verified)
	m.want(0, "audit", "--push")
	wantCoverage(t, gate(m.project, 0).Audit, "exact included")
}

func TestAVerdictFromBeforeInitDoesNotSpoilTheFirstBranch(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: " + passingTAP)})
	p.verify(schema.Verified)
	p.want(0, "init", "--yes")
	p.Commit("enrol")
	p.Git("checkout", "-qb", "work")
	m := team{project: p}
	m.work("a_test.go")
	m.export()
	p.want(0, "audit-gate", "--since", "main", "--require-verified")
}
