package main

import schema "loopllm/shared-schema"

func hosts() area {
	return area{
		open: []any{
			schema.InstallReport{}, schema.Diagnosis{},
		},
		enums: [][]any{
			{
				schema.FileCreated, schema.FileUpdated, schema.FileRemoved, schema.FileUnchanged,
				schema.FileKept, schema.FileFailed,
			},
			{schema.HealthOK, schema.HealthWarn, schema.HealthFail},
		},
	}
}
