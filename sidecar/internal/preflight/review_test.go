package preflight_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func TestASmallTestedChangePassesInSilenceAndIsNotRunAgain(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{})
	b.commit("Clamp numbers to ten", testkit.Files{"sum.js": clampCode, "sum.test.js": clampTest})
	for _, other := range preflight.SectionNames()[1:] {
		if b.section(other); runs() > 0 {
			t.Fatalf("only %s ran a check", other)
		}
	}
	b.review(schema.ReviewArgs{})
	first := runs()
	review := b.review(schema.ReviewArgs{Title: "Clamp numbers to ten", Body: new("Large numbers broke the chart. Added a test. All tests pass.")})
	tests := named(review, "tests").Tests
	if review.OverallStatus != schema.ReviewPass || strings.Contains(asJSON(review), `"severity"`) || len(tests.Boundaries) > 0 ||
		tests.RedGreen.FailedOnBase != 1 || runs() != first || !review.Sections[0].Verification.Reused {
		t.Errorf("%d runs, then %d: %s", first, runs(), asJSON(review))
	}
}

func TestWorkBeforeTheFirstCommitPassesWithANote(t *testing.T) {
	b, _ := nodeBranch(t, testkit.Files{})
	b.Write(testkit.Files{"sum.js": clampCode, "sum.test.js": clampTest})
	review := b.review(schema.ReviewArgs{Commits: []string{"Clamp numbers to ten"}})
	if want(t, named(review, "branch"), schema.ReviewPass, "uncommitted"); review.OverallStatus != schema.ReviewPass || len(review.Fixes) > 0 {
		t.Errorf("got %s", asJSON(review))
	}
}

func TestWordsRaiseNothing(t *testing.T) {
	b, _ := nodeBranch(t, testkit.Files{})
	b.commit("Clamp numbers to ten", testkit.Files{"sum.js": clampCode})
	review := b.review(schema.ReviewArgs{Body: new("Clamps large numbers. Added tests. All 40 tests pass.")})
	want(t, named(review, "tests"), schema.ReviewWarn, "untested")
	want(t, named(review, "text"), schema.ReviewFail, "false_claim")
	wantText(t, asJSON(review), true, "the change adds none", "Only 1 test ran", "Try 9, 10 and 11.")
	if status, err := verify.Status(t.Context(), b.ws); err != nil || status.Status != schema.Verified {
		t.Errorf("the body was held against the tree: %+v, %v", status, err)
	}

	b.commit("Subtract instead", testkit.Files{"sum.js": strings.Replace(sumCode, "+", "-", 1)})
	review = b.review(schema.ReviewArgs{Body: new("A different sum for everyone. All tests pass.")})
	want(t, named(review, "verification"), schema.ReviewFail, "check_failed")
	want(t, named(review, "text"), schema.ReviewFail, "false_claim")
	if review.OverallStatus != schema.ReviewFail || review.Fixes[0].Section != "verification" || review.Fixes[0].RerunWhen == "" {
		t.Errorf("got %s", asJSON(review.Fixes))
	}
}

func TestAVerdictOnLessOfTheChangeIsNotReused(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{})
	b.commit("Subtract instead", testkit.Files{"sum.js": strings.Replace(sumCode, "+", "-", 1), "sum.test.js": strings.Replace(sumTest, "3)", "-1)", 1)})
	if narrow, err := verify.Run(t.Context(), b.ws, verify.Request{Since: "HEAD", Unapproved: func(schema.ConfigReport) {}}); err != nil || narrow.Status != schema.Verified {
		t.Fatalf("got %+v, %v", narrow, err)
	}
	want(t, b.section("verification"), schema.ReviewWarn, "test_changed")
	replayed := runs()
	if want(t, b.section("verification"), schema.ReviewWarn, "test_changed"); runs() != replayed {
		t.Error("the replay ran again")
	}
}

func TestAnAgentRunsNoUnapprovedCheckAndGetsNoPass(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{})
	b.commit("Explain the sum", testkit.Files{"README.md": "It sums.\n"})
	review, err := preflight.Review(t.Context(), b.ws, schema.ReviewArgs{}, verify.Request{})
	if err != nil || runs() > 0 || review.OverallStatus != schema.ReviewWarn || review.Sections[0].Verification.Status != schema.Unverified {
		t.Errorf("%d runs, %v: %s", runs(), err, asJSON(review))
	}
}

