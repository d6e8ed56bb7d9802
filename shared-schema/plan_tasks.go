package schema

// PlanTaskStatus is a node's state as the plan_* tools name it.
type PlanTaskStatus string

// The statuses of a plan's task.
const (
	PlanTaskPending    PlanTaskStatus = "pending"
	PlanTaskInProgress PlanTaskStatus = "in_progress"
	PlanTaskDone       PlanTaskStatus = "done"
	PlanTaskFailed     PlanTaskStatus = "failed"
	PlanTaskReplanning PlanTaskStatus = "replanning"
	PlanTaskSkipped    PlanTaskStatus = "skipped"
)

// PlanTaskSpec is a task as an agent gives it.
type PlanTaskSpec struct {
	NodeSpec
	Metadata map[string]any `json:"metadata,omitempty" jsonschema:"Kept and given back."`
}

// PlanRegisterArgs are the arguments of loopllm_plan_register.
type PlanRegisterArgs struct {
	Goal                string         `json:"goal"`
	Tasks               []PlanTaskSpec `json:"tasks"`
	ConfidenceThreshold *float64       `json:"confidence_threshold,omitempty" jsonschema:"0 to 1; below it the plan needs replanning. Default: 0.72."`
	InWorkspace
}

// Plan is the result of loopllm_plan_register.
type Plan struct {
	PlanID              string     `json:"plan_id"`
	Goal                string     `json:"goal"`
	RollingConfidence   float64    `json:"rolling_confidence" jsonschema:"From the caller's own scores. It is 1 until there is one."`
	ConfidenceThreshold float64    `json:"confidence_threshold"`
	NeedsReplan         bool       `json:"needs_replan"`
	ReplanCount         int        `json:"replan_count" jsonschema:"How often the rolling confidence has fallen below the threshold."`
	CreatedAt           float64    `json:"created_at" jsonschema:"Seconds since 1970."`
	TaskCount           int        `json:"task_count"`
	Tasks               []PlanTask `json:"tasks"`
	TasksOmitted        int        `json:"tasks_omitted,omitempty" jsonschema:"How many did not fit."`
	PlanStanding
	Guidance string `json:"guidance"`
}

// PlanTask is a node as the plan_* tools show it.
type PlanTask struct {
	ID          string         `json:"id"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Status      PlanTaskStatus `json:"status"`
	Evidence    NodeEvidence   `json:"evidence,omitempty"`
	PromptScore float64        `json:"prompt_score" jsonschema:"0 until it is given, as are the next two."`
	OutputScore float64        `json:"output_score"`
	Confidence  float64        `json:"confidence"`
	ReplanCount int            `json:"replan_count"`
	Metadata    map[string]any `json:"metadata"`
}

// PlanUpdateArgs are the arguments of loopllm_plan_update.
type PlanUpdateArgs struct {
	PlanID      string   `json:"plan_id"`
	TaskID      string   `json:"task_id"`
	PromptScore *float64 `json:"prompt_score,omitempty" jsonschema:"Your own 0 to 1 score of the task's prompt."`
	OutputScore *float64 `json:"output_score,omitempty" jsonschema:"Your own 0 to 1 score of the work."`
	MarkDone    *bool    `json:"mark_done,omitempty" jsonschema:"Have the task judged. Default: true."`
	StepOutput  string   `json:"step_output,omitempty" jsonschema:"What you did, or for a text task the text itself."`
	NoChange    bool     `json:"no_change,omitempty" jsonschema:"The task needed no edit."`
	InWorkspace
}

// PlanUpdated is the result of loopllm_plan_update.
type PlanUpdated struct {
	Plan
	StillRunning bool          `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again; no attempt was spent."`
	Attempt      *DagSubmitted `json:"attempt,omitempty" jsonschema:"How the task was judged, if it was."`
}

// PlanNextArgs are the arguments of loopllm_plan_next.
type PlanNextArgs struct {
	PlanID string `json:"plan_id"`
	Agent  string `json:"agent,omitempty" jsonschema:"Your name, if several agents share this server."`
}

// PlanNext is the result of loopllm_plan_next.
type PlanNext struct {
	ID                string  `json:"id" jsonschema:"Empty if no task is free."`
	Title             string  `json:"title"`
	Description       string  `json:"description"`
	ReplanCount       int     `json:"replan_count"`
	NeedsReplan       bool    `json:"needs_replan"`
	RollingConfidence float64 `json:"rolling_confidence"`
	Done              bool    `json:"done" jsonschema:"Every task has passed or was skipped."`
	PlanStanding
	Guidance string `json:"guidance"`
}

// PlanListArgs are the arguments of loopllm_plan_list.
type PlanListArgs struct {
	Offset int `json:"offset,omitempty"`
	InWorkspace
}

// PlanList is the result of loopllm_plan_list.
type PlanList struct {
	TotalPlans int            `json:"total_plans"`
	Plans      []PlanOverview `json:"plans" jsonschema:"The most recently active first."`
	NextOffset int            `json:"next_offset,omitempty" jsonschema:"Set if more plans follow."`
}

// PlanOverview is one plan of a list.
type PlanOverview struct {
	PlanID              string         `json:"plan_id"`
	Goal                string         `json:"goal"`
	State               PlanState      `json:"state"`
	Gauge               string         `json:"gauge" jsonschema:"The rolling confidence as a bar."`
	RollingConfidence   float64        `json:"rolling_confidence"`
	NeedsReplan         bool           `json:"needs_replan"`
	ConfidenceThreshold float64        `json:"confidence_threshold"`
	ReplanCount         int            `json:"replan_count"`
	TaskCounts          map[string]int `json:"task_counts" jsonschema:"By status. A task that is replanning counts as pending or in_progress."`
	TotalTasks          int            `json:"total_tasks"`
	NextTask            string         `json:"next_task" jsonschema:"The title of the first free task."`
}

// PlanDeleteArgs are the arguments of loopllm_plan_delete.
type PlanDeleteArgs struct {
	PlanID string `json:"plan_id"`
}

// PlanDeleted is the result of loopllm_plan_delete.
type PlanDeleted struct {
	Deleted bool   `json:"deleted"`
	PlanID  string `json:"plan_id"`
	Message string `json:"message"`
}
