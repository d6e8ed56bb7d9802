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
	Tags        []string   `json:"tags" jsonschema:"The first of the files that the loop touched or whose tests failed."`
	Failed      []string   `json:"failed" jsonschema:"The tests and checks that failed on the way."`
	FixedBy     []string   `json:"fixed_by" jsonschema:"The files that changed between the last red step and the green one."`
	Cheats      []Cheat    `json:"cheats" jsonschema:"What was flagged on the way and not accepted by a person."`
	Status      Status     `json:"status"`
	Converged   bool       `json:"converged"`
	ScoreFinal  float64    `json:"score_final"`
	StepsUsed   int        `json:"steps_used"`
	StopReason  StopReason `json:"stop_reason"`
	RecordedAt  string     `json:"recorded_at"`
	Testimony   bool       `json:"testimony,omitempty" jsonschema:"Imported from the Python tool, which ran no check."`
}

// Cheat is a finding as an episode remembers it.
type Cheat struct {
	Rule    string `json:"rule"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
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
	Query    string   `json:"query" jsonschema:"Words or paths."`
	Files    []string `json:"files,omitempty" jsonschema:"Favour loops that touched these."`
	TaskType string   `json:"task_type,omitempty" jsonschema:"Only episodes of this type."`
	K        int      `json:"k,omitempty" jsonschema:"How many, up to 50. Default: 5."`
}

// Recalled is the result of loopllm_recall and the output of `loopllm recall --json`.
type Recalled struct {
	Query    string    `json:"query"`
	Count    int       `json:"count"`
	Episodes []Episode `json:"episodes"`
}
