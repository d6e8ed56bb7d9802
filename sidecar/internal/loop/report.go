package loop

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Report gathers what a project's loops have taught. Only a repository has rules.
func Report(ctx context.Context, ws *workspace.Workspace, args schema.ReportArgs) (report schema.Report, err error) {
	report.Rules = []schema.RuleRecord{}
	if ws.Repo != nil {
		if report, err = verify.Report(ctx, ws); err != nil {
			return report, err
		}
	}
	report.Priors, err = memory.Priors(ctx, ws.Store, args)
	return report, err
}
