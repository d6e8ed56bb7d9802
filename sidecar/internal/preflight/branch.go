package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/workspace"
)

// Branch says where a snapshot of the working tree stands against a base, by default the default branch.
// It reads no diff, so it has no Size.
func Branch(ctx context.Context, ws *workspace.Workspace, base, tree string) (schema.BranchState, error) {
	from, err := findFork(ctx, ws, base)
	if err != nil {
		return schema.BranchState{}, err
	}
	return from.subjectAt(ctx, tree).state(ctx)
}

func (s *subject) state(ctx context.Context) (schema.BranchState, error) {
	state := schema.BranchState{Base: s.base.Name, Conflicts: []string{}}
	behind := s.mergeBase != s.base.Commit
	var all errgroup.Group
	all.Go(func() (err error) { state.Name, err = s.ws.Repo.CurrentBranch(ctx); return err })
	all.Go(func() error {
		paths, err := s.uncommitted()
		state.Uncommitted = append([]string{}, paths...)
		return err
	})
	all.Go(func() (err error) {
		if state.Ahead, state.Behind, err = s.ws.Repo.Apart(ctx, s.head, s.base.Commit); !behind {
			state.Behind = 0 // a merge in progress counts as done
		}
		return err
	})
	if behind {
		all.Go(func() error {
			conflicts, err := s.objects.Conflicts(ctx, s.tree, s.base.Commit)
			if state.Conflicts = append(state.Conflicts, conflicts...); errors.Is(err, git.ErrCannotMerge) {
				state.ConflictsUnknown, err = err.Error(), nil
			}
			return err
		})
	}
	err := all.Wait()
	return state, err
}

func branch(ctx context.Context, r *review) (schema.ReviewSection, error) {
	state, err := r.state(ctx)
	if err != nil {
		return schema.ReviewSection{}, err
	}
	size := sizeOf(r.changed)
	state.Size = &size
	var found findings
	update := "Merge or rebase onto " + state.Base
	if len(state.Conflicts) > 0 {
		update += ", and resolve the conflicts"
	}
	for _, file := range state.Conflicts {
		found.add(schema.ReviewFailure, "conflict", file, "A merge with "+state.Base+" would conflict here.", update+".")
	}
	if state.Behind > 0 {
		found.add(schema.ReviewWarning, "behind", "", fmt.Sprintf("%s has %s that this branch lacks.", state.Base, plain.Count(state.Behind, "commit")), update+".")
	}
	if state.ConflictsUnknown != "" {
		found.add(schema.ReviewNote, "conflicts_unknown", "", "Conflicts were skipped: "+state.ConflictsUnknown+".", "")
	}
	if len(state.Uncommitted) > 0 {
		severity := schema.ReviewWarning
		// Before a branch's first commit no push can pass for the whole work. Init leaves the config edited.
		if state.Ahead == 0 || slices.Equal(state.Uncommitted, []string{config.FileName}) {
			severity = schema.ReviewNote
		}
		found.add(severity, "uncommitted", "", "A push would leave out the uncommitted work in "+plain.Some(state.Uncommitted)+".", "Commit the uncommitted work, or remove it.")
	}
	if size.Files == 0 {
		found.add(schema.ReviewWarning, "empty", "", "Nothing differs from "+state.Base+".", "Make the change, or name the base that it is meant for.")
	}
	if size.Burden == "high" {
		found.add(schema.ReviewWarning, "large", "", fmt.Sprintf("There are %d lines to read in %s.", size.ToRead, plain.Count(size.Files, "file")),
			"Split the change into pull requests that can each be read in one sitting.")
	}
	reason := fmt.Sprintf("%d ahead of %s and %d behind; %s, +%d -%d; %s review burden.",
		state.Ahead, state.Base, state.Behind, plain.Count(size.Files, "file"), size.Added, size.Removed, size.Burden)
	return schema.ReviewSection{Reason: reason, Findings: found, Branch: &state}, nil
}

func sizeOf(files []*changeset.File) schema.ChangeSize {
	size, toOpen := schema.ChangeSize{Files: len(files), Burden: "low"}, 0
	for _, f := range files {
		size.Added, size.Removed = size.Added+f.Added, size.Removed+f.Removed
		if f.Kind.ByHand() && f.Path != "" && len(f.Hunks) > 0 {
			size.ToRead, toOpen = size.ToRead+f.Added+f.Removed, toOpen+1
		}
	}
	switch {
	case size.ToRead > 800 || toOpen > 40:
		size.Burden = "high"
	case size.ToRead > 200 || toOpen > 10:
		size.Burden = "medium"
	}
	return size
}
