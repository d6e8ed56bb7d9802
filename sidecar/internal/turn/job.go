package turn

import (
	"cmp"
	"context"
	"errors"
	"time"

	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const workerDied = "the process that ran the checks ended without a verdict"

// Work does a stop's job, in the process that the hook started for it. It leaves
// the result with the conversation, for that hook or a later one.
func Work(ctx context.Context, ws *workspace.Workspace, conversation, id string, loadCritic func() (verify.Critic, error)) error {
	turn, err := ws.Store.Turn(ctx, ws.Root, conversation)
	if err != nil || turn.Job == nil || turn.Job.ID != id {
		return err
	}
	job := *turn.Job
	request := verify.Request{Reuse: true, Unattended: &store.Moment{Tree: job.Tree, At: job.Until}}
	if request.Critic, err = loadCritic(); err == nil {
		err = run(ctx, ws, &job, request)
	}
	if err != nil {
		job.Verdict, job.Problem = nil, workspace.Explain(err).Error()
	}

	ctx = context.WithoutCancel(ctx)
	awaited := false
	err = ws.Store.UpdateTurn(ctx, ws.Root, conversation, func(turn *store.Turn) {
		if turn.Job != nil && turn.Job.ID == id {
			turn.Job.Said, turn.Job.LoopID, turn.Job.Verdict, turn.Job.Problem = "", job.LoopID, job.Verdict, job.Problem
			awaited = !turn.Job.Abandoned
		}
	})
	if awaited || job.LoopID == "" {
		return err
	}
	return errors.Join(err, loop.Release(ctx, ws, job.LoopID))
}

func run(ctx context.Context, ws *workspace.Workspace, job *store.Job, request verify.Request) error {
	verdict, loopID, err := loop.Observe(ctx, ws, loop.Turn{
		LoopID: job.LoopID, Host: job.Host, Model: job.Model, Goal: job.Goal, Start: job.Start, Said: job.Said,
	}, request)
	job.Verdict, job.LoopID = &verdict, cmp.Or(loopID, job.LoopID)
	return err
}

// collect takes an earlier stop's job off a conversation once it has ended, and reports it.
func (v visit) collect(turn *store.Turn) Reply {
	const startUp = 10 * time.Second
	job := turn.Job
	var reply Reply
	switch {
	case job == nil:
		return reply
	case job.Verdict != nil:
		reply = lateReport(*job.Verdict)
	case job.Problem != "":
		reply.Notice = lateProblem(job.Problem)
	case time.Since(job.Until) < startUp || verify.Busy(v.ws):
		return reply
	default:
		reply.Notice = lateProblem(workerDied)
	}
	turn.Job, turn.LoopID = nil, cmp.Or(turn.LoopID, job.LoopID)
	return reply
}
