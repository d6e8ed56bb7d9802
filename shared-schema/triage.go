package schema

// Recommendation says whether to start on an issue.
type Recommendation string

// The recommendations, from best to worst.
const (
	RecommendGo Recommendation = "go"
	// RecommendRaise means that something needs a word with someone first.
	RecommendRaise Recommendation = "raise"
	RecommendAvoid Recommendation = "avoid"
)

// CheckIssueArgs are the arguments of loopllm_check_issue.
type CheckIssueArgs struct {
	Number int    `json:"number,omitempty" jsonschema:"An issue on the repository's forge. Give this, or title and body."`
	Title  string `json:"title,omitempty" jsonschema:"Of an issue that is not filed. It does not leave this machine."`
	Body   string `json:"body,omitempty"`
	InWorkspace
}

// ForgeState says where a result's forge data came from, and what it lacks.
type ForgeState struct {
	Repository string       `json:"repository,omitempty" jsonschema:"HOST/OWNER/NAME."`
	Stale      bool         `json:"stale" jsonschema:"The forge could not be asked, and its earlier answers were used."`
	CachedAt   string       `json:"cached_at,omitempty" jsonschema:"When the oldest of those answers was given."`
	NotChecked []NotChecked `json:"not_checked"`
	Notes      []string     `json:"notes,omitempty"`
	Notice     string       `json:"notice,omitempty" jsonschema:"Set when the result may hold text from the forge."`
}

// Untrusted is text that anyone may have written on the forge. No other field holds any but logins.
type Untrusted struct {
	Title  string   `json:"title,omitempty"`
	URL    string   `json:"url,omitempty"`
	Quotes []string `json:"quotes,omitempty" jsonschema:"Names of checks, or what the gauge says of the text, which may quote it."`
}

// IssueReason is one thing that bears on starting an issue.
type IssueReason struct {
	Code      string         `json:"code"`
	Level     Recommendation `json:"level" jsonschema:"The worst level is the recommendation. One of go only informs."`
	Message   string         `json:"message"`
	Number    int            `json:"number,omitempty" jsonschema:"The other issue or pull request that it is about."`
	Untrusted *Untrusted     `json:"untrusted,omitempty"`
}

// IssueCheck is the output of `loopllm check-issue --json`.
type IssueCheck struct {
	Recommendation Recommendation `json:"recommendation"`
	Summary        string         `json:"summary"`
	ForgeState
	Number    int           `json:"number,omitempty"`
	Untrusted *Untrusted    `json:"untrusted,omitempty"`
	Quality   *IssueQuality `json:"quality,omitempty"`
	Reasons   []IssueReason `json:"reasons" jsonschema:"Worst first."`
	Omitted   int           `json:"omitted,omitempty" jsonschema:"How many of the last reasons were left out."`
}

// IssueQuality is the gauge's reading of an issue's title and body.
type IssueQuality struct {
	Score float64 `json:"score"`
	Grade string  `json:"grade"`
}

// NextArgs are the arguments of loopllm_next.
type NextArgs struct {
	Limit int  `json:"limit,omitempty" jsonschema:"How many actions to list, 10 by default."`
	Local bool `json:"local,omitempty" jsonschema:"Do not ask the forge."`
	InWorkspace
}

// NextAction is one thing to do.
type NextAction struct {
	Rank      int        `json:"rank"`
	Kind      string     `json:"kind"`
	Reason    string     `json:"reason"`
	Step      string     `json:"step"`
	ID        string     `json:"id,omitempty" jsonschema:"The loop, plan or finding."`
	Number    int        `json:"number,omitempty" jsonschema:"The pull request or issue."`
	Untrusted *Untrusted `json:"untrusted,omitempty"`
}

// NextActions is the output of `loopllm next --json`.
type NextActions struct {
	Summary string `json:"summary"`
	ForgeState
	Actions []NextAction `json:"actions" jsonschema:"Most pressing first."`
	Omitted int          `json:"omitted,omitempty" jsonschema:"How many of the last actions were left out."`
}
