// Package verify is the one path to a verdict: it snapshots the tree, runs the
// checks that the change can affect, and judges the evidence.
package verify

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Request says what to verify. Its zero value runs only approved checks and
// waits for them.
type Request struct {
	// Since names the branch or commit that the change left. Default: the default branch.
	Since string
	// Start is where the tree stood when a loop began: a second base.
	Start *store.Moment
	// Unapproved, if set, lets checks run without approval, and is shown them first.
	// It is for a command that a person typed.
	Unapproved func(schema.ConfigReport)
	// Progress is told how the run is going. It may be called after Run has returned.
	Progress func(Progress)
	// Patience, if set, limits how long the caller waits.
	Patience *Patience
}

// Progress is the state of the check that is running.
type Progress struct {
	// Check is empty while another process's run is awaited.
	Check                   string
	Number, Total           int
	Passed, Failed, Skipped int
}

func (p Progress) String() string {
	if p.Check == "" {
		return "waiting for a run that is already under way"
	}
	text := fmt.Sprintf("running %s (%d of %d)", p.Check, p.Number, p.Total)
	if p.Passed+p.Failed+p.Skipped > 0 {
		text += fmt.Sprintf(": %d passed, %d failed", p.Passed, p.Failed)
	}
	return text
}

// insideVariable holds the root being verified, in the environment of its checks.
const insideVariable = "LOOPLLM_VERIFYING"

type verification struct {
	ws      *workspace.Workspace
	request Request
	policy  Policy
	tree    *workingTree
}

// Run gives and records the verdict on a workspace's tree.
func Run(ctx context.Context, ws *workspace.Workspace, request Request) (schema.Verdict, error) {
	if os.Getenv(insideVariable) == ws.Root {
		return schema.Verdict{}, errors.New("a check cannot verify the tree that it is checking; remove that call from the check")
	}
	if request.Progress == nil {
		request.Progress = func(Progress) {}
	}
	v := &verification{ws: ws, request: request}
	var err error
	if v.policy, err = ReadPolicy(ctx, ws.Place); err != nil {
		return schema.Verdict{}, err
	}
	if v.tree, err = openTree(ws); err != nil {
		return schema.Verdict{}, err
	}
	if v.policy.Approval == nil && request.Unapproved != nil {
		request.Unapproved(v.policy.Report())
	}
	gathered, err := v.gather(ctx)
	if err != nil {
		return schema.Verdict{}, err
	}
	verdict, err := v.judge(ctx, gathered)
	if err != nil {
		return schema.Verdict{}, err
	}
	record := store.RecordedVerdict{Verdict: verdict, ChecksDigest: config.Digest(v.policy.Checks)}
	return verdict, ws.Store.AddVerdict(ctx, record, request.Patience.waiter())
}

func (v *verification) mayRun() bool { return v.policy.Approval != nil || v.request.Unapproved != nil }

// plan is a snapshot and the checks that it calls for.
type plan struct {
	snapshot             snapshot
	change               change
	affected, unaffected []schema.Check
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
	group.Go(func() (err error) { taken, err = v.tree.snapshot(both); return err })
	group.Go(func() (err error) { found, err = v.findBase(both); return err })
	if err := group.Wait(); err != nil {
		return plan{}, err
	}
	return v.planFor(ctx, found, taken)
}

func (v *verification) planFor(ctx context.Context, base base, taken snapshot) (plan, error) {
	change, err := v.findChange(ctx, base, taken.Tree)
	if err != nil {
		return plan{}, err
	}
	next := plan{snapshot: taken, change: change}
	next.affected, next.unaffected = check.Select(v.policy.Checks, nil, change.scope())
	if len(next.unaffected) > 0 && v.policy.Source != schema.SourceDetected {
		// A package may have gained a dependency since its paths were written.
		detected, _, err := Detect(ctx, v.ws.Place)
		if err != nil {
			return plan{}, err
		}
		next.affected, next.unaffected = check.Select(v.policy.Checks, detected, change.scope())
	}
	return next, nil
}
