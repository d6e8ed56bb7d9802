package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

func promptTools() []tool {
	return []tool{
		define("intercept", writes, "Score the user's request before you start. Says what it leaves open, what to do next, "+
			"and whether a past loop is relevant.", intercept).byDefault(),
		define("gauge", reads, "Score a prompt on five dimensions and say what it lacks. Logs nothing.", gauge),
		define("classify_task", reads, "Give a prompt's task type.", classifyTask),
		define("feedback", writes, "Record the user's rating of how a logged prompt worked. It trains the gauge's weights.", feedback),
		define("prompt_stats", reads, "Show the trend of prompt scores, and the weak and strong dimensions.", promptStats),
		define("context_history", reads, "List logged prompts with their scores, newest first.", contextHistory),
		define("context_clear", writes, "Erase logged prompts and the answers given about them. It cannot be undone.", contextClear).destructive(),
	}
}

// inWorkspace runs a use case in the workspace that the arguments name.
func inWorkspace[Out any](ctx context.Context, c *call, where schema.InWorkspace, run func(*workspace.Workspace) (Out, error)) (none Out, _ error) {
	ws, err := c.knownWorkspace(ctx, where.Workspace)
	if err != nil {
		return none, err
	}
	return run(ws)
}

func intercept(ctx context.Context, c *call, args schema.InterceptArgs) (schema.Intercepted, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Intercepted, error) {
		c.consulted(ctx, ws)
		return prompt.Intercept(ctx, ws, args, c.serves)
	})
}

func gauge(ctx context.Context, c *call, args schema.GaugeArgs) (schema.Gauged, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Gauged, error) {
		return prompt.Gauge(ctx, ws, args.Prompt)
	})
}

func classifyTask(_ context.Context, _ *call, args schema.ClassifyArgs) (schema.Classified, error) {
	return prompt.Classify(args.Prompt)
}

func feedback(ctx context.Context, c *call, args schema.FeedbackArgs) (schema.Feedback, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Feedback, error) {
		return prompt.Rate(ctx, ws.Store, args)
	})
}

func promptStats(ctx context.Context, c *call, args schema.PromptStatsArgs) (schema.PromptStats, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.PromptStats, error) {
		return prompt.Stats(ctx, ws.Store, args.Window)
	})
}

func contextHistory(ctx context.Context, c *call, args schema.HistoryArgs) (schema.PromptHistory, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.PromptHistory, error) {
		return prompt.History(ctx, ws.Store, args)
	})
}

func contextClear(ctx context.Context, c *call, args schema.ClearArgs) (schema.Cleared, error) {
	return inWorkspace(ctx, c, schema.InWorkspace{Workspace: args.Workspace}, func(ws *workspace.Workspace) (schema.Cleared, error) {
		return prompt.Clear(ctx, ws, args.SessionContext)
	})
}
