package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	maxSummaryBytes = 500
	maxTags         = 20
)

// End closes a loop and records its episode. Ending it again changes nothing.
func End(ctx context.Context, finder *workspace.Finder, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	loop, db, err := finder.FindLoop(ctx, args.SessionID)
	if err == nil && loop.End == nil {
		loop, err = closeLoop(ctx, db, loop.ID, args, currentTree(ctx, finder, loop))
	}
	if err != nil {
		return schema.LoopEnded{}, err
	}
	learned, err := memory.Learned(ctx, db, loop.TaskType, loop.ModelID)
	return schema.LoopEnded{
		SessionID: loop.ID, Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID,
		Status: loop.End.Status, StopReason: loop.StopReason, StepsRun: len(loop.Steps),
		Converged: loop.End.Converged, FinalScore: lastStep(loop).Score, Learned: learned, Guidance: endGuidance(*loop.End),
	}, err
}

// currentTree is "" if the tree cannot be read, as when its worktree is gone.
// Giving up must always work, and an unknown tree is never a verified one.
func currentTree(ctx context.Context, finder *workspace.Finder, loop store.Loop) string {
	if loop.Start == nil {
		return ""
	}
	ws, err := reopen(ctx, finder, loop)
	if err != nil {
		return ""
	}
	now, _ := verify.Now(ctx, ws)
	return now.Tree
}

func lastStep(loop store.Loop) store.StepMark {
	if len(loop.Steps) == 0 {
		return store.StepMark{Status: schema.Unverified}
	}
	return loop.Steps[len(loop.Steps)-1]
}

func closeLoop(ctx context.Context, db *store.Store, id string, args schema.LoopEndArgs, tree string) (closed store.Loop, err error) {
	steps, err := db.Steps(ctx, id)
	if err != nil {
		return closed, err
	}
	err = db.UpdateLoop(ctx, id, func(loop *store.Loop) (change store.LoopChange, _ error) {
		if loop.End == nil {
			settle(loop, args, tree)
			change.Episode = new(episode(*loop, steps, args.Reason))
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

func episode(loop store.Loop, steps []store.Step, reason string) schema.Episode {
	last := lastStep(loop)
	record := schema.Episode{
		EpisodeType: "agent_loop", Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID,
		Status: loop.End.Status, Converged: loop.End.Converged, ScoreFinal: last.Score,
		StepsUsed: len(loop.Steps), StopReason: loop.StopReason,
	}
	if last.Tree != "" {
		record.ArtifactRef = "tree:" + last.Tree
	} else if last.TextDigest != "" {
		record.ArtifactRef = "sha256:" + last.TextDigest
	}

	tests, files := failedOnTheWay(steps)
	record.Tags = append([]string{}, files...)
	parts := []string{fmt.Sprintf("Ended %s after %s.", record.Status, check.Count(record.StepsUsed, "step"))}
	if len(tests) > 0 {
		parts = append(parts, "Failed: "+verify.Some(tests)+".")
	}
	if reason == "" && len(steps) > 0 {
		reason = cmp.Or(steps[len(steps)-1].Note, steps[len(steps)-1].Output)
	}
	if said := strings.Fields(memory.Clip(reason, 2*maxSummaryBytes)); len(said) > 0 {
		parts = append(parts, "The agent said: "+strings.Join(said, " "))
	}
	record.Summary = memory.Clip(strings.Join(parts, " "), maxSummaryBytes)
	return record
}

// failedOnTheWay lists the first tests that failed in any step, and their files.
func failedOnTheWay(steps []store.Step) (tests, files []string) {
	add := func(list []string, item string) []string {
		if item == "" || len(list) == maxTags || slices.Contains(list, item) {
			return list
		}
		return append(list, item)
	}
	for _, step := range steps {
		for _, result := range step.Result.Checks {
			if result.Cause == schema.CauseExitCode {
				tests = add(tests, result.Name)
				continue
			}
			for _, failure := range result.Failures {
				tests, files = add(tests, failure.Name), add(files, failure.File)
			}
		}
	}
	return tests, files
}
