package schema

// StatusReport is the output of `loopllm status --json`.
type StatusReport struct {
	Status    Status      `json:"status" jsonschema:"The last verdict's status while it is fresh, else unverified."`
	Fresh     bool        `json:"fresh" jsonschema:"The last verdict still describes the tree."`
	Stale     bool        `json:"stale" jsonschema:"There is a last verdict, and it no longer describes the tree."`
	Summary   string      `json:"summary"`
	Root      string      `json:"root"`
	Tree      string      `json:"tree"`
	Changed   []string    `json:"changed" jsonschema:"The first files that changed since the last verdict."`
	Approved  bool        `json:"approved"`
	Verdict   *Verdict    `json:"verdict,omitempty"`
	VerdictAt string      `json:"verdict_at,omitempty"`
	Running   *Running    `json:"running,omitempty"`
	Review    *TreeReview `json:"review,omitempty" jsonschema:"The newest review through the broker, fresh or stale. An open veto of this tree comes first."`
}

// Paths is the output of `loopllm paths --json`.
type Paths struct {
	ProjectID   string `json:"project_id"`
	Root        string `json:"root"`
	Home        string `json:"home"`
	Dir         string `json:"dir"`
	DB          string `json:"db"`
	Logs        string `json:"logs"`
	Status      string `json:"status"`
	Config      string `json:"config"`
	SigningKey  string `json:"signing_key"`
	TokenFile   string `json:"token_file" jsonschema:"Where loopllm serve keeps its bearer token, unless LOOPLLM_TOKEN is set."`
	LegacyStore string `json:"legacy_store" jsonschema:"A store of the Python tool that could be imported here, if there is one."`
}

// CheckSource says where the checks in force come from.
type CheckSource string

// The sources of checks.
const (
	SourceApproved CheckSource = "approved"
	SourceFile     CheckSource = "file"
	SourceDetected CheckSource = "detected"
)

// ConfigReport is the output of `loopllm config --json`, `init --json` and `trust --json`.
type ConfigReport struct {
	File       string              `json:"file"`
	Source     CheckSource         `json:"source"`
	Approved   bool                `json:"approved"`
	ApprovedAt string              `json:"approved_at,omitempty"`
	Changed    bool                `json:"changed" jsonschema:"The file's checks differ from the approved ones."`
	Env        []string            `json:"env" jsonschema:"PATH and the runners' option variables, as the checks get them."`
	Checks     []Check             `json:"checks"`
	Rules      map[string]Severity `json:"rules,omitempty"`
	Notes      []string            `json:"notes,omitempty"`
}

// VersionReport is the output of `loopllm version --json`.
type VersionReport struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// ErrorReport is the output of any command that fails under --json.
type ErrorReport struct {
	Error string `json:"error"`
}
