package schema

// ReportArgs are the arguments of loopllm_report.
type ReportArgs struct {
	TaskType string `json:"task_type,omitempty" jsonschema:"Only this task type."`
	ModelID  string `json:"model_id,omitempty" jsonschema:"Only this model."`
}

// Report is the result of loopllm_report and the output of `loopllm report --json`.
type Report struct {
	Rules  []RuleRecord `json:"rules" jsonschema:"Empty outside a repository."`
	Priors []Prior      `json:"priors" jsonschema:"Those with the most loops first."`

	QuestionEffectiveness []QuestionEffect `json:"question_effectiveness"`
	LearnedWeights        LearnedWeights   `json:"learned_weights" jsonschema:"Those of the prompt gauge."`
}

// Prior is what has been learned of one task type and model.
type Prior struct {
	TaskType         string               `json:"task_type"`
	ModelID          string               `json:"model_id"`
	Artifact         Artifact             `json:"artifact" jsonschema:"Code and text loops are learned from apart."`
	TotalCalls       int                  `json:"total_calls" jsonschema:"The number of loops."`
	OptimalDepth     float64              `json:"optimal_depth"`
	ConvergeRate     float64              `json:"converge_rate"`
	FirstCallQuality float64              `json:"first_call_quality"`
	Confidence       float64              `json:"confidence"`
	SuggestedBudget  int                  `json:"suggested_budget" jsonschema:"At the default cost_weight."`
	Iterations       map[string]Iteration `json:"iterations" jsonschema:"By step: iter_0 is the first."`
}

// Iteration is what to expect of one step.
type Iteration struct {
	ConvergeProb  float64 `json:"converge_prob" jsonschema:"The chance that this step reaches the goal, once a loop gets to it."`
	ExpectedScore float64 `json:"expected_score" jsonschema:"The expected score by this step, where a loop that has reached its goal keeps its last."`
	ExpectedDelta float64 `json:"expected_delta" jsonschema:"What this step adds to that."`
}

// SuggestConfigArgs are the arguments of loopllm_suggest_config.
type SuggestConfigArgs struct {
	TaskType   string   `json:"task_type"`
	ModelID    string   `json:"model_id,omitempty"`
	Artifact   Artifact `json:"artifact,omitempty" jsonschema:"Default: as a new loop chooses, unless only the other has been seen."`
	CostWeight *float64 `json:"cost_weight,omitempty" jsonschema:"0 to 1; higher suggests fewer steps. Default: 0.5."`
}

// SuggestedConfig is the result of loopllm_suggest_config.
type SuggestedConfig struct {
	MaxIterations    int            `json:"max_iterations"`
	QualityThreshold float64        `json:"quality_threshold" jsonschema:"Always the default: learning never lowers it."`
	Metadata         SuggestionBase `json:"metadata"`
}

// SuggestionBase is what a suggestion rests on.
type SuggestionBase struct {
	Source   string   `json:"source" jsonschema:"adaptive_priors from the pair's own loops, pooled from other pairs' alone, or defaults."`
	Artifact Artifact `json:"artifact"`
	Learned
	Chart string `json:"chart" jsonschema:"The chance that each step reaches the goal, as bars."`
}
