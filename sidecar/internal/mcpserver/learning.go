package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
)

func learningTools() []tool {
	return []tool{
		define("report", reads, "Show what past loops have taught: each task type and model's chance of success at each step.", report),
		define("suggest_config", reads, "Suggest a number of steps for a task type and model, from past loops.", suggestConfig),
	}
}

func report(ctx context.Context, c *call, args schema.ReportArgs) (schema.Report, error) {
	ws, err := c.workspace(ctx, "")
	if err != nil {
		return schema.Report{}, err
	}
	return loop.Report(ctx, ws, args)
}

func suggestConfig(ctx context.Context, c *call, args schema.SuggestConfigArgs) (schema.SuggestedConfig, error) {
	ws, err := c.workspace(ctx, "")
	if err != nil {
		return schema.SuggestedConfig{}, err
	}
	return loop.Suggest(ctx, ws, args)
}
