package schema

// ProviderName is a provider that an agent may ask for. It is never an address or a command.
type ProviderName string

// ProviderMock writes placeholder text and calls no model.
const ProviderMock ProviderName = "mock"

// ChosenModel picks among the providers that the user has set up.
type ChosenModel struct {
	Provider ProviderName `json:"provider,omitempty" jsonschema:"One that the user has set up, or mock for a dry run. Default: the critic's."`
	Model    string       `json:"model,omitempty" jsonschema:"Default: the critic's."`
}

// RefineLimits say when a refinement is over.
type RefineLimits struct {
	MaxIterations    *int     `json:"max_iterations,omitempty" jsonschema:"Default: 5. A loop takes at most 10."`
	QualityThreshold *float64 `json:"quality_threshold,omitempty" jsonschema:"0 to 1. Default: 0.8."`
}

// RefineArgs are the arguments of loopllm_refine.
type RefineArgs struct {
	Prompt string `json:"prompt"`
	ChosenModel
	RefineLimits
	EvaluatorType    Evaluator `json:"evaluator_type,omitempty" jsonschema:"Default: length. Word limits, fields and patterns count under any."`
	MinWords         *int      `json:"min_words,omitempty" jsonschema:"Default: 5, if length is all that is judged."`
	MaxWords         *int      `json:"max_words,omitempty" jsonschema:"Default and most: 10000."`
	RequiredFields   []string  `json:"required_fields,omitempty" jsonschema:"Keys that the output, as JSON, must have."`
	RequiredPatterns []string  `json:"required_patterns,omitempty" jsonschema:"Regular expressions that the output must match."`
	InWorkspace
}

// PipelineArgs are the arguments of loopllm_run_pipeline.
type PipelineArgs struct {
	Prompt string `json:"prompt"`
	ChosenModel
	RefineLimits
	SkipElicitation bool `json:"skip_elicitation,omitempty" jsonschema:"Ask the user no questions."`
	InWorkspace
}

// RefineMode says who did the work.
type RefineMode string

// The modes of a refinement.
const (
	ModeModel RefineMode = "model"
	ModeAgent RefineMode = "agent_execute"
	ModeDry   RefineMode = "dry_run"
)

// Executed says who did the work, or how the calling agent should.
type Executed struct {
	Mode         RefineMode `json:"mode" jsonschema:"agent_execute: no model is at hand, so follow the instructions. dry_run: the text is a placeholder."`
	Via          string     `json:"via,omitempty" jsonschema:"The provider, or mcp_sampling."`
	Instructions string     `json:"instructions,omitempty"`
}

// The reasons that end a refinement, beside a loop's StopReason.
const (
	ExitMaxIterations = "max_iterations"
	ExitModelError    = "model_error"
	ExitTaskFailed    = "task_failed"
	ExitNoModel       = "no_model"
)

// Refined is the result of loopllm_refine and loopllm_run_pipeline.
type Refined struct {
	Executed
	Output          string    `json:"output" jsonschema:"The best draft, which need not be the last."`
	Status          Status    `json:"status" jsonschema:"Always unverified: no check is run."`
	Converged       bool      `json:"converged"`
	BestScore       float64   `json:"best_score" jsonschema:"The score of output."`
	FinalScore      float64   `json:"final_score" jsonschema:"The score of the last draft."`
	TotalIterations int       `json:"total_iterations"`
	ScoreTrajectory []float64 `json:"score_trajectory"`
	Deficiencies    []string  `json:"deficiencies" jsonschema:"What output still lacks."`
	ExitReason      string    `json:"exit_reason" jsonschema:"A loop's stop_reason, or max_iterations, model_error, task_failed or no_model."`
	ExitMessage     string    `json:"exit_message"`
	CDVMode         CDVMode   `json:"cdv_mode" jsonschema:"Whether the critic judged output too."`
	CDVModeReason   string    `json:"cdv_mode_reason,omitempty"`
	TaskID          string    `json:"task_id,omitempty"`
	SessionID       string    `json:"session_id,omitempty" jsonschema:"The text loop that recorded the drafts."`
	// Tasks and Notes are a pipeline's.
	Tasks []TaskOutline `json:"tasks,omitempty" jsonschema:"The parts that the goal was split into, in order."`
	Notes []string      `json:"notes,omitempty"`
}

