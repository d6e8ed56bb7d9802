package main

import schema "loopllm/shared-schema"

func loops() area {
	return area{
		strict: []any{
			schema.LoopStartArgs{}, schema.LoopStepArgs{}, schema.LoopEndArgs{}, schema.LoopStatusArgs{}, schema.LoopResumeArgs{},
			schema.RunStatusArgs{}, schema.RecallArgs{}, schema.ReportArgs{}, schema.SuggestConfigArgs{},
		},
		open: []any{
			schema.LoopStarted{}, schema.StepResult{}, schema.LoopEnded{}, schema.LoopStatus{}, schema.LoopResumed{},
			schema.RunStatus{}, schema.Recalled{}, schema.SuggestedConfig{},
		},
		enums: [][]any{
			{schema.EvaluatorComposite, schema.EvaluatorRegex, schema.EvaluatorJSON, schema.EvaluatorCompleteness, schema.EvaluatorLength},
			{schema.ArtifactCode, schema.ArtifactText},
			{schema.Continue, schema.Stop},
			{
				schema.StopGoal, schema.StopPlateau, schema.StopLowReturn, schema.StopBudget, schema.StopStepCap,
				schema.StopWallTime, schema.StopTokens, schema.StopRepetition, schema.StopGaveUp, schema.StopEnded,
			},
		},
	}
}
