package schema

// Evaluator names a way to judge a step's text.
type Evaluator string

// The text evaluators.
const (
	EvaluatorComposite    Evaluator = "composite"
	EvaluatorRegex        Evaluator = "regex"
	EvaluatorJSON         Evaluator = "json"
	EvaluatorCompleteness Evaluator = "completeness"
	EvaluatorLength       Evaluator = "length"
)

// Artifact is what a loop produces.
type Artifact string

// The artifacts of a loop.
const (
	ArtifactCode Artifact = "code"
	ArtifactText Artifact = "text"
)

// Decision tells the agent whether to go on.
type Decision string

// The decisions after a step.
const (
	Continue Decision = "continue"
	Stop     Decision = "stop"
)

// StopReason names what ended a loop.
type StopReason string

// The reasons a loop stops.
const (
	StopGoal       StopReason = "goal_reached"
	StopPlateau    StopReason = "plateau"
	StopLowReturn  StopReason = "low_return"
	StopBudget     StopReason = "budget"
	StopStepCap    StopReason = "step_cap"
	StopWallTime   StopReason = "wall_time"
	StopTokens     StopReason = "tokens"
	StopRepetition StopReason = "repetition"
	StopGaveUp     StopReason = "gave_up"
	StopEnded      StopReason = "ended"
)

// LoopStartArgs are the arguments of loopllm_loop_start.
type LoopStartArgs struct {
	Goal             string    `json:"goal" jsonschema:"What the task must achieve."`
	Workspace        string    `json:"workspace,omitempty" jsonschema:"Absolute path of the checkout or worktree you work in."`
	TaskType         string    `json:"task_type,omitempty" jsonschema:"Such as bugfix or summarization. Default: general."`
	ModelID          string    `json:"model_id,omitempty"`
	Artifact         Artifact  `json:"artifact,omitempty" jsonschema:"text if the answer itself is the product and no file will change."`
	QualityThreshold *float64  `json:"quality_threshold,omitempty" jsonschema:"0 to 1. Default: 0.8."`
	CostWeight       *float64  `json:"cost_weight,omitempty" jsonschema:"0 to 1; higher suggests fewer steps. Default: 0.5."`
	EvaluatorType    Evaluator `json:"evaluator_type,omitempty" jsonschema:"How step_output is judged. Default: composite."`
	QualityCriteria  []string  `json:"quality_criteria,omitempty" jsonschema:"Default: the goal."`
	RequiredPatterns []string  `json:"required_patterns,omitempty" jsonschema:"Regular expressions that step_output must match."`
	RequiredFields   []string  `json:"required_fields,omitempty" jsonschema:"Keys that step_output, as JSON, must have."`
	MaxWallMS        float64   `json:"max_wall_ms,omitempty" jsonschema:"Default: no limit."`
	MaxTokens        int       `json:"max_tokens,omitempty" jsonschema:"Default: no limit."`
}

// LoopStarted is the result of loopllm_loop_start.
type LoopStarted struct {
	SessionID         string           `json:"session_id"`
	Goal              string           `json:"goal"`
	TaskType          string           `json:"task_type"`
	ModelID           string           `json:"model_id"`
	Root              string           `json:"root"`
	Artifact          Artifact         `json:"artifact"`
	Checks            []string         `json:"checks" jsonschema:"The names of the approved checks."`
	SuggestedBudget   int              `json:"suggested_budget"`
	QualityThreshold  float64          `json:"quality_threshold"`
	Confidence        float64          `json:"confidence"`
	TotalObservations int              `json:"total_observations"`
	EvaluatorType     Evaluator        `json:"evaluator_type"`
	QualityCriteria   []string         `json:"quality_criteria"`
	SimilarEpisodes   []SimilarEpisode `json:"similar_episodes"`
	MemoryHint        string           `json:"memory_hint"`
	Guidance          string           `json:"guidance"`
}

// LoopStepArgs are the arguments of loopllm_loop_step.
type LoopStepArgs struct {
	SessionID  string   `json:"session_id"`
	StepOutput string   `json:"step_output,omitempty" jsonschema:"What you did, or in a text loop the text itself."`
	Score      *float64 `json:"score,omitempty" jsonschema:"Your own 0 to 1 score, used only without step_output."`
	Note       string   `json:"note,omitempty"`
	StepTokens int      `json:"step_tokens,omitempty"`
}

// StepResult is the result of loopllm_loop_step.
type StepResult struct {
	SessionID string `json:"session_id"`
	Verdict
	StillRunning      bool               `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again; no step was spent."`
	Passed            bool               `json:"passed"`
	Decision          Decision           `json:"decision"`
	StopReason        StopReason         `json:"stop_reason,omitempty"`
	Reason            string             `json:"reason"`
	Deficiencies      []string           `json:"deficiencies"`
	StepsUsed         int                `json:"steps_used"`
	SuggestedBudget   int                `json:"suggested_budget"`
	QualityThreshold  float64            `json:"quality_threshold"`
	ExpectedDelta     float64            `json:"expected_delta" jsonschema:"The change of score to expect of one more step."`
	Uncertainty       float64            `json:"uncertainty" jsonschema:"The standard deviation of that change."`
	ScoreTrajectory   []float64          `json:"score_trajectory"`
	ChannelAScore     float64            `json:"channel_a_score"`
	ChannelASubScores map[string]float64 `json:"channel_a_sub_scores"`
	ChannelBScore     *float64           `json:"channel_b_score,omitempty"`
	ChannelBFeedback  string             `json:"channel_b_feedback"`
	ScoreSource       string             `json:"score_source"`
	Deprecation       string             `json:"deprecation,omitempty"`
	Guidance          string             `json:"guidance"`
}