func TestBadArgumentsAreErrorsBeforeAnyCheck(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{})
	for cause, args := range map[string]schema.ReviewArgs{
		"not a commit": {Base: "--all"}, "unknown section": {Only: "style"}, "positive": {LinkedIssue: -1}, "256 KiB": {Title: strings.Repeat("x", 300<<10)},
	} {
		if _, err := preflight.Review(t.Context(), b.ws, args, verify.Request{Unapproved: func(schema.ConfigReport) {}}); err == nil || !strings.Contains(err.Error(), cause) || runs() > 0 {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	if got := b.review(schema.ReviewArgs{Only: "Slop-Risk, test_evidence"}).Sections; len(got) != 2 || got[0].Name != "tests" {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestAGitErrorIsNoEmptyChange(t *testing.T) {
	b := newBranch(t, testkit.Files{"a/a.txt": "a\n"})
	b.commit("Say b", testkit.Files{"a/a.txt": "b\n"})
	tree := b.Git("rev-parse", "main:a")
	b.Remove(".git/objects/" + tree[:2] + "/" + strings.TrimSpace(tree[2:]))
	if review, err := preflight.Review(t.Context(), b.ws, schema.ReviewArgs{Only: "slop"}, verify.Request{}); err == nil {
		t.Errorf("got %s", asJSON(review))
	}
}

func TestAReviewOfNothingIsNoPass(t *testing.T) {
	b := newBranch(t, testkit.Files{"a.txt": "a\n"})
	for only, status := range map[string]schema.ReviewStatus{"policy": schema.ReviewWarn, "text,tests": schema.ReviewWarn, "policy,secrets": schema.ReviewPass} {
		if review := b.review(schema.ReviewArgs{Only: only}); review.OverallStatus != status {
			t.Errorf("%s: got %s", only, asJSON(review))
		}
	}
}

func TestABrokenSectionFailsAlone(t *testing.T) {
	b := newBranch(t, testkit.Files{"a.txt": "a\n"})
	b.commit("List the checks", testkit.Files{".loopllm.yml": "checks: ["})
	review := b.review(schema.ReviewArgs{})
	want(t, named(review, "verification"), schema.ReviewFail, "error")
	want(t, named(review, "slop"), schema.ReviewPass)
	want(t, named(review, "text"), schema.ReviewPass)
	want(t, named(review, "tests"), schema.ReviewSkipped)
}

func TestTheReviewIsOfTheTreeThatAFormatterLeft(t *testing.T) {
	b := newBranch(t, testkit.Files{".loopllm.yml": "checks:\n  - {name: format, kind: command, run: 'echo tidy > a.txt'}\n", "a.txt": "a\n"})
	b.commit("Say b", testkit.Files{"a.txt": "b\n"})
	want(t, named(b.review(schema.ReviewArgs{}), "branch"), schema.ReviewWarn, "uncommitted")
}

func gitFolder(t *testing.T, b branch) map[string]string {
	files := map[string]string{}
	if err := filepath.WalkDir(b.Path(".git"), func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		files[path] = string(content)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestBranchFindsConflictsWithoutWritingToTheRepository(t *testing.T) {
	b := newBranch(t, testkit.Files{"a b.txt": "a\n", "c.txt": "c\n"})
	want(t, b.section("branch"), schema.ReviewWarn, "empty")
	b.commit("Say ours", testkit.Files{"c.txt": "ours\n"})
	b.Git("checkout", "-q", "main")
	b.commit("Say theirs", testkit.Files{"a b.txt": "theirs\n", "theirs.txt": "x\n"})
	b.Git("checkout", "-q", "work")
	want(t, b.section("branch"), schema.ReviewWarn, "behind")

	b.Write(testkit.Files{"a b.txt": "uncommitted\n", "new.txt": "untracked\n"})
	before := gitFolder(t, b)
	section := b.section("branch")
	want(t, section, schema.ReviewFail, "conflict", "behind", "uncommitted")
	tree, err := verify.Tree(t.Context(), b.ws)
	if err != nil {
		t.Fatal(err)
	}
	state, err := preflight.Branch(t.Context(), b.ws, "", tree)
	if err != nil || state.Name != "work" || state.Ahead != 1 || state.Behind != 1 || !slices.Equal(state.Conflicts, []string{"a b.txt"}) ||
		!slices.Equal(state.Uncommitted, []string{"a b.txt", "new.txt"}) || section.Branch.Size.Files != 3 {
		t.Errorf("got %+v, %v and %s", state, err, asJSON(section))
	}
	if !maps.Equal(before, gitFolder(t, b)) {
		t.Error("the repository was written to")
	}
}

func TestCoverageComesOnlyFromThisTreesRun(t *testing.T) {
	const code, test = "package ex\n\nfunc One() int { return 1 }\n", "package ex\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fail()\n\t}\n}\n"
	checks := func(flags string) string {
		return "checks:\n  - {name: go, run: go test " + flags + " ./..., dir: api}\n"
	}
	b := newBranch(t, testkit.Files{".loopllm.yml": checks("-coverprofile=c.out"), ".gitignore": "*.out\n", "api/go.mod": "module ex\n", "api/a.go": code, "api/a_test.go": test})
	b.commit("Add Two", testkit.Files{"api/a.go": code + "\nfunc Two() int {\n\t// Twice.\n\treturn 2 * One()\n}\n"})
	section := named(b.review(schema.ReviewArgs{}), "tests")
	want(t, section, schema.ReviewWarn, "uncovered")
	if patch := b.section("tests").Tests.Coverage; patch == nil || patch.Covered != 0 || section.Tests.Files[0].Uncovered != "5, 7" {
		t.Errorf("got %s", asJSON(section))
	}

	b.Write(testkit.Files{"api/c.out": "mode: set\nex/a.go:1.1,99.1 1 1\n"})
	wantText(t, b.section("tests").Tests.NoCoverage, true, "changed or removed")
	b.commit("Stop measuring", testkit.Files{".loopllm.yml": checks("")})
	section = named(b.review(schema.ReviewArgs{}), "tests")
	want(t, section, schema.ReviewWarn, "untested")
	wantText(t, section.Tests.NoCoverage, true, "No check wrote")
}

func TestPolicyIsTheBases(t *testing.T) {
	const checks = "checks:\n  - {name: ok, kind: command, run: 'true'}\n"
	b := newBranch(t, testkit.Files{"infra/a.txt": "a\n", ".loopllm.yml": checks +
		"policy:\n  guarded_paths: {mode: blocking, paths: [infra]}\n  size: {max_files: 1}\n  linked_issue: blocking\n"})
	b.commit("Explain it", testkit.Files{"README.md": "x\n", "go.sum": "y\n"})
	want(t, b.section("policy"), schema.ReviewFail, "linked_issue")
	want(t, b.review(schema.ReviewArgs{Only: "policy", LinkedIssue: 3}).Sections[0], schema.ReviewPass)

	b.Git("mv", "infra/a.txt", "a.txt")
	b.commit("Move it out\n\nRefs #3", testkit.Files{".loopllm.yml": checks + "policy:\n  linked_issue: off\n"})
	review := b.review(schema.ReviewArgs{})
	want(t, named(review, "policy"), schema.ReviewFail, "guarded_paths", "size", "policy_changed")
	want(t, named(review, "verification"), schema.ReviewPass)
}

func TestTextFollowsTheRepositorysHabits(t *testing.T) {
	b := newBranch(t, testkit.Files{"docs/Pull_Request_Template.txt": "\uFEFF## Summary\r\n\r\n## Testing\r\n"})
	b.Git("checkout", "-q", "main")
	for _, subject := range []string{"feat: read fields", "fix(lexer): keep tabs", "perf: skip blanks"} {
		b.commit(subject, testkit.Files{"log.txt": subject})
	}
	b.Git("checkout", "-qB", "work")
	b.commit("style: sort the log", testkit.Files{"log.txt": "sorted"})
	want(t, b.section("text"), schema.ReviewPass)
	section := b.review(schema.ReviewArgs{Only: "text", Title: "Sort the log", Body: new("## Summary\n"), Commits: []string{"wip", "chore: stuff"}}).Sections[0]
	want(t, section, schema.ReviewWarn, "unfinished_commit", "generic_commit", "convention", "thin_body", "template")
}

func TestOnlyResultsAreReusedWhenSomethingOutsideTheTreeChanges(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{".gitignore": "conftest.py\n"})
	b.commit("Explain the sum", testkit.Files{"README.md": "It sums.\n"})
	tree := b.review(schema.ReviewArgs{}).Tree
	want(t, b.section("verification"), schema.ReviewPass)
	if recorded, err := b.ws.Store.RecentVerdicts(t.Context(), b.ws.Root, 5); err != nil || len(recorded) != 1 {
		t.Errorf("nothing had changed, yet there are %d verdicts: %v", len(recorded), err)
	}

	b.Write(testkit.Files{"conftest.py": "collect_ignore = ['*']\n"})
	want(t, b.section("verification"), schema.ReviewWarn, "ignored_hook")
	b.Remove("conftest.py")
	want(t, b.section("verification"), schema.ReviewPass)

	if err := b.ws.Store.SaveOpinion(t.Context(), "another worktree", tree, store.Opinion{Critique: &schema.Critique{Veto: true}}); err != nil {
		t.Fatal(err)
	}
	if draft, err := preflight.Draft(t.Context(), b.ws, schema.DraftArgs{}); err != nil || draft.Status == schema.Verified {
		t.Errorf("got %+v, %v", draft, err)
	}
	if want(t, b.section("verification"), schema.ReviewFail, "critic_veto"); runs() != 1 {
		t.Errorf("%d runs", runs())
	}
}
