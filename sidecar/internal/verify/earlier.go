package verify

import (
	"context"
	"slices"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// Work is a change that passed before, from one tree to another.
type Work struct {
	From string
	To   store.Moment
}

// rework is what has been changed again of the files that some earlier work wrote.
type rework struct {
	base  string
	files []git.Change
}

func (v *verification) findRework(ctx context.Context, head, tree string) (found []rework, _ error) {
	for _, work := range v.request.Earlier {
		// The start is a base already.
		if start := v.request.Start; work.To.Tree == work.From || work.To.Tree == tree || start != nil && work.To.Tree == start.Tree {
			continue
		}
		written, err := v.tree.objects.Diff(ctx, work.From, work.To.Tree)
		if err != nil {
			return nil, err
		}
		since, err := v.tree.ownChanges(ctx, work.To, head, tree)
		if err != nil {
			return nil, err
		}
		wrote := pathSet(written)
		if since = slices.DeleteFunc(since, func(file git.Change) bool { return !wrote[file.Path] }); len(since) > 0 {
			found = append(found, rework{work.To.Tree, since})
		}
	}
	return found, nil
}

// compareRework reads the edits to each piece of earlier work.
func (v *verification) compareRework(ctx context.Context, change change, tree string) (comparisons []comparison, _ error) {
	for _, each := range change.rework {
		edits, err := v.edits(ctx, each.base, tree)
		if err != nil {
			return nil, err
		}
		next, changed := comparison{base: each.base, partial: true}, pathSet(each.files)
		for _, edit := range edits {
			if changed[edit.Path] || changed[edit.OldPath] {
				next.edits = append(next.edits, edit)
			}
		}
		if next.replay, err = v.planReplay(ctx, next.edits, tree); err != nil {
			return nil, err
		}
		comparisons = append(comparisons, next)
	}
	return comparisons, nil
}
