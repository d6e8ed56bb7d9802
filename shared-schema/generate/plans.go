package main

import schema "loopllm/shared-schema"

func plans() area {
	return area{
		strict: []any{
			schema.DagCompileArgs{}, schema.DagReadyArgs{}, schema.DagSubmitArgs{}, schema.DagStatusArgs{}, schema.DagMergeArgs{},
			schema.PlanRegisterArgs{}, schema.PlanUpdateArgs{}, schema.PlanNextArgs{}, schema.PlanListArgs{}, schema.PlanDeleteArgs{},
		},
		open: []any{
			schema.DagCompiled{}, schema.DagFrontier{}, schema.DagSubmitted{}, schema.Dag{}, schema.DagMerged{},
			schema.Plan{}, schema.PlanUpdated{}, schema.PlanNext{}, schema.PlanList{}, schema.PlanDeleted{},
			schema.PlanCards{}, schema.PlanDetail{}, schema.PlanArgs{}, schema.PlanNodeArgs{}, schema.ToolList{},
		},
		enums: [][]any{
			{schema.NodePending, schema.NodeReady, schema.NodeRunning, schema.NodeVerified, schema.NodeFailed, schema.NodeSkipped},
			{
				schema.EvidenceChecks, schema.EvidenceSomeChecks, schema.EvidenceNoChange,
				schema.EvidenceText, schema.EvidenceSelfReport, schema.EvidenceImported,
			},
			{schema.PlanOpen, schema.PlanNeedsPerson, schema.PlanComplete, schema.PlanMerged},
			{
				schema.PlanTaskPending, schema.PlanTaskInProgress, schema.PlanTaskDone,
				schema.PlanTaskFailed, schema.PlanTaskReplanning, schema.PlanTaskSkipped,
			},
		},
	}
}
