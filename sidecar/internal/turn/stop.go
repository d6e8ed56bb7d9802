package turn

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/process"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

// copyWindow is how long after one copy of a hook a host may fire another.
const copyWindow = time.Minute

// StopLock names what the copies of a conversation's stop hook take turns on.
func StopLock(root, conversation string) string { return "stop " + root + " " + conversation }

func (v visit) stop(ctx context.Context) (Reply, error) {
	turn, err := v.ws.Store.Turn(ctx, v.ws.Root, v.Conversation)
	if err != nil {
		return Reply{}, err
	}
	tree, err := verify.Tree(ctx, v.ws)
	if err != nil {
		return Reply{}, err
	}
	if isIdle(turn, tree) && !turn.Carried {
		return v.letGoIdle(ctx)
	}

	waiting, cancel := context.WithDeadline(ctx, v.Deadline)
	defer cancel()
	lock, err := v.ws.Project.Lock(waiting, StopLock(v.ws.Root, v.Conversation), func() {})
	if waiting.Err() != nil {
		return Reply{}, nil // the other copy answers
	} else if err != nil {
		return Reply{}, err
	}
	defer lock.Close()
	if turn, err = v.ws.Store.Turn(ctx, v.ws.Root, v.Conversation); err != nil || v.repeats(turn.LastStop, tree) {
		return Reply{}, err
	}
	return v.judge(ctx, turn, tree)
}

func isIdle(turn store.Turn, tree string) bool { return turn.Start != nil && turn.Start.Tree == tree }

// repeats reports a second copy of a stop that has been answered.
func (v visit) repeats(last *store.Stop, tree string) bool {
	if last == nil {
		return false
	}
	sameStop := last.Tree == tree && last.Continued == v.Continued && last.Copy != v.Copy && v.Arrived.Sub(last.Answered) < copyWindow
	return sameStop || v.Arrived.Before(last.Answered)
}

func (v visit) letGoIdle(ctx context.Context) (reply Reply, err error) {
	var leftOpen string
	err = v.update(ctx, func(turn *store.Turn) {
		if reply = v.collect(turn); turn.Job != nil {
			reply.Notice = stillRunning
		} else {
			leftOpen = turn.LoopID
		}
		endTurn(turn, turn.Start)
	})
	return reply, errors.Join(err, v.release(ctx, leftOpen))
}

// endTurn keeps the count of blocks, which only a prompt resets: another tool's hook may send the agent back.
func endTurn(turn *store.Turn, next *store.Moment) {
	turn.Start, turn.Open, turn.Carried, turn.LoopID, turn.Response, turn.Echo = next, false, false, "", "", false
	turn.Waiting = false
}

func (v visit) judge(ctx context.Context, turn store.Turn, tree string) (Reply, error) {
	said, heard, err := v.lastSaid(ctx, turn)
	if err != nil {
		return Reply{}, err
	}
	claimsSuccess := claim.Read(said).Success
	if v.Waiting && !claimsSuccess {
		return Reply{}, nil // the work is half done, and nobody says otherwise
	}
	start, err := v.startOf(ctx, turn)
	if err != nil {
		return Reply{}, err
	}
	// With no start on record, or work from before it, a claim is checked even so.
	if unseenWork := turn.Start == nil || turn.Carried; start.Tree == tree && (!claimsSuccess || !unseenWork) {
		return v.letGoIdle(ctx)
	}
	job := store.Job{
		ID: rand.Text(), Host: v.Host, Model: v.Model, Goal: turn.Goal, LoopID: turn.LoopID,
		Said: said, Start: start, Tree: tree, Until: v.waitUntil(claimsSuccess),
	}
	var earlier Reply
	if err := v.update(ctx, func(turn *store.Turn) {
		earlier = v.collect(turn)
		if !turn.Prompted && !turn.Open && !v.Continued {
			turn.Blocks, turn.AskedReview = 0, false // nothing else marks a new turn here
		}
		turn.Start, turn.Open, turn.Heard, turn.Job = &start, true, heard, &job
	}); err != nil {
		return Reply{}, err
	}
	ended, err := v.await(ctx, job)
	if err != nil {
		return Reply{}, err
	}
	reply, err := v.conclude(context.WithoutCancel(ctx), job, ended)
	return merge([]Reply{{Notice: earlier.Notice}, reply}), err
}

// startOf falls back on HEAD, as when the checks were approved in the middle of a turn.
func (v visit) startOf(ctx context.Context, turn store.Turn) (store.Moment, error) {
	if turn.Start != nil {
		return *turn.Start, nil
	}
	return verify.AtHead(ctx, v.ws)
}

// waitUntil keeps a slow suite from stalling the turns that claim nothing.
func (v visit) waitUntil(claimsSuccess bool) time.Time {
	file, _ := config.Load(v.ws.Root) // the verdict reports a file that cannot be read
	wait, _ := config.HookWait(file)
	if until := v.Arrived.Add(wait); !claimsSuccess && until.Before(v.Deadline) {
		return until
	}
	return v.Deadline
}

// await has another process do the job, so that it can go on without us. It reports whether that ended in time.
func (v visit) await(ctx context.Context, job store.Job) (ended bool, err error) {
	worker, err := process.Detach(v.ws.Root, append(v.worker[:len(v.worker):len(v.worker)], v.ws.Root, v.Conversation, job.ID)...)
	if err != nil {
		return false, fmt.Errorf("cannot start the checks: %w", err)
	}
	select {
	case <-worker:
		return true, nil
	case <-time.After(time.Until(job.Until)):
	case <-ctx.Done():
	}
	return false, nil
}

// conclude blocks the agent or lets it go, by what became of the job.
func (v visit) conclude(ctx context.Context, started store.Job, ended bool) (reply Reply, err error) {
	head, err := v.ws.Repo.Head(ctx)
	if err != nil {
		return Reply{}, err
	}
	var over string
	err = v.update(ctx, func(turn *store.Turn) {
		job := turn.Job
		if job == nil || job.ID != started.ID || job.Abandoned {
			return // a new prompt has come meanwhile
		}
		now := store.Moment{Tree: job.Tree, Head: head, At: time.Now()}
		turn.Job, turn.Response, over = nil, "", job.LoopID
		switch {
		case job.Verdict != nil && v.Unstoppable:
			now.Tree, reply.Notice = job.Verdict.Tree, receipt(*job.Verdict)
		case job.Verdict != nil:
			now.Tree, reply = job.Verdict.Tree, decide(turn, *job.Verdict)
		case job.Problem != "" || ended:
			reply.Notice = Unverified(cmp.Or(job.Problem, workerDied))
		default:
			job.Abandoned, turn.Job, over, reply.Notice = true, job, "", stillRunning
		}
		turn.LastStop = &store.Stop{Tree: now.Tree, Copy: v.Copy, Continued: v.Continued, Answered: now.At}
		if reply.Block != "" {
			// Carried, so that undoing the work does not let the same claim through.
			turn.LoopID, turn.Echo, turn.Carried, over = job.LoopID, v.Echoes, true, ""
		} else {
			endTurn(turn, &now)
		}
	})
	return reply, errors.Join(err, v.release(ctx, over))
}
