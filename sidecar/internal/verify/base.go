package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// How far back to look for a verified commit, at first and at most.
const usualAncestors, ancestorLimit = 20, 1000

// base is the commit that a change is judged against. Without one, every file is new.
type base struct {
	commit, reason string
	head           string
	// blind means that the clone lacks its remote's default branch, so nothing shows where this one began.
	blind bool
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
	if err != nil {
		return base{}, err
	} else if shared == "" {
		return base{}, fmt.Errorf("HEAD shares no history with %q; in a shallow clone, run git fetch --unshallow", revision)
	}
	if revision == commit {
		revision = commit[:10]
	}
	return base{commit: shared, reason: "merge-base with " + revision}, nil
}

// narrows reports a named base that leaves out work which the usual one has. Another
// branch does not if a remote has it there: it is where this one is headed.
func (v *verification) narrows(ctx context.Context, named string) (bool, error) {
	target, err := v.ws.Repo.BranchName(ctx, v.request.Since)
	if err != nil {
		return false, err
	}
	current, err := v.ws.Repo.CurrentBranch(ctx)
	if err != nil {
		return false, err
	}
	if target != "" && target != current {
		if pushed, err := v.ws.Repo.IsPushed(ctx, named, target); pushed || err != nil {
			return false, err
		}
	}
	head, err := v.head(ctx)
	if err != nil {
		return false, err
	}
	usual, err := v.defaultBase(ctx, head)
	if err != nil || usual.commit == "" || usual.commit == named {
		return false, err
	}
	older, err := v.ws.Repo.MergeBase(ctx, usual.commit, named)
	return older != named, err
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
	found, err := v.earlierBase(ctx, branch, head)
	found.blind = branch.Commit == "" && v.ws.Repo.Remote != "" && found.commit == head
	return found, err
}

// earlierBase is for a head that the default branch already has.
func (v *verification) earlierBase(ctx context.Context, branch git.Branch, head string) (base, error) {
	ancestors, index, err := v.verifiedAncestor(ctx, head)
	if err != nil {
		return base{}, err
	}
	reason := "last verified commit"
	if last := v.lastBase(); index < 0 && last != head {
		// Otherwise a commit would wipe out what the last verdict found.
		index, reason = slices.IndexFunc(ancestors, func(each git.Commit) bool { return each.ID == last }), "base of the last verdict"
	}
	if index < 0 {
		return base{commit: head, reason: "HEAD"}, nil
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

// verifiedAncestor lists a commit's history as far as the newest one that is verified, and gives its index or -1.
func (v *verification) verifiedAncestor(ctx context.Context, head string) (ancestors []git.Commit, index int, err error) {
	for _, limit := range []int{usualAncestors, ancestorLimit} {
		if ancestors, err = v.ws.Repo.Log(ctx, limit, head); err != nil {
			return nil, -1, err
		}
		trees := make([]string, len(ancestors))
		for i, ancestor := range ancestors {
			trees[i] = ancestor.Tree
		}
		if index, err = v.ws.Store.FirstVerified(ctx, trees); err != nil || index >= 0 || len(ancestors) < limit {
			break
		}
	}
	return ancestors, index, err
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
	if last.Start == nil || !open && !last.Unsettled || time.Since(last.Start.At) > remembered {
		return nil
	}
	return last.Start
}

// Base is the commit that a verdict would judge the change against now, and why. Without one, every file is new.
func Base(ctx context.Context, ws *workspace.Workspace, since string) (commit, reason string, err error) {
	v := &verification{ws: ws, request: Request{Since: since}}
	if v.recent, err = ws.Store.RecentVerdicts(ctx, ws.Root, rememberedVerdicts); err != nil {
		return "", "", err
	}
	found, err := v.findBase(ctx)
	return found.commit, found.reason, err
}
