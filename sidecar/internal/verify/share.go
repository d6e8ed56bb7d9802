package verify

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/project"
)

// ErrStillRunning means that the caller's patience ran out before the checks
// did. They go on, and the same waiter's next call gets their result.
var ErrStillRunning = errors.New("the checks are still running")

// Patience is for a caller that must answer within a time.
type Patience struct {
	Limit time.Duration
	// Waiter names the caller from one call to the next, in any process.
	Waiter string
	// Background carries on the run when the caller has gone.
	Background *Background
}

func (p *Patience) waiter() string {
	if p == nil {
		return ""
	}
	return p.Waiter
}

// Background owns the runs that outlast their callers.
type Background struct {
	ctx    context.Context
	cancel context.CancelFunc
	runs   sync.WaitGroup
}

// NewBackground makes a Background whose runs end with ctx.
func NewBackground(ctx context.Context) *Background {
	background := &Background{}
	background.ctx, background.cancel = context.WithCancel(ctx)
	return background
}

// Close kills the runs and waits for them.
func (b *Background) Close() {
	b.cancel()
	b.runs.Wait()
}

// waitExpiry is how long a result is held for a waiter that does not come back.
const waitExpiry = 30 * time.Minute

// await gets the verdict. A working tree has one run at a time, and a caller
// takes the result of any run that ends on its tree after it first asked.
func (v *verification) await(ctx context.Context) (schema.Verdict, error) {
	if !v.mayRun() || len(v.policy.Checks) == 0 {
		plan, err := v.survey(ctx)
		if err != nil {
			return schema.Verdict{}, err
		}
		return v.judge(ctx, evidence{plan: plan})
	}
	last, err := v.ws.Store.LastRun(ctx, v.ws.Root)
	if err != nil {
		return schema.Verdict{}, err
	}
	if v.request.Patience == nil {
		return v.decideInTurn(ctx, ctx, last.Number)
	}
	return v.awaitWithin(ctx, *v.request.Patience, last.Number)
}

func (v *verification) awaitWithin(ctx context.Context, patience Patience, afterRun int64) (schema.Verdict, error) {
	earlier, err := v.ws.Store.Wait(ctx, v.ws.Root, patience.Waiter, time.Now().Add(-waitExpiry))
	if err != nil {
		return schema.Verdict{}, err
	} else if earlier != nil {
		afterRun, v.cameBack = *earlier, true
	}
	waiting, cancel := context.WithTimeout(ctx, patience.Limit)
	defer cancel()
	var verdict schema.Verdict
	done := make(chan error, 1)
	patience.Background.runs.Go(func() {
		var err error
		verdict, err = v.decideInTurn(waiting, patience.Background.ctx, afterRun)
		done <- err
	})
	comeBack := ErrStillRunning
	select {
	case err := <-done:
		if errors.Is(err, ErrAskCaller) {
			comeBack = err
		} else if err == nil || waiting.Err() == nil {
			return verdict, err
		}
	case <-waiting.Done():
	}
	// A host that gives up on a call cancels it, and the agent then calls again.
	if err := v.ws.Store.SaveWait(context.WithoutCancel(ctx), v.ws.Root, patience.Waiter, afterRun); err != nil {
		return schema.Verdict{}, err
	}
	return schema.Verdict{}, comeBack
}

// decideInTurn waits its turn until waiting ends. Once it has its turn, only ctx stops it.
func (v *verification) decideInTurn(waiting, ctx context.Context, afterRun int64) (schema.Verdict, error) {
	lock, err := v.takeTurn(waiting, runLock(v.ws.Root), v.wantTree)
	if err != nil {
		return schema.Verdict{}, err
	}
	defer lock.Close()
	ClearAbandoned(v.ws.Project, v.ws.Root)
	v.publishProgress(ctx)
	ctx, stop := v.untilOvertaken(ctx)
	defer stop()
	var verdict schema.Verdict
	gathered, err := v.shareOrRun(ctx, afterRun)
	if err == nil {
		verdict, err = v.judge(ctx, gathered)
	}
	if err != nil && errors.Is(context.Cause(ctx), ErrOvertaken) {
		err = ErrOvertaken
	}
	return verdict, err
}

func (v *verification) shareOrRun(ctx context.Context, afterRun int64) (evidence, error) {
	plan, err := v.survey(ctx)
	if err != nil {
		return evidence{}, err
	}
	last, err := v.ws.Store.LastRun(ctx, v.ws.Root)
	if err != nil {
		return evidence{}, err
	}
	if last.Tree == plan.snapshot.Tree && last.ChecksDigest == v.runDigest(plan) {
		// A run under which files kept changing did not see this tree. It serves only a waiter, who would else ask for ever.
		if last.Number > afterRun && (len(last.Moving) == 0 || v.cameBack) {
			return evidence{plan: plan, run: last}, nil
		} else if v.request.ReuseTrials && passedWhole(last) {
			return evidence{plan: plan, run: reused(last)}, nil
		}
	}
	return v.runUntilSettled(ctx, plan)
}

// runDigest identifies everything but the tree that decides what a run finds.
func (v *verification) runDigest(plan plan) string {
	var bases []string
	for _, each := range plan.comparisons {
		bases = append(bases, each.base)
	}
	return config.Digest(plan.affected) + project.Key(fmt.Sprint(v.policy.Env, v.commit, bases, v.levels, len(v.waivers)))
}

// takeTurn waits for a lock. It calls busy first if another process has it.
func (v *verification) takeTurn(ctx context.Context, name string, busy func(context.Context)) (*flock.Flock, error) {
	return v.ws.Project.Lock(ctx, name, func() {
		v.request.Progress(Progress{Doing: "waiting for a run that is already under way"})
		busy(ctx)
	})
}
