package main

import schema "loopllm/shared-schema"

func refinement() area {
	var states []any
	for _, state := range schema.PipelineStates() {
		states = append(states, state)
	}
	return area{
		strict: []any{
			schema.RefineArgs{}, schema.PipelineArgs{}, schema.VerifyOutputArgs{},
			schema.PlanTasksArgs{}, schema.ListTasksArgs{}, schema.ShowTaskArgs{},
		},
		open: []any{schema.Refined{}, schema.OutputJudged{}, schema.TasksPlanned{}, schema.TasksListed{}, schema.PipelineTask{}},
		enums: [][]any{
			states,
			{schema.ModeModel, schema.ModeAgent, schema.ModeDry},
			{schema.ProviderName("agent"), "ollama", "openrouter", "openai", "command", "editor", "none", schema.ProviderMock},
		},
	}
}
