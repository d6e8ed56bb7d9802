package main

import schema "loopllm/shared-schema"

func verdicts() area {
	return area{
		strict: []any{
			schema.Config{}, schema.VerifyArgs{},
		},
		open: []any{
			schema.Verdict{}, schema.StatusReport{}, schema.Paths{}, schema.ConfigReport{}, schema.VersionReport{},
			schema.ErrorReport{}, schema.VerifyResult{}, schema.Accepted{}, schema.Report{}, schema.Receipt{},
			schema.Audit{}, schema.Gate{}, schema.HookState{}, schema.Collected{},
		},
		enums: [][]any{
			{schema.Verified, schema.Failed, schema.NeedsReview, schema.Unverified},
			{schema.CheckPassed, schema.CheckFailed, schema.CheckUnverified},
			{
				schema.CauseTestsFailed, schema.CauseExitCode, schema.CauseTimeout, schema.CauseMissingRunner,
				schema.CauseNoTests, schema.CauseNoResults, schema.CauseIncomplete,
			},
			{schema.KindTest, schema.KindCommand},
			{schema.Off, schema.Advisory, schema.Review, schema.Fail},
			{schema.OriginNew, schema.OriginBase, schema.OriginUnknown},
			{schema.CoverageExact, schema.CoverageIncluded, schema.CoverageRebased, schema.CoverageNone},
			{schema.GatePass, schema.GateFail},
			{schema.ChannelAOnly, schema.BothChannels},
			{schema.SourceApproved, schema.SourceFile, schema.SourceDetected},
		},
	}
}
