package verify

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// runUntilSettled runs the checks, and once more if the tree changed under
// them, as it does under a formatter.
func (v *verification) runUntilSettled(ctx context.Context, plan plan) (evidence, error) {
	var run store.Run
	var moved []git.Change
	for attempt := 1; ; attempt++ {
		var after snapshot
		var err error
		if run.Results, err = v.runChecks(ctx, plan.affected); err != nil {
			return evidence{}, err
		}
		if after, moved, err = v.tree.settle(ctx, plan.snapshot, moved); err != nil {
			return evidence{}, err
		}
		run.Tree, run.ChecksDigest = after.Tree, v.runDigest(plan)
		timedOut := slices.ContainsFunc(run.Results, func(result schema.CheckResult) bool { return result.Cause == schema.CauseTimeout })
		again := len(moved) > 0 && attempt == 1 && !timedOut
		if after.Tree != plan.snapshot.Tree {
			if plan, err = v.replan(ctx, plan, after, again); err != nil {
				return evidence{}, err
			}
		}
		if !again {
			run.Moving = paths(moved)
			break
		}
		run.Rewritten = paths(moved)
	}
	check.PruneLogs(v.ws.Project.Logs())
	v.tree.objects.RemoveAbandoned()
	return evidence{plan: plan, run: run}, v.ws.Store.SaveRun(ctx, v.ws.Root, run, v.tree.outputs)
}

// replan moves a plan to a later snapshot. It keeps its checks unless they are to run again.
func (v *verification) replan(ctx context.Context, old plan, after snapshot, again bool) (plan, error) {
	next, err := v.planFor(ctx, old.change.base, after)
	if !again {
		next.affected, next.unaffected = old.affected, old.unaffected
	}
	return next, err
}

// runChecks runs one check at a time, because they share the tree, ports and caches.
func (v *verification) runChecks(ctx context.Context, checks []schema.Check) ([]schema.CheckResult, error) {
	results := make([]schema.CheckResult, len(checks))
	for i, each := range checks {
		var err error
		if results[i], err = v.runCheck(ctx, each, Progress{Check: each.Name, Number: i + 1, Total: len(checks)}); err != nil {
			return nil, fmt.Errorf("check %q: %w", each.Name, err)
		}
	}
	return results, nil
}

func (v *verification) runCheck(ctx context.Context, each schema.Check, progress Progress) (schema.CheckResult, error) {
	if each.Exclusive {
		lock, err := v.takeTurn(ctx, "check "+each.Name)
		if err != nil {
			return schema.CheckResult{}, err
		}
		defer lock.Close()
	}
	// The same path each time keeps the runners' build caches warm.
	scratch := v.ws.Project.Scratch(v.ws.Root)
	if err := os.RemoveAll(scratch); err != nil {
		return schema.CheckResult{}, err
	}
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return schema.CheckResult{}, err
	}
	defer os.RemoveAll(scratch)

	v.request.Progress(progress)
	logName := fmt.Sprintf("%s-%s-%s.log", time.Now().UTC().Format("20060102-150405"), strings.ToLower(rand.Text()[:4]), project.FileName(each.Name))
	return check.Run(ctx, check.Job{
		Check: each, Root: v.ws.Root, Scratch: scratch, LogFile: filepath.Join(v.ws.Project.Logs(), logName),
		Env: append(git.Environ(), "PATH="+v.policy.Path, insideVariable+"="+v.ws.Root),
		Tally: func(passed, failed, skipped int) {
			progress.Passed, progress.Failed, progress.Skipped = passed, failed, skipped
			v.request.Progress(progress)
		},
	})
}
