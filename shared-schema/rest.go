package schema

// ServerHealth is the answer of GET /health.
type ServerHealth struct {
	Status  string `json:"status"`
	Service string `json:"service"`
	Version string `json:"version"`
}

// Serving is the output of `loopllm serve --json`, printed once it listens.
type Serving struct {
	URL       string `json:"url"`
	Root      string `json:"root" jsonschema:"The workspace of calls that name none."`
	TokenFile string `json:"token_file" jsonschema:"Empty if LOOPLLM_TOKEN holds the token."`
	Exposed   bool   `json:"exposed" jsonschema:"Other machines can connect, so every route wants the token."`
}

// ScoreArgs is the body of POST /score.
type ScoreArgs struct {
	Prompt           string    `json:"prompt"`
	Output           string    `json:"output"`
	EvaluatorType    Evaluator `json:"evaluator_type,omitempty" jsonschema:"Default: length. Word limits, fields and patterns count under any."`
	MinWords         *int      `json:"min_words,omitempty" jsonschema:"Default: 5, if length is all that is judged."`
	MaxWords         *int      `json:"max_words,omitempty" jsonschema:"Default and most: 10000."`
	RequiredFields   []string  `json:"required_fields,omitempty" jsonschema:"Keys that the output, as JSON, must have."`
	RequiredPatterns []string  `json:"required_patterns,omitempty" jsonschema:"Regular expressions that the output must match."`
	QualityThreshold *float64  `json:"quality_threshold,omitempty" jsonschema:"0 to 1. Default: 0.8."`
}

// PairScore is how a prompt and its output fare.
type PairScore struct {
	Status           Status   `json:"status" jsonschema:"Always unverified: only text was read."`
	PromptScore      float64  `json:"prompt_score"`
	OutputScore      float64  `json:"output_score"`
	CombinedScore    float64  `json:"combined_score" jsonschema:"0.35 of the prompt's score and 0.65 of the output's."`
	Passed           bool     `json:"passed" jsonschema:"combined_score reaches the threshold, and the output has no deficiency."`
	QualityThreshold float64  `json:"quality_threshold"`
	Deficiencies     []string `json:"deficiencies" jsonschema:"What the output lacks."`
	Reason           string   `json:"reason"`
}

// Scored is the answer of POST /score.
type Scored struct {
	PairScore
	PromptGrade       string   `json:"prompt_grade"`
	PromptGauge       string   `json:"prompt_gauge"`
	PromptIssues      []string `json:"prompt_issues"`
	PromptSuggestions []string `json:"prompt_suggestions"`
}

// RewriteArgs is the body of POST /rewrite.
type RewriteArgs struct {
	ScoreArgs
	Iteration  int  `json:"iteration,omitempty" jsonschema:"How many retries there have been."`
	MaxRetries *int `json:"max_retries,omitempty" jsonschema:"Default: 3."`
}

// Rewritten is the answer of POST /rewrite.
type Rewritten struct {
	PairScore
	RewrittenPrompt string `json:"rewritten_prompt" jsonschema:"What to ask the model next. Empty unless should_retry is true."`
	ShouldRetry     bool   `json:"should_retry" jsonschema:"The output has a deficiency, and a retry is left."`
	Iteration       int    `json:"iteration"`
}
