package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// ancestorLimit is how far back to look for a verified commit.
const ancestorLimit = 1000

// base is the commit that a change is judged against. Without one, every file is new.
type base struct {
	commit, reason string
	head           string
}

func (v *verification) findBase(ctx context.Context) (base, error) {
	head, err := v.head(ctx)
	var found base
	switch {
	case err != nil:
	case v.request.Since != "":
		found, err = v.namedBase(ctx, v.request.Since)
	case head == "":
		found.reason = "there is no commit yet"
	default:
		found, err = v.defaultBase(ctx, head)
	}
	found.head = head
	return found, err
}

func (v *verification) namedBase(ctx context.Context, revision string) (base, error) {
	commit, err := v.ws.Repo.Commit(ctx, revision)
	if err != nil {
		return base{}, err
	}
	shared, err := v.mergeBase(ctx, commit)
	if err == nil && shared == "" {
		err = fmt.Errorf("HEAD shares no history with %q; in a shallow clone, run git fetch --unshallow", revision)
	}
	return base{commit: shared, reason: "merge-base with " + revision}, err
}

func (v *verification) defaultBase(ctx context.Context, head string) (base, error) {
	branch, err := v.ws.Repo.DefaultBranch(ctx)
	if err != nil {
		return base{}, err
	}
	if branch.Commit != "" && branch.Commit != head {
		shared, err := v.mergeBase(ctx, branch.Commit)
		if shared == "" {
			return base{reason: "this clone has no history shared with " + branch.Name}, err
		} else if shared != head {
			return base{commit: shared, reason: "merge-base with " + branch.Name}, nil
		}
	}
	ancestors, err := v.ws.Repo.Log(ctx, ancestorLimit, head)
	if err != nil {
		return base{}, err
	}
	trees := make([]string, len(ancestors))
	for i, ancestor := range ancestors {
		trees[i] = ancestor.Tree
	}
	index, err := v.ws.Store.FirstVerified(ctx, trees)
	reason := "last verified commit"
	if index < 0 {
		// Otherwise a commit would wipe out what the last verdict found.
		index, reason = slices.IndexFunc(ancestors, func(each git.Commit) bool { return each.ID == v.lastBase() && each.ID != head }), "base of the last verdict"
	}
	if index < 0 || err != nil {
		return base{commit: head, reason: "HEAD"}, err
	}
	// Nobody here answers for what others have pushed since.
	if index > 0 && branch.Remote {
		// Nor does a new branch for what it starts from, which is where the gate will look.
		if current, err := v.ws.Repo.CurrentBranch(ctx); err != nil || current != "" && !strings.HasSuffix(branch.Name, "/"+current) {
			return base{commit: head, reason: "merge-base with " + branch.Name}, err
		}
		fetched, err := v.ws.Repo.Fetched(ctx, branch)
		if err != nil {
			return base{}, err
		}
		if newer := slices.IndexFunc(ancestors[:index], func(each git.Commit) bool { return slices.Contains(fetched, each.ID) }); newer >= 0 {
			return base{commit: ancestors[newer].ID, reason: "last commit fetched from " + branch.Name}, nil
		}
	}
	return base{commit: ancestors[index].ID, reason: reason}, nil
}

func (v *verification) lastBase() string {
	for _, earlier := range v.recent {
		if !earlier.ChosenBase && len(earlier.Verdict.Checks) > 0 {
			return earlier.Verdict.Base
		}
	}
	return ""
}

// unsettledStart is the second base of the last verdict, while that left a finding
// open. Otherwise a call outside the loop, or a new loop, would shake it off.
func (v *verification) unsettledStart() *store.Moment {
	const remembered = 24 * time.Hour
	if len(v.recent) == 0 || v.commit != "" {
		return nil
	}
	last := v.recent[0]
	open := slices.ContainsFunc(last.Verdict.Findings, func(each schema.Finding) bool { return force(each) == schema.Review })
	if last.Start == nil || !open || time.Since(last.Start.At) > remembered {
		return nil
	}
	return last.Start
}

// change is how a tree differs from its bases.
type change struct {
	base base
	// files holds each path once: the branch's changes, then the rest of the loop's.
	files []git.Change
	// onlySigners means that the config's edit, if there is one, leaves its checks and rules alone.
	onlySigners bool
	// own holds the paths that a loop has changed since it started.
	own map[string]bool
	// idle means that a loop has changed nothing since it started.
	idle bool
}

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
	own, err := v.ownChanges(ctx, *v.request.Start, base.head, tree)
	found.own, found.idle = pathSet(own), len(own) == 0
	listed := pathSet(files)
	for _, file := range own {
		if !listed[file.Path] {
			found.files = append(found.files, file)
		}
	}
	return found, err
}

// ownChanges is what changed since the start, less what a pull, merge, checkout
// or rebase alone brought in. In doubt, a change is the agent's own.
func (v *verification) ownChanges(ctx context.Context, start store.Moment, head, tree string) ([]git.Change, error) {
	changes, err := v.tree.objects.Diff(ctx, start.Tree, tree)
	if err != nil || head == start.Head || head == "" {
		return changes, err
	}
	moves, known, err := v.ws.Repo.MovesSince(ctx, start.Head, start.At)
	if err != nil || !known || !slices.ContainsFunc(moves, func(move git.Move) bool { return move.Imported }) {
		return changes, err
	}
	// What was uncommitted then, what is now, and every other move of HEAD.
	var touched []git.Change
	for _, move := range append(moves, git.Move{From: start.Head, To: start.Tree}, git.Move{From: head, To: tree}) {
		if move.Imported {
			continue
		}
		files, err := v.tree.objects.Diff(ctx, move.From, move.To)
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
	if c.idle || c.base.commit == "" || slices.ContainsFunc(c.files, func(file git.Change) bool { return file.Submodule }) {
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
