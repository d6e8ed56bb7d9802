package turn

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

const keptGoalBytes = 2 << 10

func (v visit) update(ctx context.Context, change func(*store.Turn)) error {
	return v.ws.Store.UpdateTurn(ctx, v.ws.Root, v.Conversation, change)
}

// start records the tree, but never in the middle of a turn.
func (v visit) start(ctx context.Context) error {
	now, err := verify.Now(ctx, v.ws)
	if err != nil {
		return err
	}
	return v.update(ctx, func(turn *store.Turn) {
		if !turn.Open && !turn.Waiting {
			turn.Start = &now
		}
	})
}

// prompt starts a turn, unless it is our own block coming back.
func (v visit) prompt(ctx context.Context) (Reply, error) {
	turn, err := v.ws.Store.Turn(ctx, v.ws.Root, v.Conversation)
	if err != nil {
		return Reply{}, err
	}
	if turn.Open && (v.Continued || turn.Echo || turn.Blocks > 0 && strings.Contains(v.Prompt, blockOpening)) {
		return Reply{}, v.update(ctx, func(turn *store.Turn) { turn.Echo, turn.Response = false, "" })
	}
	now, err := verify.Now(ctx, v.ws)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	var leftOpen string
	err = v.update(ctx, func(turn *store.Turn) {
		reply, leftOpen = v.collect(turn), turn.LoopID
		start := &now
		if turn.Waiting && turn.Start != nil {
			start = turn.Start
		}
		*turn = store.Turn{
			Start: start, Prompted: true, Open: true, BlockedTrees: turn.BlockedTrees, Job: turn.Job,
			Goal:    cmp.Or(memory.Keep(strings.TrimSpace(v.Prompt), keptGoalBytes), turn.Goal),
			Carried: turn.Open && turn.Start != nil && (turn.Carried || turn.Start.Tree != start.Tree),
		}
		if turn.Job != nil {
			turn.Job.Abandoned, leftOpen = true, ""
		}
	})
	return reply, errors.Join(err, v.release(ctx, leftOpen), verify.Overtake(ctx, v.ws, now.Tree))
}

func (v visit) release(ctx context.Context, loopID string) error {
	if loopID == "" {
		return nil
	}
	return loop.Release(ctx, v.ws, loopID)
}

// forget keeps what happens during a pause from being laid at the door of a later turn.
func (v visit) forget(ctx context.Context) error {
	var leftOpen string
	err := v.update(ctx, func(turn *store.Turn) { leftOpen, *turn = turn.LoopID, store.Turn{} })
	return errors.Join(err, v.release(ctx, leftOpen))
}
