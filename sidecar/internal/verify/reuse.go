package verify

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// passSubject is all that must be the same for a pass to be reused.
func (v *verification) passSubject(each schema.Check, tree string) string {
	return fmt.Sprint(tree, config.Digest([]schema.Check{each}), project.Key(fmt.Sprint(v.policy.Env, v.commit, schema.Version, check.Encoding)))
}

func (v *verification) reuseOrRun(ctx context.Context, lab baseline.Lab, each schema.Check, tree string) (outcome check.Outcome, err error) {
	var kept []byte
	if v.request.Reuse {
		if kept, err = v.ws.Store.Pass(ctx, v.ws.Root, each.Name, v.passSubject(each, tree)); err != nil {
			return outcome, err
		}
	}
	if len(kept) == 0 {
		return lab(ctx, baseline.Trial{Check: each})
	}
	outcome, err = check.Decode(kept)
	outcome.Reused = true
	return outcome, err
}

// passes keeps each passing check's first outcome, so that reuse judges flaky and
// known failures afresh. Any other result takes the check's last pass back.
func (v *verification) passes(plan plan, run store.Run, firsts []check.Outcome) ([]store.Pass, error) {
	var passes []store.Pass
	for i, result := range run.Results {
		pass := store.Pass{Check: result.Name}
		if result.Status == schema.CheckPassed && len(run.Moving) == 0 {
			if firsts[i].Reused {
				continue
			}
			var err error
			if pass.Outcome, err = firsts[i].Encode(); err != nil {
				return nil, err
			}
			pass.Subject = v.passSubject(plan.affected[i], run.Tree)
		}
		passes = append(passes, pass)
	}
	return passes, nil
}

func passedWhole(run store.Run) bool {
	return len(run.Moving) == 0 && !slices.ContainsFunc(run.Results, func(result schema.CheckResult) bool { return result.Status != schema.CheckPassed })
}

func reused(run store.Run) store.Run {
	run.Rewritten = nil
	for i := range run.Results {
		run.Results[i].Reused = true
	}
	return run
}

func allReused(outcomes []check.Outcome) bool {
	return !slices.ContainsFunc(outcomes, func(each check.Outcome) bool {
		return !each.Reused || each.Failed > 0 || each.Status != schema.CheckPassed
	})
}
