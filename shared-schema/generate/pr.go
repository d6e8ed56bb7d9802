package main

import schema "loopllm/shared-schema"

func pullRequests() area {
	return area{
		strict: []any{schema.ReviewArgs{}, schema.DraftArgs{}},
		open:   []any{schema.PullReview{}, schema.PullDraft{}},
		enums: [][]any{
			{schema.ReviewPass, schema.ReviewWarn, schema.ReviewFail, schema.ReviewSkipped},
			{schema.ReviewNote, schema.ReviewWarning, schema.ReviewFailure},
			{schema.LinkNone, schema.LinkExisting, schema.LinkChanged, schema.LinkCovered},
			{schema.ModeOff, schema.ModeAdvisory, schema.ModeBlocking},
		},
	}
}
