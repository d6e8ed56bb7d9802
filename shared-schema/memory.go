package schema

// Episode is the record of one ended loop.
type Episode struct {
	ID          int64      `json:"id"`
	EpisodeType string     `json:"episode_type"`
	Goal        string     `json:"goal"`
	TaskType    string     `json:"task_type"`
	ModelID     string     `json:"model_id"`
	Summary     string     `json:"summary"`
	ArtifactRef string     `json:"artifact_ref" jsonschema:"tree: and the last step's git tree, or sha256: and a digest of its text."`
	Tags        []string   `json:"tags"`
	Status      Status     `json:"status"`
	Converged   bool       `json:"converged"`
	ScoreFinal  float64    `json:"score_final"`
	StepsUsed   int        `json:"steps_used"`
	StopReason  StopReason `json:"stop_reason"`
	RecordedAt  string     `json:"recorded_at"`
}

// SimilarEpisode is the part of an episode that helps with a new goal.
type SimilarEpisode struct {
	Goal       string     `json:"goal"`
	TaskType   string     `json:"task_type"`
	Summary    string     `json:"summary"`
	StopReason StopReason `json:"stop_reason"`
	ScoreFinal float64    `json:"score_final"`
}

// RecallArgs are the arguments of loopllm_recall.
type RecallArgs struct {
	Query    string `json:"query" jsonschema:"Plain words."`
	TaskType string `json:"task_type,omitempty" jsonschema:"Only episodes of this type."`
	K        int    `json:"k,omitempty" jsonschema:"How many, up to 50. Default: 5."`
}

// Recalled is the result of loopllm_recall.
type Recalled struct {
	Query    string    `json:"query"`
	Count    int       `json:"count"`
	Episodes []Episode `json:"episodes"`
}
