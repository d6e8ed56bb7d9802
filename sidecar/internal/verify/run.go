package verify

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// runUntilSettled runs the checks, and once more if the tree changed under
// them, as it does under a formatter.
func (v *verification) runUntilSettled(ctx context.Context, plan plan) (evidence, error) {
	var run store.Run
	var outcomes, firsts []check.Outcome
	var moved []git.Change
	for attempt := 1; ; attempt++ {
		var after snapshot
		var err error
		if err := v.follow(ctx, plan.snapshot.Tree); err != nil {
			return evidence{}, err
		}
		activity := v.ws.Repo.Activity()
		if outcomes, firsts, run.Findings, err = v.runChecks(ctx, plan); err != nil {
			return evidence{}, err
		}
		// A commit cannot move, and nor can a tree under checks that did not run.
		if plan.snapshot.standIn != nil || attempt == 1 && allReused(outcomes) {
			break
		}
		plan.ignored = ahead(v.listIgnored(ctx))
		if after, moved, err = v.tree.settle(ctx, plan.snapshot, moved); err != nil {
			return evidence{}, err
		}
		timedOut := slices.ContainsFunc(outcomes, func(each check.Outcome) bool { return each.Cause == schema.CauseTimeout })
		// After a stash and a pop the tree is as it was, but the tests may have seen another.
		again := (len(moved) > 0 || v.ws.Repo.Activity() != activity) && attempt == 1 && !timedOut
		if plan, err = v.replan(ctx, plan, after, again); err != nil {
			return evidence{}, err
		}
		if !again {
			break
		}
		run.Rewritten = paths(moved)
	}
	run.Tree, run.ChecksDigest, run.Moving = plan.snapshot.Tree, v.runDigest(plan), paths(moved)
	for _, each := range outcomes {
		run.Results = append(run.Results, each.CheckResult)
	}
	if len(moved) == 0 {
		if err := v.holdAgainstBases(ctx, plan, outcomes, &run); err != nil {
			return evidence{}, err
		}
	}
	check.PruneLogs(v.ws.Project.Logs())
	v.tree.objects.RemoveAbandoned()
	passes, err := v.passes(plan, run, firsts)
	if err != nil {
		return evidence{}, err
	}
	return evidence{plan: plan, run: run}, v.ws.Store.SaveRun(ctx, v.ws.Root, run, passes, v.tree.outputs)
}

// replan moves a plan to a later snapshot. It keeps its checks unless they are to run again.
func (v *verification) replan(ctx context.Context, old plan, after snapshot, again bool) (plan, error) {
	if after.Tree == old.snapshot.Tree {
		return old, nil
	}
	next, err := v.planFor(ctx, old.change.base, after)
	if !again {
		next.affected, next.unaffected = old.affected, old.unaffected
	}
	return next, err
}

func (v *verification) lab(plan plan, index int) baseline.Lab {
	return lab{verification: v, subject: plan.snapshot, number: index + 1, total: len(plan.affected)}.run
}

// runChecks runs one check at a time, because they share the tree, ports and caches.
// firsts holds their outcomes before flaky and known failures were allowed for.
func (v *verification) runChecks(ctx context.Context, plan plan) (outcomes, firsts []check.Outcome, findings []schema.Finding, err error) {
	failures := baseline.Failures{Accepted: func(id string) bool { return v.waivers[id] != nil }}
	for _, against := range plan.comparisons {
		if against.partial {
			continue
		}
		failures.Bases = append(failures.Bases, baseline.Base{
			ID: against.base, Unchanged: against.unchanged(), IsNew: against.replay.IsNew,
			Inventory: func(each schema.Check) (baseline.Inventory, error) { return v.inventory(ctx, against.tree, each) },
		})
	}
	for i, each := range plan.affected {
		failures.Lab, failures.Check = v.lab(plan, i), each
		first, err := v.reuseOrRun(ctx, failures.Lab, each, plan.snapshot.Tree)
		if err != nil {
			return nil, nil, nil, err
		}
		firsts = append(firsts, first)
		outcome, found, err := failures.Examine(ctx, first)
		if err != nil {
			return nil, nil, nil, err
		}
		outcomes, findings = append(outcomes, outcome), append(findings, found...)
	}
	return outcomes, firsts, findings, nil
}
