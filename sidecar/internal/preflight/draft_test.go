//go:build unix

package preflight_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/testkit"
)

func (b branch) draft(args schema.DraftArgs) schema.PullDraft {
	b.t.Helper()
	draft, err := preflight.Draft(b.t.Context(), b.ws, args)
	if err != nil {
		b.t.Fatal(err)
	}
	return draft
}

func TestADraftSaysOnlyWhatWasRun(t *testing.T) {
	b, runs := nodeBranch(t, testkit.Files{".github/PULL_REQUEST_TEMPLATE.md": "## Description\n\nFixes #123\n\n## Testing\n\n- [x] Tests pass\n- [ ] Added tests\n- [x] I signed the CLA\n"})
	b.commit("Clamp numbers for GET /charts\n\nThey broke @team's chart, as in #5 and "+b.Path("notes.txt")+" or /home/someone/a.txt. All 99 tests pass.\n\nPrompt: be quick",
		testkit.Files{"sum.js": clampCode, "sum.test.js": clampTest})
	draft := b.draft(schema.DraftArgs{})
	wantText(t, draft.Body, true, "Not verified", "- [ ] Tests pass", "- [x] Added tests", "Refs #5", "`sum.js`: +6 -0", "./notes.txt")
	wantText(t, asJSON(draft), false, "Closes", "#123", "99 tests", "@team", b.Dir, "/home/", "be quick", "[x] I signed")
	if runs() > 0 || draft.Status != schema.Unverified || draft.Title != "Clamp numbers for GET /charts" {
		t.Errorf("%d runs: %+v", runs(), draft)
	}

	b.review(schema.ReviewArgs{})
	draft = b.draft(schema.DraftArgs{LinkedIssue: 8})
	wantText(t, draft.Body, true, "**verified**", "2 tests passed", "- [x] Tests pass", "Closes #8", "Not checked")
	want(t, b.section("text"), schema.ReviewFail, "false_claim")
	b.Git("commit", "-q", "--amend", "-m", "Clamp numbers to ten")
	want(t, named(b.review(schema.ReviewArgs{Title: draft.Title, Body: &draft.Body}), "text"), schema.ReviewPass)

	b.Write(testkit.Files{"notes.txt": "later\n"})
	wantText(t, b.draft(schema.DraftArgs{}).Body, false, "**verified**", "[x]")
	b.review(schema.ReviewArgs{})
	wantText(t, b.draft(schema.DraftArgs{}).Body, true, "uncommitted work in 1 file", "- [ ] Tests pass")
}

func TestOneOfSeveralTemplatesMustBeNamed(t *testing.T) {
	b := newBranch(t, testkit.Files{".github/pull_request_template/bug.md": "## Cause\n", ".github/pull_request_template/feature.md": "## Benefit\n"})
	b.commit("Explain it\n\nResolves #2", testkit.Files{"README.md": "x\n"})
	wantText(t, asJSON(b.draft(schema.DraftArgs{})), true, "there are several", "Closes #2")
	wantText(t, b.draft(schema.DraftArgs{Template: "Bug"}).Body, true, "## Cause")
	if _, err := preflight.Draft(t.Context(), b.ws, schema.DraftArgs{Template: "other"}); err == nil {
		t.Error("an unknown template was taken")
	}
}

func TestTheCommandSurvivesAShell(t *testing.T) {
	const awkward = `-it's "$HOME" $(touch made) ` + "`touch made`" + ` \n \ !! ; | & * é`
	b := newBranch(t, testkit.Files{"pull_request_template.md": awkward + "\n\x1b[2J'\n"})
	b.Git("update-ref", "refs/remotes/origin/it's$next", "main")
	b.commit(awkward+"\n\n"+awkward, testkit.Files{"it's `a` $(b).txt": "x\n"})
	draft := b.draft(schema.DraftArgs{Base: "origin/it's$next"})
	bin := testkit.NewFolder(t, nil)
	if err := os.WriteFile(bin.Path("gh"), []byte("#!/bin/sh\nprintf '%s\\0' \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, shell := range []string{"sh", "bash"} {
		testkit.Need(t, shell)
		cmd := exec.Command(shell, "-c", draft.Command)
		cmd.Dir, cmd.Env = bin.Dir, []string{"PATH=" + bin.Dir}
		out, err := cmd.CombinedOutput()
		got := strings.Split(string(out), "\x00")
		if err != nil || !slices.Equal(got, []string{"pr", "create", "--base", "it's$next", "--title", awkward, "--body", draft.Body, ""}) || strings.Contains(draft.Body, "\x1b") {
			t.Errorf("%s: %v, %q", shell, err, got)
		}
	}
}

func TestADraftHasNoPathInProseAndNoPartOfAPrompt(t *testing.T) {
	b := newBranch(t, testkit.Files{"a.txt": "a\n"})
	b.commit("Explain the sum\n\nSee **/home/ann/a**, _/Users/ann/b_, “C:\\Users\\ann” and \\\\files\\ann\\c, but keep src/data/d.\n\n"+
		"**Original prompt:**\n\nexplain it\nand hurry", testkit.Files{"docs/home/a.md": "x\n"})
	body := b.draft(schema.DraftArgs{}).Body
	wantText(t, body, true, "keep src/data/d", "docs/home/a.md")
	wantText(t, body, false, "ann", "prompt:", "hurry")
}
