package main

import schema "loopllm/shared-schema"

func triage() area {
	return area{
		strict: []any{schema.CheckIssueArgs{}, schema.NextArgs{}},
		open:   []any{schema.IssueCheck{}, schema.NextActions{}},
		enums:  [][]any{{schema.RecommendGo, schema.RecommendRaise, schema.RecommendAvoid}},
	}
}
