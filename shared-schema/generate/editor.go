package main

import schema "loopllm/shared-schema"

func editor() area {
	return area{
		open: []any{
			schema.InitializeArgs{}, schema.OpenArgs{}, schema.RootArgs{}, schema.TouchArgs{}, schema.Board{},
			schema.LoopArgs{}, schema.LoopDetail{}, schema.AcceptArgs{}, schema.BaseFileArgs{}, schema.Text{},
			schema.Dashboard{}, schema.SearchArgs{}, schema.Hosts{}, schema.InstallArgs{},
			schema.PauseArgs{}, schema.CriticArgs{}, schema.Question{}, schema.Answer{}, schema.CompletionArgs{},
			schema.Done{}, schema.Setbacks{}, schema.DraftPromptArgs{}, schema.RatePromptArgs{},
		},
		enums: [][]any{
			{
				schema.LightNone, schema.LightRunning, schema.LightStale, schema.LightVerified,
				schema.LightFailed, schema.LightNeedsReview, schema.LightUnverified,
			},
		},
	}
}
