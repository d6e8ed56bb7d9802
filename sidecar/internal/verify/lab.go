package verify

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/coverage"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/scratch"
)

// lab runs a check as often as a verdict needs, in the working tree or a scratch checkout.
type lab struct {
	*verification
	subject snapshot
	// number is the check's place among those that run.
	number, total int
}

func (l lab) run(ctx context.Context, trial baseline.Trial) (check.Outcome, error) {
	standIn := l.subject.standIn
	forCommit := standIn != nil && trial.Tree == ""
	if forCommit {
		trial.Tree, trial.SameCode = l.subject.Tree, true
	}
	trial.SameCode = trial.SameCode && (standIn == nil || standIn.sameCode)
	outcome, err := l.try(ctx, trial)
	if doubt := outcome.Evidence.Unproven; forCommit && doubt != "" && outcome.Status == schema.CheckPassed {
		outcome.Status, outcome.Cause = schema.CheckUnverified, schema.CauseIncomplete
		outcome.Reason = "it may not have run the commit's own code (" + doubt + "); check the commit out and verify it there"
	}
	if err != nil {
		err = fmt.Errorf("check %q: %w", trial.Check.Name, err)
	}
	return outcome, err
}

func (l lab) try(ctx context.Context, trial baseline.Trial) (check.Outcome, error) {
	if trial.Check.Exclusive {
		lock, err := l.takeTurn(ctx, "check "+trial.Check.Name, func(context.Context) {})
		if err != nil {
			return check.Outcome{}, err
		}
		defer lock.Close()
	}
	progress := Progress{Doing: cmp.Or(trial.Purpose, "running"), Check: trial.Check.Name, Number: l.number, Total: l.total}
	l.request.Progress(progress)
	logName := fmt.Sprintf("%s-%s-%s.log", time.Now().UTC().Format("20060102-150405"), strings.ToLower(rand.Text()[:4]), project.FileName(trial.Check.Name))
	job := check.Job{
		Check: trial.Check, Root: l.ws.Root, Only: trial.Only, Except: trial.Except,
		Scratch: l.ws.Project.Scratch(l.ws.Root), Bytecode: l.ws.Home.Bytecode(), LogFile: filepath.Join(l.ws.Project.Logs(), logName),
		Env: append(l.policy.environ(), insideOf(l.ws.Root)),
		Tally: func(passed, failed, skipped int) {
			progress.Passed, progress.Failed, progress.Skipped = passed, failed, skipped
			l.request.Progress(progress)
		},
	}
	// The same paths each time keep the runners' build caches warm.
	checkouts := l.ws.Project.Checkouts(l.ws.Root)
	held := tenancy{Root: l.ws.Root, Checkouts: checkouts}
	if err := held.begin(l.ws.Project); err != nil {
		return check.Outcome{}, err
	}
	defer func() { _ = held.end(l.ws.Project) }() // the next run reports what cannot be removed
	if trial.Tree == "" {
		job.Sibling = l.ws.Repo.MainRoot()
		written := coverage.Watch(l.ws.Root, trial.Check)
		outcome, err := check.Run(ctx, job)
		outcome.Profiles = written()
		return outcome, err
	}
	unproven, err := l.moveToCheckout(ctx, &job, trial, checkouts)
	if err != nil {
		return check.Outcome{}, fmt.Errorf("cannot make a scratch checkout: %w", err)
	}
	outcome, err := check.Run(ctx, job)
	outcome.Evidence.Unproven = cmp.Or(unproven, outcome.Evidence.Unproven)
	return outcome, err
}

// moveToCheckout points a job at a checkout of the trial's tree, and says why
// its results could not be trusted, if so.
func (l lab) moveToCheckout(ctx context.Context, job *check.Job, trial baseline.Trial, parent string) (unproven string, err error) {
	job.Origin = l.ws.Root
	if job.Root, err = scratch.Place(l.ws.Root, parent); err != nil {
		return "", err
	}
	working := l.subject.Tree
	if l.subject.standIn != nil {
		working = l.subject.standIn.working
	}
	if err = l.tree.objects.Checkout(ctx, trial.Tree, working, job.Root); errors.Is(err, git.ErrOtherSubmodule) {
		unproven = err.Error()
	} else if err != nil {
		return "", err
	}
	ignored, err := l.ws.Repo.Ignored(ctx)
	if err != nil {
		return "", err
	}
	ignored = slices.DeleteFunc(append(ignored, l.tree.confirmedOutputs()...), l.tree.isOwnState)
	env, doubt, err := scratch.Furnish(l.ws.Root, job.Root, l.ws.Project.Cache(l.ws.Root), ignored, trial.SameCode)
	job.Env = append(append(job.Env, env...), insideOf(l.ws.Root, job.Root))
	return cmp.Or(unproven, doubt), err
}
