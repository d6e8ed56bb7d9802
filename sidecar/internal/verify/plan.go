package verify

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/syntax"
)

// plan is a snapshot and the checks that it calls for.
type plan struct {
	snapshot             snapshot
	change               change
	comparisons          []comparison
	affected, unaffected []schema.Check
	provenance           *provenance
	// ignored lists the files that git ignores, once the checks have run.
	ignored func() ([]string, error)
}

// evidence is a run and the plan that it followed.
type evidence struct {
	plan plan
	run  store.Run
}

func (v *verification) survey(ctx context.Context) (plan, error) {
	var taken snapshot
	var found base
	group, both := errgroup.WithContext(ctx)
	group.Go(func() (err error) { taken, err = v.subject(both); return err })
	group.Go(func() (err error) { found, err = v.findBase(both); return err })
	if err := group.Wait(); err != nil {
		return plan{}, err
	}
	return v.planFor(ctx, found, taken)
}

func (v *verification) planFor(ctx context.Context, base base, taken snapshot) (plan, error) {
	// With no merge-base, as in a shallow clone, uncommitted work can still be judged.
	from := cmp.Or(base.commit, base.head)
	branchEdits := ahead(func() ([]syntax.Edit, error) {
		if from == "" {
			return nil, nil
		}
		return v.edits(ctx, from, taken.Tree)
	})
	ends := ahead(func() ([]git.Commit, error) {
		if from == "" {
			return nil, nil
		}
		return v.ws.Repo.Log(ctx, 0, "--no-walk=unsorted", from, base.head)
	})
	branch := comparison{base: from, tree: func() (string, error) {
		commits, err := ends()
		if err != nil {
			return "", err
		}
		return commits[0].Tree, nil
	}}
	change, err := v.findChange(ctx, base, taken.Tree)
	if err != nil {
		return plan{}, err
	}
	next := plan{snapshot: taken, change: change, ignored: v.listIgnored(ctx)}
	if v.request.Reuse {
		next.ignored = ahead(next.ignored) // there may be no run to wait for
	}
	if next.comparisons, err = v.compare(ctx, change, branch, branchEdits, taken.Tree); err != nil {
		return plan{}, err
	}
	if base.commit != "" && !v.isSubset() {
		next.provenance = v.identify(ctx, ends, taken.Tree)
	}
	if len(v.request.Only) > 0 {
		return v.selectNamed(next), nil
	}
	next.affected, next.unaffected = check.Select(v.policy.Checks, nil, change.scope())
	if len(next.unaffected) > 0 && v.policy.Source != schema.SourceDetected {
		// A package may have gained a dependency since its paths were written.
		detected, _, err := Detect(ctx, v.ws.Place)
		if err != nil {
			return plan{}, err
		}
		next.affected, next.unaffected = check.Select(v.policy.Checks, detected, change.scope())
	}
	return v.keepRedChecks(ctx, next), nil
}

func (v *verification) listIgnored(ctx context.Context) func() ([]string, error) {
	return sync.OnceValues(func() ([]string, error) { return v.ws.Repo.Ignored(ctx) })
}

// rememberedVerdicts is how far back a failure keeps its check running: two full loops.
const rememberedVerdicts = 20

// keepRedChecks runs a check that was seen to fail on what its paths hold now.
// Otherwise an edit elsewhere would turn a failed verdict into a verified one.
func (v *verification) keepRedChecks(ctx context.Context, next plan) plan {
	if len(next.unaffected) == 0 {
		return next
	}
	next.unaffected = slices.DeleteFunc(next.unaffected, func(each schema.Check) bool {
		return slices.ContainsFunc(v.recent, func(earlier store.RecordedVerdict) bool {
			return v.stillFails(ctx, each, earlier.Verdict, next.snapshot.Tree)
		})
	})
	next.affected = slices.DeleteFunc(slices.Clone(v.policy.Checks), func(each schema.Check) bool {
		return slices.ContainsFunc(next.unaffected, func(skipped schema.Check) bool { return skipped.Name == each.Name })
	})
	return next
}

func (v *verification) stillFails(ctx context.Context, each schema.Check, earlier schema.Verdict, tree string) bool {
	if !slices.ContainsFunc(earlier.Checks, func(result schema.CheckResult) bool {
		return result.Name == each.Name && result.Status == schema.CheckFailed
	}) {
		return false
	}
	since, err := v.tree.objects.Diff(ctx, earlier.Tree, tree)
	return err != nil || !check.ClaimsAny(each, paths(since)) // if that tree is gone, running the check is safe
}
