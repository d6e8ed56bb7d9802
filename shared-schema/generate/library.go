package main

import schema "loopllm/shared-schema"

func library() area {
	return area{
		open: []any{schema.Migration{}},
	}
}
