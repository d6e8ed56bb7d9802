package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/textfile"
)

const maxArtifactMiB = 64

// shelf holds the receipts at hand, newest first, each with a sound signature.
type shelf struct {
	byTree, byPatch map[string][]receipt.Opened
	// broken says what is wrong with a receipt that claims a tree, or with one that claims none.
	broken map[string]error
	seen   map[receipt.Envelope]bool
	// more looks further, in the local store, by trees or patches.
	more func(ids []string) ([]string, error)
}

func newShelf() *shelf {
	return &shelf{
		byTree: map[string][]receipt.Opened{}, byPatch: map[string][]receipt.Opened{},
		broken: map[string]error{}, seen: map[receipt.Envelope]bool{},
	}
}

func (s *shelf) add(ctx context.Context, envelopes ...receipt.Envelope) {
	grown := map[string]bool{}
	file := func(under map[string][]receipt.Opened, key string, opened receipt.Opened) {
		if key != "" {
			under[key], grown[key] = append(under[key], opened), true
		}
	}
	for _, envelope := range envelopes {
		if s.seen[envelope] {
			continue
		}
		s.seen[envelope] = true
		opened, err := receipt.Open(ctx, envelope)
		if err != nil {
			s.broken[opened.Tree] = err
			continue
		}
		file(s.byTree, opened.Tree, opened)
		if opened.Status == schema.Verified {
			file(s.byPatch, opened.Patches.Branch, opened)
			file(s.byPatch, opened.Patches.Last, opened)
		}
	}
	newestFirst := func(a, b receipt.Opened) int {
		return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.Envelope, b.Envelope))
	}
	for key := range grown {
		slices.SortFunc(s.byTree[key], newestFirst)
		slices.SortFunc(s.byPatch[key], newestFirst)
	}
}

func (s *shelf) fetch(ctx context.Context, ids []string) error {
	if s.more == nil {
		return nil
	}
	envelopes, err := s.more(ids)
	for _, envelope := range envelopes {
		s.add(ctx, receipt.Envelope(envelope))
	}
	return err
}

func (s *shelf) addNotes(ctx context.Context, repo *git.Repo, trees []string) error {
	notes, err := repo.Notes(ctx, trees)
	for _, note := range notes {
		s.add(ctx, receipt.ReadNote(note)...)
	}
	return err
}

// addFiles reads those of the audit files that are named and exist. From one in conflict it takes both sides.
func (s *shelf) addFiles(ctx context.Context, paths ...string) error {
	for _, path := range paths {
		text, err := textfile.Read(path, maxArtifactMiB)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read %s: %w", path, err)
		} else if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		envelopes, err := receipt.ReadBundle(text)
		if errors.Is(err, receipt.ErrConflict) {
			envelopes = receipt.ReadConflict(text)
		} else if err != nil {
			// Exporting over it would lose what it holds.
			return fmt.Errorf("cannot read %s: %w; remove it if it is of no use", path, err)
		}
		s.add(ctx, envelopes...)
	}
	return nil
}

// readArtifact is strict, for the gate. Only a file that was not named may be absent.
func readArtifact(root, named string) (envelopes []receipt.Envelope, err error) {
	path := artifactPath(root, cmp.Or(named, git.AuditFile))
	text, err := textfile.Read(path, maxArtifactMiB)
	if errors.Is(err, fs.ErrNotExist) && named == "" {
		return nil, nil
	} else if err == nil {
		envelopes, err = receipt.ReadBundle(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; write it again with `loopllm audit --export %s`", path, err, git.AuditFile)
	}
	return envelopes, nil
}

// artifactPath takes the usual name to mean the repository's file, from any folder. One in
// a subfolder would be part of the tree, and so void the receipts that it holds.
func artifactPath(root, path string) string {
	if filepath.ToSlash(filepath.Clean(path)) == git.AuditFile {
		return filepath.Join(root, git.AuditFile)
	}
	return path
}
