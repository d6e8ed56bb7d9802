package schema

// PromptStatsArgs are the arguments of loopllm_prompt_stats.
type PromptStatsArgs struct {
	Window int `json:"window,omitempty" jsonschema:"How many of the newest prompts, up to 1000. Default: 50."`
	InWorkspace
}

// Trend is how the newer half of some prompts compares with the older.
type Trend string

// The trends.
const (
	TrendNoData       Trend = "no_data"
	TrendInsufficient Trend = "insufficient_data"
	TrendImproving    Trend = "improving"
	TrendStable       Trend = "stable"
	TrendDeclining    Trend = "declining"
)

// PromptStats is the result of loopllm_prompt_stats.
type PromptStats struct {
	TotalPrompts       int            `json:"total_prompts" jsonschema:"In the whole history. The other fields describe the window."`
	AvgQuality         float64        `json:"avg_quality"`
	AvgScore           float64        `json:"avg_score" jsonschema:"The same as avg_quality."`
	AvgQualityRecent10 float64        `json:"avg_quality_recent_10"`
	Trend              Trend          `json:"trend"`
	GradeDistribution  map[string]int `json:"grade_distribution"`
	LearningCurve      []float64      `json:"learning_curve" jsonschema:"The scores, oldest first."`
	DimensionAverages  Dimensions     `json:"dimension_averages"`
	WeakAreas          []string       `json:"weak_areas"`
	StrongAreas        []string       `json:"strong_areas"`
	Sparkline          string         `json:"sparkline"`
}

// HistoryArgs are the arguments of loopllm_context_history.
type HistoryArgs struct {
	Limit          int     `json:"limit,omitempty" jsonschema:"At most 100 are shown. Default: 20."`
	SessionContext string  `json:"session_context,omitempty" jsonschema:"Only prompts with this label."`
	MinScore       float64 `json:"min_score,omitempty"`
	InWorkspace
}

// PromptHistory is the result of loopllm_context_history.
type PromptHistory struct {
	Summary HistorySummary `json:"summary"`
	History []HistoryEntry `json:"history" jsonschema:"Newest first."`
}

// HistorySummary sums up the entries shown.
type HistorySummary struct {
	TotalShown        int            `json:"total_shown"`
	AvgScore          float64        `json:"avg_score"`
	AvgGauge          string         `json:"avg_gauge"`
	Sparkline         string         `json:"sparkline"`
	GradeDistribution map[string]int `json:"grade_distribution"`
}

// HistoryEntry is one logged prompt, in brief.
type HistoryEntry struct {
	ID             int64      `json:"id"`
	Timestamp      string     `json:"timestamp"`
	PromptPreview  string     `json:"prompt_preview"`
	Gauge          string     `json:"gauge"`
	Grade          string     `json:"grade"`
	Score          float64    `json:"score"`
	TaskType       string     `json:"task_type"`
	RouteChosen    Route      `json:"route_chosen"`
	SessionContext string     `json:"session_context"`
	Dimensions     Dimensions `json:"dimensions"`
	Rating         int        `json:"rating,omitempty"`
}

// ClearArgs are the arguments of loopllm_context_clear.
type ClearArgs struct {
	SessionContext string `json:"session_context,omitempty" jsonschema:"Only prompts with this label. Default: all."`
	InWorkspace
}

// Cleared is the result of loopllm_context_clear.
type Cleared struct {
	Deleted int    `json:"deleted"`
	Scope   string `json:"scope"`
	Message string `json:"message"`
}
