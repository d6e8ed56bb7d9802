package loop

import (
	"cmp"
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// End closes a loop and records its episode. Ending it again changes nothing.
func End(ctx context.Context, finder *workspace.Finder, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	loop, db, err := finder.FindLoop(ctx, args.SessionID)
	if err == nil && loop.End == nil {
		ws, tree := currentTree(ctx, finder, loop)
		loop, err = closeLoop(ctx, db, loop.ID, args, tree, workOf(ctx, ws, loop, tree))
	}
	if err != nil {
		return schema.LoopEnded{}, err
	}
	vetoes, err := db.Vetoes(ctx)
	if err != nil {
		return schema.LoopEnded{}, err
	}
	heed(&loop, vetoes)
	model, err := memory.Model(ctx, db, loop.Pair())
	if err != nil {
		return schema.LoopEnded{}, err
	}
	return ended(loop, model.Learned()), nil
}

func ended(loop store.Loop, learned schema.Learned) schema.LoopEnded {
	return schema.LoopEnded{
		SessionID: loop.ID, Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID,
		Status: loop.End.Status, StopReason: loop.StopReason, StepsRun: len(loop.Steps),
		Converged: loop.End.Converged, FinalScore: lastStep(loop).Score, Learned: learned, Guidance: endGuidance(*loop.End),
	}
}

// currentTree is nil and "" if the tree cannot be read, as when its worktree is gone.
// Giving up must always work, and an unknown tree is never a verified one.
func currentTree(ctx context.Context, finder *workspace.Finder, loop store.Loop) (*workspace.Workspace, string) {
	if loop.Start == nil {
		return nil, ""
	}
	ws, err := reopen(ctx, finder, loop)
	if err != nil {
		return nil, ""
	}
	now, _ := verify.Now(ctx, ws)
	return ws, now.Tree
}

func lastStep(loop store.Loop) store.StepMark {
	if len(loop.Steps) == 0 {
		return store.StepMark{Status: schema.Unverified}
	}
	return loop.Steps[len(loop.Steps)-1]
}

func closeLoop(ctx context.Context, db *store.Store, id string, args schema.LoopEndArgs, tree string, done work) (closed store.Loop, err error) {
	steps, err := db.Steps(ctx, id)
	if err != nil {
		return closed, err
	}
	vetoes, err := db.Vetoes(ctx)
	if err != nil {
		return closed, err
	}
	err = db.UpdateLoop(ctx, id, func(loop *store.Loop) (change store.LoopChange, _ error) {
		if loop.End == nil {
			settle(loop, args, tree)
			heed(loop, vetoes)
			change.Episode, change.Learn = new(episode(*loop, steps, done, args.Reason)), lesson(*loop)
		}
		closed = *loop
		return change, nil
	})
	return closed, err
}

func settle(loop *store.Loop, args schema.LoopEndArgs, tree string) {
	last := lastStep(*loop)
	gaveUp := args.Converged != nil && !*args.Converged
	end := store.LoopEnd{Status: last.Status, Converged: last.Passed && !gaveUp}
	if loop.Start != nil && len(loop.Steps) > 0 && tree != cmp.Or(last.Tree, loop.Start.Tree) {
		end = store.LoopEnd{Status: schema.Unverified, Stale: true}
	}
	loop.End = &end
	if gaveUp {
		loop.StopReason = cmp.Or(loop.StopReason, schema.StopGaveUp)
	}
	loop.StopReason = cmp.Or(loop.StopReason, schema.StopEnded)
}

// heed fails an ended loop whose tree a reviewer has vetoed since it passed.
func heed(loop *store.Loop, vetoes store.Vetoes) {
	if status := vetoes.Over(loop.End.Status, lastStep(*loop).Tree); status != loop.End.Status {
		loop.End = &store.LoopEnd{Status: status, Vetoed: true}
	}
}
