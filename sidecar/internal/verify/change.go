package verify

import (
	"context"
	"slices"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// change is how a tree differs from its bases.
type change struct {
	base base
	// files holds each path once: the branch's changes, then the rest of the loop's.
	files []git.Change
	// onlySigners means that the config's edit, if there is one, leaves its checks and rules alone.
	onlySigners bool
	// own holds the paths that a loop has changed since it started. It is nil outside a loop.
	own    map[string]bool
	rework []rework
}

// idle means that a loop has changed nothing since it started.
func (c change) idle() bool { return c.own != nil && len(c.own) == 0 }

func (v *verification) findChange(ctx context.Context, base base, tree string) (change, error) {
	files, err := v.tree.objects.Diff(ctx, base.commit, tree)
	if err != nil {
		return change{}, err
	}
	found := change{base: base, files: files}
	found.onlySigners, err = v.editsOnlySigners(ctx, found)
	if err != nil || v.request.Start == nil {
		return found, err
	}
	own, err := v.tree.ownChanges(ctx, *v.request.Start, base.head, tree)
	found.own = pathSet(own)
	if err == nil {
		found.rework, err = v.findRework(ctx, base.head, tree)
	}
	for _, each := range found.rework {
		own = append(own, each.files...)
	}
	listed := pathSet(files)
	for _, file := range own {
		if !listed[file.Path] {
			found.files, listed[file.Path] = append(found.files, file), true
		}
	}
	return found, err
}

// ownChanges is what changed since the start, less what a pull, merge, checkout
// or rebase alone brought in. In doubt, a change is the agent's own.
func (t *workingTree) ownChanges(ctx context.Context, start store.Moment, head, tree string) ([]git.Change, error) {
	changes, err := t.objects.Diff(ctx, start.Tree, tree)
	if err != nil || head == start.Head || head == "" {
		return changes, err
	}
	moves, known, err := t.ws.Repo.MovesSince(ctx, start.Head, start.At)
	if err != nil || !known || !slices.ContainsFunc(moves, func(move git.Move) bool { return move.Imported }) {
		return changes, err
	}
	// What was uncommitted then, what is now, and every other move of HEAD.
	var touched []git.Change
	for _, move := range append(moves, git.Move{From: start.Head, To: start.Tree}, git.Move{From: head, To: tree}) {
		if move.Imported {
			continue
		}
		files, err := t.objects.Diff(ctx, move.From, move.To)
		if err != nil {
			return nil, err
		}
		touched = append(touched, files...)
	}
	own := pathSet(touched)
	return slices.DeleteFunc(changes, func(file git.Change) bool { return !own[file.Path] }), nil
}

// scope is the files that decide which checks run. It is empty, which runs them
// all, when the paths cannot be trusted to tell.
func (c change) scope() []string {
	if c.idle() || c.base.commit == "" || slices.ContainsFunc(c.files, func(file git.Change) bool { return file.Submodule }) {
		return nil
	}
	return c.work()
}

// work leaves out the key that init lists, which no check can be affected by.
func (c change) work() []string {
	return slices.DeleteFunc(paths(c.files), func(path string) bool { return c.onlySigners && path == config.FileName })
}

func paths(files []git.Change) []string {
	list := make([]string, len(files))
	for i, file := range files {
		list[i] = file.Path
	}
	return list
}

func pathSet(files []git.Change) map[string]bool { return setOf(paths(files)) }

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
