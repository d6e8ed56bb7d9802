package verify

import (
	"context"
	"fmt"
	"slices"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/syntax"
)

// holdAgainstBases adds to a run what its bases show: by replay where tests
// were edited, and otherwise by the tests that they are known to have run.
func (v *verification) holdAgainstBases(ctx context.Context, plan plan, outcomes []check.Outcome, run *store.Run) error {
	replayed := map[string][]schema.Finding{}
	for _, against := range plan.comparisons {
		var err error
		if against.replay, err = v.widen(ctx, against, plan.snapshot.Tree, outcomes); err != nil {
			return err
		}
		findings, err := v.replay(ctx, plan, against, outcomes, replayed)
		if err != nil {
			return err
		}
		findings = against.attribute(findings...)
		// A replay of every test has shown all that an inventory could.
		if !against.partial && (against.replay.Old.Empty() || against.replay.OldTests != nil) {
			silenced, err := v.compareInventories(ctx, plan, against, outcomes)
			if err != nil {
				return err
			}
			findings = append(findings, silenced...)
		}
		run.Findings = append(run.Findings, findings...)
	}
	// A run that lacks tests must not become the measure of the next.
	if !slices.ContainsFunc(run.Findings, func(each schema.Finding) bool { return each.Rule == schema.RuleTestNotRun && v.waivers[each.ID] == nil }) {
		if err := v.saveInventories(ctx, plan, outcomes); err != nil {
			return err
		}
	}
	return v.redThenGreen(ctx, plan, outcomes, run)
}

func (v *verification) replay(ctx context.Context, plan plan, against comparison, outcomes []check.Outcome, done map[string][]schema.Finding) ([]schema.Finding, error) {
	off := v.levels[schema.RuleTestChanged] == schema.Off && v.levels[schema.RuleTestNotRun] == schema.Off && v.levels[schema.RuleReplayUndecided] == schema.Off
	if off || against.replay.Old.Empty() {
		return nil, nil
	}
	current := plan.snapshot.Tree
	tree, err := v.tree.objects.Overlay(ctx, current, against.base, git.Overlay(against.replay.Old))
	if findings, replayed := done[tree]; err != nil || replayed || tree == current {
		return findings, err
	}
	undone, err := v.tree.objects.Diff(ctx, tree, current)
	if err != nil {
		return nil, err
	}
	setUp := slices.DeleteFunc(slices.Clone(undone), func(file git.Change) bool {
		return syntax.RoleOf(file.Path) == syntax.Test || syntax.RoleOf(file.Path) == syntax.Code
	})
	var findings []schema.Finding
	for i, now := range outcomes {
		found, err := baseline.Replay{
			Lab: v.lab(plan, i), Check: plan.affected[i], Plan: against.replay, Tree: tree, Current: current,
			Edits: project.Key(fmt.Sprint(undone)), SetUp: project.Key(fmt.Sprint(setUp)),
		}.Examine(ctx, now)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	done[tree] = findings
	return findings, nil
}

func (v *verification) compareInventories(ctx context.Context, plan plan, against comparison, outcomes []check.Outcome) ([]schema.Finding, error) {
	var findings []schema.Finding
	for i, now := range outcomes {
		if plan.affected[i].Kind == schema.KindCommand {
			continue
		}
		earlier, err := v.inventory(ctx, against.tree, plan.affected[i])
		if err != nil {
			return nil, err
		}
		found, err := baseline.Silence{Lab: v.lab(plan, i), Check: plan.affected[i], Base: against.base, Earlier: earlier, Edited: against.edited}.Examine(ctx, now)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

// inventory is what a check executed on a snapshot. It is empty if it never ran there.
func (v *verification) inventory(ctx context.Context, snapshot func() (string, error), each schema.Check) (baseline.Inventory, error) {
	tree, err := snapshot()
	if err != nil {
		return baseline.Inventory{}, err
	}
	kept, err := v.ws.Store.Inventory(ctx, tree, config.Digest([]schema.Check{each}))
	return baseline.Inventory(kept), err
}

func (v *verification) saveInventories(ctx context.Context, plan plan, outcomes []check.Outcome) error {
	for i, now := range outcomes {
		if inventory, whole := baseline.InventoryOf(now); whole {
			if err := v.ws.Store.SaveInventory(ctx, plan.snapshot.Tree, config.Digest(plan.affected[i:i+1]), store.Inventory(inventory)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *verification) redThenGreen(ctx context.Context, plan plan, outcomes []check.Outcome, run *store.Run) error {
	if len(plan.comparisons) == 0 || plan.comparisons[0].replay.New.Empty() || v.levels[schema.RuleNeverRed] == schema.Off {
		return nil
	}
	branch := plan.comparisons[0]
	trial := baseline.RedGreen{IsNew: branch.replay.IsNew, Tree: sync.OnceValues(func() (string, error) {
		return v.tree.objects.Overlay(ctx, branch.base, plan.snapshot.Tree, git.Overlay(branch.replay.New))
	})}
	for i, now := range outcomes {
		if trial.Lab = v.lab(plan, i); now.Status == schema.CheckPassed {
			if err := trial.Examine(ctx, plan.affected[i], now); err != nil {
				return err
			}
		}
	}
	if trial.Tally.NewTests > 0 {
		run.RedGreen, run.Findings = &trial.Tally, append(run.Findings, trial.Findings()...)
	}
	return nil
}
