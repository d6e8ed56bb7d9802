package audit

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// move exports and pushes the receipts that decide the range, and the working
// tree's, which the next commit will have.
func move(ctx context.Context, ws *workspace.Workspace, c *coverer, request Request) (notes []string, err error) {
	if request.Export == "" && !request.Push {
		return nil, nil
	}
	now, err := verify.Now(ctx, ws)
	if err != nil {
		return nil, err
	}
	if err := c.shelf.fetch(ctx, []string{now.Tree}); err != nil {
		return nil, err
	}
	byTree := map[string][]receipt.Envelope{}
	if newest := c.shelf.byTree[now.Tree]; len(newest) > 0 && !slices.Contains(c.span.trees(), now.Tree) && newest[0].BaseTree != now.Tree {
		byTree[now.Tree] = []receipt.Envelope{newest[0].Envelope}
	}
	for _, r := range c.rows {
		if r.own != nil && !slices.Contains(byTree[r.own.Tree], r.own.Envelope) {
			byTree[r.own.Tree] = append(byTree[r.own.Tree], r.own.Envelope)
		}
	}
	all := slices.Concat(slices.Collect(maps.Values(byTree))...)
	if request.Export != "" {
		if err := writeBundle(request.Export, all); err != nil {
			return nil, err
		}
		notes = append(notes, fmt.Sprintf("Wrote %s to %s.", plain.Count(len(all), "receipt"), filepath.Base(request.Export)))
		advice, err := exportAdvice(ctx, ws.Repo, ws.Root, request.Export)
		if err != nil {
			return nil, err
		}
		notes = append(notes, advice...)
	}
	if request.Push {
		added := map[string][]byte{}
		for tree, envelopes := range byTree {
			added[tree] = receipt.Note(envelopes)
		}
		err = ws.Repo.PushNotes(ctx, request.Remote, added, union)
		notes = append(notes, fmt.Sprintf("Pushed %s to %s.", plain.Count(len(all), "receipt"), git.NotesRef))
	}
	return notes, err
}

// exportAdvice says what would keep an export from reaching the gate with the branch.
func exportAdvice(ctx context.Context, repo *git.Repo, root, path string) ([]string, error) {
	if path != artifactPath(root, git.AuditFile) {
		return []string{"The gate reads that file only with --artifact. Do not commit it: any file but " + git.AuditFile + " changes the tree."}, nil
	}
	if kept, err := repo.WithoutIgnored(ctx, []string{git.AuditFile}); err != nil || len(kept) > 0 {
		return nil, err
	}
	return []string{"Git ignores it, so add it with `git add --force " + git.AuditFile + "`."}, nil
}

func union(a, b []byte) []byte {
	return receipt.Note(append(receipt.ReadNote(a), receipt.ReadNote(b)...))
}

func writeBundle(path string, envelopes []receipt.Envelope) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(receipt.Bundle(envelopes))); err != nil {
		return err
	}
	return os.Chmod(path, 0o644) // it is public, and a new file would be owner-only
}
