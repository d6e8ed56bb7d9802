package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
)

const maxArtifactBytes = 64 << 20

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

// readArtifact returns nothing for a file that does not exist, unless it must.
func readArtifact(path string, mustExist bool) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !mustExist:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxArtifactBytes:
		return nil, fmt.Errorf("it must be a regular file of at most %d MiB", maxArtifactBytes>>20)
	}
	return os.ReadFile(path)
}
