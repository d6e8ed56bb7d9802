package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/report"
)

func learningTools() []tool {
	return []tool{
		define("report", reads, "Show what past loops have taught: each task type and model's chance of success at each step, "+
			"which questions helped, and the gauge's weights.", gatherReport),
		define("suggest_config", reads, "Suggest a number of steps for a task type and model, from past loops.", suggestConfig),
	}
}

func gatherReport(ctx context.Context, c *call, args schema.ReportArgs) (schema.Report, error) {
	ws, err := c.knownWorkspace(ctx, "")
	if err != nil {
		return schema.Report{}, err
	}
	return report.Gather(ctx, ws, args)
}

func suggestConfig(ctx context.Context, c *call, args schema.SuggestConfigArgs) (schema.SuggestedConfig, error) {
	ws, err := c.knownWorkspace(ctx, "")
	if err != nil {
		return schema.SuggestedConfig{}, err
	}
	return loop.Suggest(ctx, ws, args)
}
