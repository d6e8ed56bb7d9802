// Package refine has a model write a text, judges it as any text loop is
// judged, and asks again with what it lacked. It runs no check, so nothing
// that it returns is verified.
package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Job is where and with what a refinement is done.
type Job struct {
	Finder    *workspace.Finder
	Workspace *workspace.Workspace
	Models    Models
	// Clarify, if set, puts the prompt's open questions to the user. It is called once the arguments are known to be good.
	Clarify func() (schema.TaskSpec, error)
	// Progress may be nil.
	Progress func(verify.Progress)
}

// Refine writes one text until it passes or a guard stops it. A model that
// fails is a result and not an error, so that the best draft is not lost.
func Refine(ctx context.Context, job Job, args schema.RefineArgs) (schema.Refined, error) {
	b, err := job.brief(args)
	if err != nil {
		return schema.Refined{}, err
	} else if !job.Models.AtHand() {
		return leftToAgent(writeYourself(b)), nil
	}
	return job.carryOut(ctx, b, writeYourself(b), func(r *run) error { return r.write(ctx, r.whole, b) })
}

func (j Job) brief(args schema.RefineArgs) (brief, error) {
	spec, err := prompt.Spec(args.Prompt)
	if err != nil {
		return brief{}, err
	}
	b, err := newBrief(spec, args)
	if err == nil && j.Clarify != nil && j.Models.AtHand() {
		if spec, err = j.Clarify(); err == nil {
			b, err = newBrief(spec, args)
		}
	}
	b.loop.ModelID = cmp.Or(j.Models.name, j.Models.via)
	return b, err
}

// write drafts a task's text, and stores the best so far after each draft.
func (r *run) write(ctx context.Context, task *schema.PipelineTask, b brief) error {
	// Only the whole is shown to the critic and remembered. A part's easy pass would teach nothing true.
	critic, remembered := verify.Critic{}, task == r.whole && !r.Models.IsDryRun()
	if remembered {
		critic = r.Models.critic
	}
	drafts, err := loop.NewDrafts(r.Workspace.Root, b.loop)
	if err != nil {
		return err
	}
	if err := r.move(ctx, task, schema.PipelineInProgress, ""); err != nil {
		return err
	}
	for question, number := b.firstPrompt(), 1; ; number++ {
		r.report(task, fmt.Sprintf("writing draft %d", number))
		draft, cutOff, err := r.Models.draft(ctx, question)
		if err != nil {
			return r.modelFailed(ctx, task, noAnswer{err})
		}
		if remembered && number == 1 {
			// The task names the loop first, so that no crash leaves it open for good.
			task.SessionID, task.Result.SessionID, task.Result.Output = drafts.ID(), drafts.ID(), draft
			if err := errors.Join(r.save(ctx, task), drafts.Record(ctx, r.Workspace.Store)); err != nil {
				return err
			}
		}
		r.report(task, fmt.Sprintf("judging draft %d", number))
		judged, err := drafts.Step(ctx, draft, b.measure(draft, cutOff), critic)
		if err != nil {
			return err
		}
		if keepBest(task.Result, draft, judged); !remembered {
			task.Result.CDVModeReason = "The critic reads neither a part nor a dry run."
		}
		if reason, message := b.exit(judged); reason != "" {
			return r.conclude(ctx, task, reason, message)
		}
		if err := r.save(ctx, task); err != nil {
			return err
		}
		question = b.retryPrompt(draft, judged)
	}
}

// exit says why a draft is the last, or returns "".
func (b brief) exit(judged schema.StepResult) (reason, message string) {
	switch {
	case judged.Passed:
		return string(judged.StopReason), "The text meets what was asked. No check was run, so it is not verified."
	case judged.StepsUsed == b.iterations:
		return schema.ExitMaxIterations, "The text still falls short after " + plain.Count(judged.StepsUsed, "draft") + "."
	case judged.StopReason == schema.StopRepetition:
		return string(judged.StopReason), "The model repeated an earlier draft."
	}
	return string(judged.StopReason), judged.Reason
}

// keepBest prefers a pass, then the higher score, then fewer faults, then the earlier draft.
func keepBest(result *schema.Refined, draft string, judged schema.StepResult) {
	better := cmp.Or(cmp.Compare(judged.Score, result.BestScore), cmp.Compare(len(result.Deficiencies), len(judged.Deficiencies))) > 0
	if result.TotalIterations == 0 || judged.Passed || better {
		result.Output, result.BestScore, result.Deficiencies, result.Converged = draft, judged.Score, judged.Deficiencies, judged.Passed
		result.CDVMode, result.CDVModeReason = judged.CDVMode, criticsAbsence(judged)
	}
	result.TotalIterations, result.FinalScore, result.ScoreTrajectory = judged.StepsUsed, judged.Score, judged.ScoreTrajectory
}

func criticsAbsence(judged schema.StepResult) string {
	if judged.Critic == nil && judged.ChannelAScore < 1 {
		return "The critic is not asked until the evaluators pass."
	}
	return judged.CDVModeReason
}

func emptyResult(executed schema.Executed) schema.Refined {
	return schema.Refined{
		Executed: executed, Status: schema.Unverified, CDVMode: schema.ChannelAOnly, ScoreTrajectory: []float64{}, Deficiencies: []string{},
	}
}
