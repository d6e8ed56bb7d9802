package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	channelAOnly = "channel_a_only"
	bothChannels = "conservative_dual_verify"
	selfReported = "legacy_self_report"
)

// checksPart names the checks among a step's sub-scores.
const checksPart = "checks"

const unseenRun = "The text claims that checks passed, but PromptLoop saw none run here."

// judge scores a step by the evidence, or by its text if that is all there is.
// What the agent passes in can only lower the result of the checks.
func judge(ctx context.Context, finder *workspace.Finder, loop store.Loop, args schema.LoopStepArgs, request verify.Request) (schema.StepResult, error) {
	if loop.Start == nil {
		return judgeText(ctx, loop, args, request.Critic)
	}
	ws, err := reopen(ctx, finder, loop)
	if err != nil {
		return schema.StepResult{}, err
	}
	if loop.Artifact == schema.ArtifactText && !claim.Read(args.StepOutput).Success {
		if now, err := verify.Now(ctx, ws); err != nil {
			return schema.StepResult{}, err
		} else if now.Tree == loop.Start.Tree {
			return judgeText(ctx, loop, args, request.Critic)
		}
	}
	request.Start, request.Claim, request.Goal, request.Criteria = loop.Start, args.StepOutput, loop.Goal, loop.Criteria
	verdict, err := verify.Run(ctx, ws, request)
	if err != nil {
		return schema.StepResult{}, err
	}
	scored := textSpec(loop, false).Evaluate(args.StepOutput)
	addChecks(&scored, verdict)
	return conclude(loop, args, verdict, scored), nil
}

func addChecks(scored *evaluate.Result, verdict schema.Verdict) {
	if verdict.Status == schema.Verified || verdict.SubsetPassed {
		scored.Add(checksPart, verify.ChecksScore(verdict))
	} else {
		scored.Add(checksPart, verify.ChecksScore(verdict), verdict.Summary)
	}
}

// reopen opens the working tree that a loop started in.
func reopen(ctx context.Context, finder *workspace.Finder, loop store.Loop) (*workspace.Workspace, error) {
	ws, err := finder.Open(ctx, loop.Root)
	if err == nil && (ws.Repo == nil || ws.Root != loop.Root) {
		err = fmt.Errorf("%s, where this loop started, is no longer a git working tree", loop.Root)
	}
	return ws, err
}

func judgeText(ctx context.Context, loop store.Loop, args schema.LoopStepArgs, critic verify.Critic) (schema.StepResult, error) {
	verdict := verify.WithoutEvidence(loop.Root, "Only the text was judged; no check was run.")
	if strings.TrimSpace(args.StepOutput) == "" {
		if args.Score == nil {
			return schema.StepResult{}, errors.New("this loop judges text, so a step needs step_output")
		}
		return conclude(loop, args, verdict, evaluate.Spec{}.Evaluate("")), nil
	}
	scored := textSpec(loop, true).Evaluate(args.StepOutput)
	switch claims := claim.Read(args.StepOutput); {
	case claims.GaveUp:
		scored.Add("claims", 0, "The text says that the task was not done.")
	case claims.Failure:
		scored.Add("claims", 0, "The text reports failures.")
	case claims.Success:
		scored.Add("claims", 0, unseenRun)
	}
	if len(scored.Deficiencies) > 0 {
		return conclude(loop, args, verdict, scored), nil
	}
	opinion, err := critic.JudgeText(ctx, loop.Goal, loop.Criteria, args.StepOutput)
	verdict.Critic, verdict.CDVModeReason = opinion.Critique, opinion.Problem
	switch {
	case opinion.Critique != nil:
		verdict.CDVMode, verdict.Score = schema.BothChannels, opinion.Critique.Score
		if opinion.Critique.Veto {
			scored.Deficiencies = append(scored.Deficiencies, "The critic vetoed this text.")
		}
	case critic.Required():
		scored.Deficiencies = append(scored.Deficiencies, "A critic is required. "+opinion.Problem)
	}
	return conclude(loop, args, verdict, scored), err
}

func conclude(loop store.Loop, args schema.LoopStepArgs, verdict schema.Verdict, scored evaluate.Result) schema.StepResult {
	result := schema.StepResult{Verdict: verdict, ScoreSource: channelAOnly}
	if args.Score != nil && strings.TrimSpace(args.StepOutput) == "" {
		scored.Add("self_report", *args.Score)
		result.Deprecation = "A score of your own is testimony, not evidence. Pass step_output."
		if scored.Score == *args.Score && (verdict.Tree == "" || scored.Score < verdict.Score) {
			result.ScoreSource = selfReported
		}
	}
	result.Score, result.ChannelAScore, result.ChannelASubScores = scored.Score, scored.Score, scored.Parts
	result.Deficiencies = scored.Deficiencies
	if critique := verdict.Critic; critique != nil {
		// The verdict's score has the critic's in it, unless a person overruled that.
		result.Score, result.ScoreSource = min(scored.Score, verdict.Score), bothChannels
		result.ChannelBScore, result.ChannelBFeedback = &critique.Score, critique.Feedback
		if result.Score < loop.Threshold {
			result.Deficiencies = append(result.Deficiencies, critique.Deficiencies...)
		}
	}
	result.Passed = result.Score >= loop.Threshold && len(result.Deficiencies) == 0
	return result
}
