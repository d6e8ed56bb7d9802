package refine

import (
	"context"
	"errors"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
)

const (
	outputThreshold = 0.7
	noCheck         = "No check was run, so nothing is verified: only the text was read. Code needs the project's checks."
)

// JudgeOutput scores a text as one step of a text loop, and records nothing.
func JudgeOutput(ctx context.Context, models Models, args schema.VerifyOutputArgs) (schema.OutputJudged, error) {
	if strings.TrimSpace(args.OriginalPrompt) == "" {
		return schema.OutputJudged{}, errors.New("original_prompt is empty")
	}
	drafts, err := loop.NewDrafts("", schema.LoopStartArgs{
		Goal: memory.Keep(args.OriginalPrompt, goalBytes), QualityCriteria: args.QualityCriteria, QualityThreshold: new(outputThreshold),
	})
	if err != nil {
		return schema.OutputJudged{}, err
	}
	step := schema.StepResult{Deficiencies: []string{"The output is empty."}, ChannelASubScores: map[string]float64{string(schema.EvaluatorLength): 0}}
	step.CDVMode = schema.ChannelAOnly
	if strings.TrimSpace(args.Output) != "" {
		if step, err = drafts.Step(ctx, args.Output, evaluate.Result{}, models.critic); err != nil {
			return schema.OutputJudged{}, err
		}
	}
	judged := schema.OutputJudged{
		Executed: forAgent(judgeYourself), Status: schema.Unverified, Score: step.Score, Passed: step.Passed,
		Deficiencies: step.Deficiencies, SubScores: step.ChannelASubScores, Feedback: strings.TrimSpace(noCheck + " " + step.ChannelBFeedback),
		CDVMode: step.CDVMode, CDVModeReason: criticsAbsence(step),
	}
	if step.Critic != nil {
		judged.Executed, judged.SubScores["critic"] = modelsOf(models.critic, Host{}).executed(), step.Critic.Score
	}
	return judged, nil
}
