//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestReviewExitCodes(t *testing.T) {
	p := approvedProject(t, "tests: "+passingTAP)
	p.Git("checkout", "-qb", "work")
	// A policy is no change to the approved checks, nor to the digest in their receipts.
	p.Write(testkit.Files{".loopllm.yml": p.Read(".loopllm.yml") + "policy:\n  linked_issue: advisory\n"})
	p.Commit("Ask for a linked issue")
	p.verify(schema.Verified)
	p.want(0, "audit", "--export", ".loopllm/audit.json")
	p.Commit("Add the receipts")
	p.want(0, "audit-gate", "--since", "main", "--require-verified")
	p.wantRuns("tests")

	stdout, _ := p.want(0, "review-pr")
	wantText(t, stdout, "warn  Warned: policy.", "1. Refer to the issue", "Run again when")
	if review := asJSON[schema.PullReview](p, 0, "review-pr", "--base", "main", "--linked-issue", "#4"); review.OverallStatus != schema.ReviewPass {
		t.Errorf("got %+v", review)
	}
	p.outside.Write(testkit.Files{"body.md": "\uFEFFIt asks for an issue.\r\nAll 7 tests pass.\r\n"})
	p.want(1, "review-pr", "--body-file", p.outside.Path("body.md"))
	for _, bad := range []string{"--base nowhere", "--only style", "--linked-issue 0", "--body a --body-file b", "--body-file nowhere"} {
		asJSON[schema.ErrorReport](p, 2, append([]string{"review-pr"}, strings.Fields(bad)...)...)
	}
	p.wantRuns("")

	stdout, _ = p.want(0, "draft-pr")
	wantText(t, stdout, asJSON[schema.PullDraft](p, 0, "draft-pr").Command)
}

// A git before 2.38 answers this form of merge-tree with its usage.
func TestAnOldGitSkipsOnlyConflicts(t *testing.T) {
	p := approvedProject(t, "tests: "+passingTAP)
	p.Git("commit", "-q", "--allow-empty", "-m", "Move on")
	p.Git("checkout", "-qb", "work", "HEAD~1")
	shim := "#!/bin/sh\ncase \"$*\" in *merge-tree*) echo usage >&2; exit 129;; esac\nexec '" + testkit.Must(exec.LookPath("git")) + "' \"$@\"\n"
	testkit.Must(0, os.WriteFile(p.outside.Path("git"), []byte(shim), 0o700))
	p.env = append(p.env, "PATH="+p.outside.Dir+":"+os.Getenv("PATH"))
	stdout, _ := p.want(0, "review-pr", "--only", "branch")
	wantText(t, stdout, "1 behind", "needs git 2.38")
}

func TestADraftListsWaivers(t *testing.T) {
	p := approvedProject(t, "tests: "+passingTAP)
	p.Git("checkout", "-qb", "work")
	p.Write(testkit.Files{"a.go": "package main\n\nfunc total() int { panic(\"not implemented\") }\n"})
	p.Commit("Declare the total")
	found := p.verify(schema.NeedsReview).Findings[0]
	if review := asJSON[schema.PullReview](p, 0, "review-pr", "--only", "verification"); review.OverallStatus != schema.ReviewWarn {
		t.Errorf("got %+v", review)
	}
	p.atTerminal(0, "y\n", "accept", found.ID, "--reason", "planned in /home/someone/plan.txt")
	p.verify(schema.Verified)
	wantText(t, asJSON[schema.PullDraft](p, 0, "draft-pr").Body, "**Waivers**", "`placeholder` in `a.go`", `planned in \[path\]`)
}

func TestATextIsReadUpToItsLimit(t *testing.T) {
	p := approvedProject(t, "tests: "+passingTAP)
	for _, each := range []struct {
		command, want string
		limit         int
	}{
		{"review-pr --only text --body-file", "over 256 KiB", 256 << 10},
		{"check-issue --title a --body-file", "issue is over the limit of 2 MiB", 2<<20 - len("a\n\n")},
		{"broker repository add --repository a --repo . --policy", "over 1 MiB", 1 << 20},
	} {
		const start = `{"version": 2}`
		fits := start + strings.Repeat(" ", each.limit-len(start))
		p.outside.Write(testkit.Files{"fits": fits, "long": fits + " "})
		p.want(0, append(strings.Fields(each.command), p.outside.Path("fits"))...)
		_, stderr := p.want(2, append(strings.Fields(each.command), p.outside.Path("long"))...)
		wantText(t, stderr, each.want)
	}
}
