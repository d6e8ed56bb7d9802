package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/workspace"
)

const defaultActions = 10

// ranking lists the kinds of action, most pressing first: what is broken or waits for a
// person, what is under way, what others wait for, what can be finished, and then new work.
const ranking = "verdict_failed finding plan_needs_person loop pr_failing_checks pr_changes_requested branch_conflicts plan " +
	"verify uncommitted pr_approved branch_behind push branch_merged pr_stale assigned_issue ready_issue"

// agenda collects actions, and what could not be looked at.
type agenda struct {
	schema.ForgeState
	actions []schema.NextAction
}

func (a *agenda) add(action schema.NextAction) { a.actions = append(a.actions, action) }

// Next ranks what there is to do. A source that fails is named, and the others still count.
func Next(ctx context.Context, ws *workspace.Workspace, args schema.NextArgs) (schema.NextActions, error) {
	if args.Limit < 0 {
		return schema.NextActions{}, errors.New("the limit is 1 or more")
	}
	var local, remote agenda
	var pulls []forge.Pull
	var asking sync.WaitGroup
	if !args.Local {
		asking.Go(func() { pulls = remote.fromForge(ctx, ws) })
	}
	skip(&local.ForgeState, "open loops", local.loops(ctx, ws))
	skip(&local.ForgeState, "open plans", local.plans(ctx, ws))
	here := local.workingTree(ctx, ws)
	asking.Wait()
	local.branch(here, pulls)

	next := schema.NextActions{ForgeState: remote.ForgeState, Actions: append(append([]schema.NextAction{}, local.actions...), remote.actions...)}
	next.NotChecked = append(append([]schema.NotChecked{}, local.NotChecked...), remote.NotChecked...)
	next.Notes = slices.Concat(local.Notes, remote.Notes)
	return rank(next, cmp.Or(args.Limit, defaultActions)), ctx.Err()
}

func rank(next schema.NextActions, limit int) schema.NextActions {
	kinds := strings.Fields(ranking)
	slices.SortStableFunc(next.Actions, func(a, b schema.NextAction) int {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	})
	for i := range next.Actions {
		next.Actions[i].Rank = i + 1
	}
	switch {
	case len(next.Actions) > 0:
		next.Summary = fmt.Sprintf("%s to do. First: %s", plain.Count(len(next.Actions), "thing"), next.Actions[0].Step)
	case len(next.NotChecked) > 0:
		next.Summary = "Nothing waits, of what could be checked."
	default:
		next.Summary = "Nothing waits."
	}
	next.Omitted = max(0, len(next.Actions)-limit)
	next.Actions = next.Actions[:len(next.Actions)-next.Omitted]
	return next
}
