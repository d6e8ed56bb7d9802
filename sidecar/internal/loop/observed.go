package loop

import (
	"context"
	"errors"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Turn is an agent's work since it was given the word, as a stop hook sees it.
type Turn struct {
	// LoopID is the loop of the turn's earlier stops, if any.
	LoopID            string
	Host, Model, Goal string
	Start             store.Moment
	// Said is what the agent wants to end on.
	Said string
}

const (
	loopsSearched = 20
	// joinWindow is how long an agent's open loop can lie idle and still be its current task.
	joinWindow = time.Hour
)

// Observe judges a turn as a step: of the loop that the agent opened, else of one
// of its own. It returns that loop's id, or "" if a loop has this step already.
func Observe(ctx context.Context, ws *workspace.Workspace, turn Turn, request verify.Request) (schema.Verdict, string, error) {
	recent, err := ws.Store.RecentLoops(ctx, ws.Root, loopsSearched)
	if err != nil {
		return schema.Verdict{}, "", err
	}
	loop := joinable(recent, turn)
	request.Host, request.Start, request.Turn, request.Claim, request.Prompt = turn.Host, &turn.Start, &turn.Start, turn.Said, turn.Goal
	if loop != nil && loop.Host == "" {
		request.Goal, request.Criteria = loop.Goal, loop.Criteria
		if loop.Start.At.Before(turn.Start.At) {
			request.Start = loop.Start
		}
	}
	verdict, err := verify.Run(ctx, ws, request)
	if err != nil {
		return verdict, "", err
	}
	if submitted(recent, turn, verdict) {
		return verdict, "", nil
	}
	if loop == nil {
		if loop, err = openFor(ctx, ws, turn); err != nil {
			return verdict, "", err
		}
	}
	return verdict, loop.ID, addObserved(ctx, ws.Store, loop.ID, turn.Said, verdict)
}

func joinable(recent []store.RecentLoop, turn Turn) (found *store.Loop) {
	since := store.Timestamp(turn.Start.At.Add(-joinWindow))
	for _, each := range recent {
		switch loop := each.Loop; {
		case loop.End != nil || loop.Start == nil:
		case loop.ID == turn.LoopID:
			return &loop
		case found == nil && loop.Host == "" && each.UpdatedAt >= since:
			found = &loop
		}
	}
	return found
}

// submitted reports that the agent has had this very work verified as a step of its own.
func submitted(recent []store.RecentLoop, turn Turn, verdict schema.Verdict) bool {
	for _, each := range recent {
		if last := lastStep(each.Loop); each.Loop.Host == "" && each.UpdatedAt >= store.Timestamp(turn.Start.At) && last.Tree == verdict.Tree {
			return turn.LoopID == "" && last.Status == schema.Verified && verdict.Status == schema.Verified
		}
	}
	return false
}

func openFor(ctx context.Context, ws *workspace.Workspace, turn Turn) (*store.Loop, error) {
	if turn.Goal == "" {
		turn.Goal = "A turn whose prompt was not seen"
	}
	loop, err := Draft(schema.LoopStartArgs{Goal: turn.Goal, ModelID: turn.Model}, ws)
	if err != nil {
		return nil, err
	}
	loop.Host, loop.Start, loop.StartedAt = turn.Host, &turn.Start, turn.Start.At
	return &loop, ws.Store.AddLoop(ctx, loop)
}

// addObserved applies no guard: only the agent's own steps can stop its loop.
func addObserved(ctx context.Context, db *store.Store, id, said string, verdict schema.Verdict) error {
	args := schema.LoopStepArgs{StepOutput: said}
	scored := evaluate.Spec{}.Evaluate(said)
	addChecks(&scored, verdict)
	return db.UpdateLoop(ctx, id, func(loop *store.Loop) (store.LoopChange, error) {
		if loop.End != nil {
			return store.LoopChange{}, nil
		}
		result := conclude(*loop, args, verdict, scored)
		loop.Steps = append(loop.Steps, markOf(result, args))
		if loop.Host != "" && result.Passed {
			loop.StopReason = schema.StopGoal
		}
		describeLoop(&result, *loop)
		if result.Passed {
			result.Reason = "Goal reached."
		}
		return recordOf(result, args), nil
	})
}

// Release closes a loop when its turn is over, unless the agent opened it and may take more steps.
func Release(ctx context.Context, ws *workspace.Workspace, id string) error {
	loop, err := ws.Store.Loop(ctx, id)
	if errors.Is(err, store.ErrNoLoop) || err == nil && (loop.End != nil || loop.Host == "" && loop.StopReason == "") {
		return nil
	} else if err != nil {
		return err
	}
	_, err = closeLoop(ctx, ws.Store, id, schema.LoopEndArgs{}, lastStep(loop).Tree, workOf(ctx, ws, loop, ""))
	return err
}
