package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
)

const gatedCommits = 1_000

// gate times the gate on a branch whose every commit has a receipt of its own
// and holds an audit file, beside listing those commits.
func gate(ctx context.Context, l *lab) (comparison, error) {
	repo, err := l.newRepository(ctx, smallRepository, trivialCheck)
	if err != nil {
		return comparison{}, err
	}
	if err := longBranch(ctx, repo); err != nil {
		return comparison{}, err
	}
	if err := signEveryCommit(ctx, l, repo); err != nil {
		return comparison{}, err
	}
	ours := func() (reading, error) {
		var answer schema.Gate
		done, err := l.loopllm(ctx, repo.root, &answer, "audit-gate", "--since", "main", "--require-verified")
		if err != nil {
			return nil, err
		}
		oldest := answer.Commits[len(answer.Commits)-1]
		return took(done.took), expect(answer.Total == gatedCommits && oldest.Coverage == schema.CoverageExact, "every commit to be exact", answer.Summary)
	}
	floor := func() (reading, error) {
		done, err := repo.git(ctx, "log", "main..HEAD")
		return took(done.took), err
	}
	return schedule{warmUps: 1, rounds: 10}.compare(ours, floor)
}

func longBranch(ctx context.Context, repo *repository) error {
	var script strings.Builder
	for n := range gatedCommits {
		fmt.Fprintf(&script, "commit refs/heads/work\ncommitter bench <> %d +0000\ndata 4\nwork\n", n+1)
		if n == 0 {
			script.WriteString("from refs/heads/main\n")
		}
		for _, path := range []string{addedFile, git.AuditFile} {
			content := sourceText(0, n)
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
		}
	}
	importer := command(ctx, repo.root, "git", "fast-import")
	importer.Stdin = strings.NewReader(script.String())
	if _, err := execute(importer); err != nil {
		return err
	}
	_, err := repo.git(ctx, "checkout", "work")
	return err
}

// signEveryCommit writes the receipts directly, since a thousand verdicts would take a minute.
func signEveryCommit(ctx context.Context, l *lab, repo *repository) error {
	var paths schema.Paths
	if _, err := l.loopllm(ctx, repo.root, &paths, "paths"); err != nil {
		return err
	}
	key, err := receipt.LoadKey(paths.SigningKey)
	if err != nil {
		return err
	}
	file, err := config.Load(repo.root)
	if err != nil {
		return err
	}
	opened, err := git.Open(ctx, repo.root)
	if err != nil {
		return err
	}
	commits, err := opened.Log(ctx, 0, "HEAD")
	if err != nil {
		return err
	}
	base := commits[gatedCommits]
	var envelopes []receipt.Envelope
	for _, commit := range commits[:gatedCommits] {
		facts := schema.Receipt{BaseTree: base.Tree, PolicyDigest: config.DigestWithRules(file.Checks, file.Rules), At: time.Now().UTC().Format(time.RFC3339)}
		verdict := schema.Verdict{
			Status: schema.Verified, Score: 1, Root: repo.root, Tree: commit.Tree, Base: base.ID,
			Checks: []schema.CheckResult{{Name: "trivial", Run: "true", Status: schema.CheckPassed}},
		}
		envelope, err := receipt.Sign(ctx, key, receipt.Describe(facts, verdict))
		if err != nil {
			return err
		}
		envelopes = append(envelopes, envelope)
	}
	return repo.write(git.AuditFile, string(receipt.Bundle(envelopes)))
}
