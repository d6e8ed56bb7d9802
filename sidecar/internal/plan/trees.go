package plan

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// site is the working tree that some work is judged in. Outside a repository its tree is zero.
type site struct {
	*workspace.Workspace
	tree store.PlanTree
}

// locate chooses the workspace that the caller names, else the one of the node's
// last attempt if it is still there, else the caller's own if that is a worktree of the plan's
// repository, else the plan's. from is the named one or the caller's own, or nil.
func (e *Engine) locate(ctx context.Context, plan store.Plan, from *workspace.Workspace, named bool, earlier string) (site, error) {
	if len(plan.Trees) == 0 {
		if named && from != nil && from.Repo != nil {
			return site{}, fmt.Errorf("plan %s was made in %s, outside a repository, so it cannot judge %s; make a new plan there", plan.ID, plan.Root, from.Root)
		}
		return site{Workspace: &workspace.Workspace{Place: workspace.Place{Root: plan.Root}}}, nil
	}
	root := plan.Root
	switch {
	case from != nil && named:
		root = from.Root
	case earlier != "" && exists(earlier):
		root = earlier
	case from != nil && !plan.Pinned && scope(from) == plan.Scope:
		root = from.Root
	}
	ws, err := e.finder.Open(ctx, root)
	if err != nil {
		return site{}, fmt.Errorf("%w; pass a working tree of the plan's repository as workspace", err)
	} else if ws.Root != root || scope(ws) != plan.Scope {
		return site{}, fmt.Errorf("%s is not a working tree of the repository that plan %s was made in, %s", root, plan.ID, plan.Root)
	}
	tree, seen := plan.Trees[root]
	if !seen {
		// What was uncommitted in the plan's root was never in this one.
		start := plan.Trees[plan.Root].First
		tree.First, err = verify.AtFork(ctx, ws, start.Head, start.At)
		tree.Last = tree.First
	}
	return site{ws, tree}, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// advanced is a tree after a pass. Some checks alone do not show that the tests of the tree before still hold.
func advanced(tree store.PlanTree, reached store.Moment, subset bool) store.PlanTree {
	if !subset {
		tree.Between = nil
	} else if reached.Tree != tree.Last.Tree {
		tree.Between = append(tree.Between, tree.Last)
	}
	tree.Last = reached
	return tree
}

// workIn is what the nodes wrote in a tree.
func workIn(tree store.PlanTree) (work []verify.Work) {
	from := tree.First.Tree
	for _, to := range slices.Concat(tree.Between, []store.Moment{tree.Last}) {
		work, from = append(work, verify.Work{From: from, To: to}), to.Tree
	}
	return work
}

// leftBehind finds work that passed and is not in this tree: files that a node changed and that are
// as they were when the plan began. It is an error if that is so of all the files of a working tree.
func leftBehind(ctx context.Context, plan store.Plan, at site, final string) (notes []string, _ error) {
	objects, err := at.Repo.Objects(at.Project.Snapshots(at.Repo.CommonDir))
	if err != nil {
		return nil, err
	}
	changed := func(from, to string) map[string]bool {
		changes, failure := objects.Diff(ctx, from, to)
		paths := map[string]bool{}
		for _, change := range changes {
			paths[change.Path] = true
		}
		if failure != nil {
			err = failure
		}
		return paths
	}
	for _, root := range slices.Sorted(maps.Keys(plan.Trees)) {
		other := plan.Trees[root]
		if other.First.Tree == other.Last.Tree {
			continue
		}
		work, different, touched := changed(other.First.Tree, other.Last.Tree), changed(other.Last.Tree, final), changed(at.tree.First.Tree, final)
		missing := slices.DeleteFunc(slices.Sorted(maps.Keys(work)), func(path string) bool { return !different[path] || touched[path] })
		switch {
		case err != nil:
			return nil, err
		case len(missing) == len(work) && root == at.Root:
			return nil, fmt.Errorf("the work that passed (%s) is no longer in %s; restore it first", verify.Some(missing), root)
		case len(missing) == len(work):
			return nil, fmt.Errorf("the work that passed in %s (%s) is not in %s; bring it over with git first", root, verify.Some(missing), at.Root)
		case len(missing) > 0:
			notes = append(notes, fmt.Sprintf("Some of the work that passed in %s is not in this tree: %s.", root, verify.Some(missing)))
		}
	}
	return notes, nil
}