// LoopEndArgs are the arguments of loopllm_loop_end.
type LoopEndArgs struct {
	SessionID string `json:"session_id"`
	Converged *bool  `json:"converged,omitempty" jsonschema:"false to give up. true counts only if the evidence agrees."`
	Reason    string `json:"reason,omitempty" jsonschema:"What you learned or what blocked you, for later loops."`
}

// LoopEnded is the result of loopllm_loop_end.
type LoopEnded struct {
	SessionID  string     `json:"session_id"`
	Goal       string     `json:"goal"`
	TaskType   string     `json:"task_type"`
	ModelID    string     `json:"model_id"`
	Status     Status     `json:"status"`
	StopReason StopReason `json:"stop_reason"`
	StepsRun   int        `json:"steps_run"`
	Converged  bool       `json:"converged"`
	FinalScore float64    `json:"final_score"`
	Learned    Learned    `json:"learned"`
	Guidance   string     `json:"guidance"`
}

// Learned is what the stopping model believes of one task type and model.
type Learned struct {
	OptimalDepth      float64 `json:"optimal_depth" jsonschema:"The expected number of steps of a loop that reaches its goal."`
	ConvergeRate      float64 `json:"converge_rate" jsonschema:"The chance of reaching it, if never stopped before the cap."`
	Confidence        float64 `json:"confidence" jsonschema:"The share of this that rests on loops seen, here or in neighbouring pairs."`
	TotalObservations int     `json:"total_observations"`
}

// LoopStatusArgs are the arguments of loopllm_loop_status.
type LoopStatusArgs struct {
	SessionID string `json:"session_id"`
}

// LoopStatus is the result of loopllm_loop_status.
type LoopStatus struct {
	SessionID        string        `json:"session_id"`
	Goal             string        `json:"goal"`
	TaskType         string        `json:"task_type"`
	ModelID          string        `json:"model_id"`
	Root             string        `json:"root"`
	Status           Status        `json:"status" jsonschema:"The status of the last step, or of the loop once it has ended."`
	Checks           []CheckResult `json:"checks"`
	Findings         []Finding     `json:"findings"`
	StopReason       StopReason    `json:"stop_reason,omitempty"`
	StepsUsed        int           `json:"steps_used"`
	SuggestedBudget  int           `json:"suggested_budget"`
	QualityThreshold float64       `json:"quality_threshold"`
	ScoreTrajectory  []float64     `json:"score_trajectory"`
	LastDecision     Decision      `json:"last_decision,omitempty"`
	Stale            bool          `json:"stale,omitempty" jsonschema:"Files have changed since the last step, which had passed."`
	Closed           bool          `json:"closed"`
	Converged        bool          `json:"converged"`
	EvaluatorType    Evaluator     `json:"evaluator_type"`
	QualityCriteria  []string      `json:"quality_criteria"`
}

// LoopResumeArgs are the arguments of loopllm_loop_resume.
type LoopResumeArgs struct {
	SessionID string `json:"session_id,omitempty" jsonschema:"Default: the workspace's only open loop."`
}

// LoopResumed is the result of loopllm_loop_resume.
type LoopResumed struct {
	Resumed    bool            `json:"resumed"`
	Source     string          `json:"source,omitempty"`
	Status     *LoopStatus     `json:"status,omitempty"`
	Ambiguous  bool            `json:"ambiguous,omitempty"`
	Candidates []LoopCandidate `json:"candidates,omitempty"`
	Message    string          `json:"message"`
}

// LoopCandidate is an open loop that could be resumed.
type LoopCandidate struct {
	SessionID string `json:"session_id"`
	Goal      string `json:"goal"`
	StepsUsed int    `json:"steps_used"`
}

// RunStatusArgs are the arguments of loopllm_run_status.
type RunStatusArgs struct{}

// RunStatus is the result of loopllm_run_status.
type RunStatus struct {
	ActiveRuns       []ActiveRun `json:"active_runs" jsonschema:"The most recently active."`
	Count            int         `json:"count"`
	ActiveAgentLoops int         `json:"active_agent_loops"`
}

// ActiveRun is an open loop or plan.
type ActiveRun struct {
	RunID     string        `json:"run_id"`
	RunType   string        `json:"run_type"`
	State     LoopCandidate `json:"state"`
	UpdatedAt string        `json:"updated_at"`
}

// VerifyArgs are the arguments of loopllm_verify.
type VerifyArgs struct {
	Claim     string `json:"claim,omitempty" jsonschema:"What you are about to tell the user. It is held against the evidence."`
	Goal      string `json:"goal,omitempty" jsonschema:"What the change is meant to achieve."`
	Workspace string `json:"workspace,omitempty" jsonschema:"Absolute path of the checkout or worktree you work in."`
}

// VerifyResult is the result of loopllm_verify.
type VerifyResult struct {
	Verdict
	StillRunning bool   `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again."`
	Guidance     string `json:"guidance"`
}
