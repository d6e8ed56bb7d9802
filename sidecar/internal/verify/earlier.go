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
