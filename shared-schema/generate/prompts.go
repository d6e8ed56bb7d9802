package main

import schema "loopllm/shared-schema"

func prompts() area {
	return area{
		strict: []any{
			schema.InterceptArgs{}, schema.GaugeArgs{}, schema.ClassifyArgs{}, schema.FeedbackArgs{},
			schema.PromptStatsArgs{}, schema.HistoryArgs{}, schema.ClearArgs{},
			schema.AnalyzeArgs{}, schema.ElicitationStartArgs{}, schema.ElicitationAnswerArgs{}, schema.ElicitationFinishArgs{},
		},
		open: []any{
			schema.PromptScore{}, schema.LoggedPrompt{}, schema.ScoreStatus{},
			schema.Intercepted{}, schema.Gauged{}, schema.Classified{}, schema.Feedback{},
			schema.PromptStats{}, schema.PromptHistory{}, schema.Cleared{},
			schema.Analyzed{}, schema.Elicitation{}, schema.ElicitationFinished{},
		},
		enums: [][]any{
			{schema.RouteElicit, schema.RouteDecompose, schema.RouteElicitThenRefine, schema.RouteRefine, schema.RouteScore},
			{schema.TrendNoData, schema.TrendInsufficient, schema.TrendImproving, schema.TrendStable, schema.TrendDeclining},
			{schema.AskScope, schema.AskFormat, schema.AskConstraints, schema.AskExamples, schema.AskAudience, schema.AskPriority, schema.AskEdgeCases},
		},
	}
}
