package schema

// Dimensions are the five sides of a prompt's score, or their weights, each from 0 to 1.
type Dimensions struct {
	Specificity         float64 `json:"specificity" jsonschema:"It names files, symbols and values."`
	ConstraintClarity   float64 `json:"constraint_clarity" jsonschema:"It says what should happen, and within what limits."`
	ContextCompleteness float64 `json:"context_completeness" jsonschema:"It says what happens now, and how to see that."`
	Ambiguity           float64 `json:"ambiguity" jsonschema:"It leaves things to guess. Lower is better."`
	FormatSpec          float64 `json:"format_spec" jsonschema:"It gives a way to tell that the work is done."`
}

// Route is what to do with a prompt next.
type Route string

// The routes. RouteScore marks a prompt that a person scored, and no agent routed.
const (
	RouteElicit           Route = "elicit"
	RouteDecompose        Route = "decompose"
	RouteElicitThenRefine Route = "elicit_then_refine"
	RouteRefine           Route = "refine"
	RouteScore            Route = "score"
)

// PromptQuality is the gauge's reading of a prompt.
type PromptQuality struct {
	QualityScore float64    `json:"quality_score"`
	Grade        string     `json:"grade" jsonschema:"A from 0.85, B from 0.7, C from 0.55, D from 0.4, else F."`
	Gauge        string     `json:"gauge"`
	Dimensions   Dimensions `json:"dimensions"`
	WordCount    int        `json:"word_count"`
	Issues       []string   `json:"issues"`
	Suggestions  []string   `json:"suggestions"`
}

// PromptScore is all that the gauge says of a prompt, and the output of `loopllm score --json`.
type PromptScore struct {
	PromptID int64 `json:"prompt_id,omitempty" jsonschema:"Set once the prompt is logged."`
	PromptQuality
	TaskType   string         `json:"task_type"`
	Complexity float64        `json:"complexity"`
	Route      Route          `json:"route"`
	Questions  []OpenQuestion `json:"questions" jsonschema:"What the prompt leaves open, widest gap first."`
}

// LoggedPrompt is a prompt in the history.
type LoggedPrompt struct {
	PromptScore
	Timestamp      string `json:"timestamp"`
	Text           string `json:"text" jsonschema:"Its start, with secrets removed."`
	SessionContext string `json:"session_context"`
	Rating         int    `json:"rating,omitempty"`
	Comment        string `json:"comment,omitempty"`
}

// ScoreStatus is the content of status.json.
type ScoreStatus struct {
	Timestamp float64     `json:"timestamp" jsonschema:"Seconds since the epoch."`
	Tool      string      `json:"tool"`
	Data      PromptScore `json:"data"`
}

// InWorkspace lets an agent say where it works, if its host does not.
type InWorkspace struct {
	Workspace string `json:"workspace,omitempty" jsonschema:"Absolute path of the checkout or worktree you work in."`
}

// UnusedModel is accepted from callers that name a model where none is needed.
type UnusedModel struct {
	Provider string `json:"provider,omitempty" jsonschema:"Ignored: no model is used."`
	Model    string `json:"model,omitempty" jsonschema:"Ignored: no model is used."`
}

// GaugeArgs are the arguments of loopllm_gauge.
type GaugeArgs struct {
	Prompt string `json:"prompt"`
	InWorkspace
}

// InterceptArgs are the arguments of loopllm_intercept.
type InterceptArgs struct {
	Prompt         string `json:"prompt" jsonschema:"The user's request, word for word."`
	SessionContext string `json:"session_context,omitempty" jsonschema:"A label for the history."`
	InWorkspace
}

// Intercepted is the result of loopllm_intercept.
type Intercepted struct {
	PromptID        int64           `json:"prompt_id"`
	Route           Route           `json:"route"`
	Reason          string          `json:"reason"`
	NextTool        string          `json:"next_tool" jsonschema:"Empty if this server has no tool for the route."`
	Guidance        string          `json:"guidance"`
	Quality         PromptQuality   `json:"quality"`
	Questions       []string        `json:"questions,omitempty" jsonschema:"To ask the user, if no tool will."`
	TaskType        string          `json:"task_type"`
	Complexity      float64         `json:"complexity"`
	PriorKnowledge  SuggestedConfig `json:"prior_knowledge"`
	RecallAvailable bool            `json:"recall_available"`
	RecallTopHit    string          `json:"recall_top_hit,omitempty" jsonschema:"The goal of a past loop on the same subject."`
	RecallHint      string          `json:"recall_hint,omitempty"`
}

// Gauged is the result of loopllm_gauge.
type Gauged struct {
	Gauge       string        `json:"gauge"`
	Grade       string        `json:"grade"`
	Score       float64       `json:"score"`
	Dimensions  DimensionBars `json:"dimensions"`
	Suggestions []string      `json:"suggestions"`
	Issues      []string      `json:"issues"`
	WordCount   int           `json:"word_count"`
}

// DimensionBars is Dimensions, drawn.
type DimensionBars struct {
	Specificity         DimensionBar `json:"specificity"`
	ConstraintClarity   DimensionBar `json:"constraint_clarity"`
	ContextCompleteness DimensionBar `json:"context_completeness"`
	Ambiguity           DimensionBar `json:"ambiguity"`
	FormatSpec          DimensionBar `json:"format_spec"`
}

// DimensionBar is one dimension, drawn.
type DimensionBar struct {
	Score float64 `json:"score"`
	Bar   string  `json:"bar"`
}

// ClassifyArgs are the arguments of loopllm_classify_task.
type ClassifyArgs struct {
	Prompt string `json:"prompt"`
	UnusedModel
}

// Classified is the result of loopllm_classify_task.
type Classified struct {
	TaskType string `json:"task_type"`
}

// FeedbackArgs are the arguments of loopllm_feedback.
type FeedbackArgs struct {
	Rating   int    `json:"rating" jsonschema:"How well the prompt worked, from 1 to 5."`
	PromptID int64  `json:"prompt_id,omitempty" jsonschema:"Default: the last prompt that any process logged."`
	TaskType string `json:"task_type,omitempty" jsonschema:"Corrects the prompt's task type."`
	Comment  string `json:"comment,omitempty"`
	InWorkspace
}

// Feedback is the result of loopllm_feedback.
type Feedback struct {
	Recorded        bool           `json:"recorded"`
	Status          string         `json:"status"`
	PromptID        int64          `json:"prompt_id"`
	Rating          int            `json:"rating"`
	NormalizedScore float64        `json:"normalized_score" jsonschema:"The rating over 5."`
	TaskType        string         `json:"task_type"`
	Model           string         `json:"model" jsonschema:"Always any: every model shares the weights."`
	Impact          string         `json:"impact"`
	WeightUpdate    LearnedWeights `json:"weight_update"`
	Comment         string         `json:"comment,omitempty"`
}

// LearnedWeights is what ratings have made of the gauge's weights.
type LearnedWeights struct {
	Weights  Dimensions `json:"weights"`
	Loss     float64    `json:"loss" jsonschema:"The squared error on the last rating."`
	NUpdates int        `json:"n_updates"`
}
