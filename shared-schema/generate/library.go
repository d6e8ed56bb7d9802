package main

import schema "loopllm/shared-schema"

func library() area {
	return area{
		strict: []any{schema.ScoreArgs{}, schema.RewriteArgs{}},
		open:   []any{schema.Migration{}, schema.ServerHealth{}, schema.Serving{}, schema.Scored{}, schema.Rewritten{}},
	}
}