// VerifyOutputArgs are the arguments of loopllm_verify_output.
type VerifyOutputArgs struct {
	Output          string   `json:"output"`
	OriginalPrompt  string   `json:"original_prompt"`
	QualityCriteria []string `json:"quality_criteria,omitempty" jsonschema:"Default: the prompt."`
	ChosenModel
}

// OutputJudged is the result of loopllm_verify_output.
type OutputJudged struct {
	Executed
	Status        Status             `json:"status" jsonschema:"Always unverified: no check is run."`
	Score         float64            `json:"score"`
	Passed        bool               `json:"passed" jsonschema:"It scores 0.7 or more, with no deficiency."`
	Deficiencies  []string           `json:"deficiencies"`
	SubScores     map[string]float64 `json:"sub_scores"`
	Feedback      string             `json:"feedback"`
	CDVMode       CDVMode            `json:"cdv_mode"`
	CDVModeReason string             `json:"cdv_mode_reason,omitempty"`
}

// PlanTasksArgs are the arguments of loopllm_plan_tasks.
type PlanTasksArgs struct {
	Prompt string `json:"prompt"`
	ChosenModel
	EstimatedComplexity *float64 `json:"estimated_complexity,omitempty" jsonschema:"0 to 1; higher allows more tasks. Default: 0.5."`
	InWorkspace
}

// TasksPlanned is the result of loopllm_plan_tasks.
type TasksPlanned struct {
	Executed
	TaskCount      int           `json:"task_count"`
	Tasks          []TaskOutline `json:"tasks"`
	ExecutionOrder []string      `json:"execution_order"`
}

// PipelineState is where a task stands.
type PipelineState string

// The states of a task.
const (
	PipelinePending     PipelineState = "pending"
	PipelineInProgress  PipelineState = "in_progress"
	PipelineCompleted   PipelineState = "completed"
	PipelineFailed      PipelineState = "failed"
	PipelineBlocked     PipelineState = "blocked"
	PipelineInterrupted PipelineState = "interrupted"
)

// PipelineStates lists them all.
func PipelineStates() []PipelineState {
	return []PipelineState{PipelinePending, PipelineInProgress, PipelineCompleted, PipelineFailed, PipelineBlocked, PipelineInterrupted}
}

// TaskOutline is a task without its result.
type TaskOutline struct {
	ID           string        `json:"id"`
	Title        string        `json:"title"`
	Description  string        `json:"description"`
	State        PipelineState `json:"state"`
	Dependencies []string      `json:"dependencies"`
}

// PipelineTask is a refinement, a pipeline, or a part of a goal. It is the result of loopllm_show_task.
type PipelineTask struct {
	TaskOutline
	ParentID  string   `json:"parent_id,omitempty" jsonschema:"The pipeline that it is a part of."`
	SessionID string   `json:"session_id,omitempty" jsonschema:"The text loop that recorded its drafts."`
	DryRun    bool     `json:"dry_run,omitempty" jsonschema:"It is the mock provider's."`
	Reason    string   `json:"reason,omitempty" jsonschema:"Why it is in its state."`
	Result    *Refined `json:"result,omitempty" jsonschema:"The best so far. A list leaves it out."`
	CreatedAt string   `json:"created_at"`
	UpdatedAt string   `json:"updated_at"`
}

// ListTasksArgs are the arguments of loopllm_list_tasks.
type ListTasksArgs struct {
	State PipelineState `json:"state,omitempty"`
	Limit *int          `json:"limit,omitempty" jsonschema:"Default: 20. At most 1000."`
	InWorkspace
}

// TasksListed is the result of loopllm_list_tasks.
type TasksListed struct {
	Result []PipelineTask `json:"result"`
}

// ShowTaskArgs are the arguments of loopllm_show_task.
type ShowTaskArgs struct {
	TaskID string `json:"task_id"`
	InWorkspace
}
