package plan

import (
	"context"
	"fmt"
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
