// Package report gathers all that a project has learned.
package report

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Gather works in any folder, though only a repository has rules.
func Gather(ctx context.Context, ws *workspace.Workspace, args schema.ReportArgs) (report schema.Report, err error) {
	report.Rules = []schema.RuleRecord{}
	if ws.Repo != nil {
		if report, err = verify.Report(ctx, ws); err != nil {
			return report, err
		}
	}
	if report.Priors, err = memory.Priors(ctx, ws.Store, args); err != nil {
		return report, err
	}
	if report.QuestionEffectiveness, err = prompt.QuestionEffects(ctx, ws.Store); err != nil {
		return report, err
	}
	report.LearnedWeights, err = prompt.Weights(ctx, ws.Store)
	return report, err
}
