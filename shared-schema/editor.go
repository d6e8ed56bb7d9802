package schema

// InitializeArgs opens the conversation with `loopllm rpc`.
type InitializeArgs struct {
	Version string `json:"version" jsonschema:"The extension's."`
}

// OpenArgs asks for a folder's state, and for each change of it from then on.
type OpenArgs struct {
	Folder  string   `json:"folder"`
	Session string   `json:"session,omitempty" jsonschema:"From an earlier sidecar of this window."`
	Unsaved []string `json:"unsaved,omitempty" jsonschema:"As in project/touch."`
}

// RootArgs names an open project.
type RootArgs struct {
	Root string `json:"root"`
}

// TouchArgs says that a project's files may have changed.
type TouchArgs struct {
	Root    string   `json:"root"`
	Unsaved []string `json:"unsaved" jsonschema:"The absolute path of each file that has unsaved edits."`
	Folders []string `json:"folders,omitempty" jsonschema:"The absolute path of each folder that may be new."`
}

// Light is what the status bar shows.
type Light string

// The lights.
const (
	LightNone        Light = "none"
	LightRunning     Light = "running"
	LightStale       Light = "stale"
	LightVerified    Light = "verified"
	LightFailed      Light = "failed"
	LightNeedsReview Light = "needs_review"
	LightUnverified  Light = "unverified"
)

// Board is all that the editor shows of one project at a glance.
type Board struct {
	Root       string `json:"root"`
	Revision   int    `json:"revision" jsonschema:"Rises with each board of this root from this sidecar. Drop one that is older than the last."`
	Session    string `json:"session" jsonschema:"Opaque. It marks where the tree stood when the window opened."`
	Repository bool   `json:"repository"`
	Approved   bool   `json:"approved"`
	// ChecksChanged means that .loopllm.yml waits for a person's approval.
	ChecksChanged bool        `json:"checks_changed"`
	NoChecks      bool        `json:"no_checks" jsonschema:"None is listed or detected, so there is nothing to approve."`
	Problem       string      `json:"problem,omitempty" jsonschema:"Why the rest may be missing."`
	Light         Light       `json:"light"`
	Summary       string      `json:"summary"`
	Running       *Running    `json:"running,omitempty"`
	Verdict       *Verdict    `json:"verdict,omitempty" jsonschema:"The last one, fresh or stale."`
	VerdictAt     string      `json:"verdict_at,omitempty"`
	Review        *TreeReview `json:"review,omitempty" jsonschema:"The newest review through the broker, fresh or stale. An open veto of this tree comes first."`
	// Acceptable lists the ids of the verdict's findings that a person can accept.
	Acceptable  []string `json:"acceptable"`
	Unconsulted bool     `json:"unconsulted" jsonschema:"Show the banner."`
	Pause       *Pause   `json:"pause,omitempty"`
	// CriticModel is the editor's model that the user picked as the critic.
	CriticModel string     `json:"critic_model,omitempty"`
	Loops       []LoopCard `json:"loops" jsonschema:"The most recently active first."`
	Plans       []PlanCard `json:"plans" jsonschema:"Of all the repository's worktrees, the most recently active first."`
	// Prompt is the last one that any process logged.
	Prompt *LoggedPrompt `json:"prompt,omitempty"`
}

// LoopCard sums up a loop.
type LoopCard struct {
	ID         string     `json:"id"`
	Goal       string     `json:"goal"`
	TaskType   string     `json:"task_type"`
	Host       string     `json:"host,omitempty" jsonschema:"Set if a host's hook opened it."`
	Open       bool       `json:"open"`
	Status     Status     `json:"status"`
	Scores     []float64  `json:"scores"`
	Threshold  float64    `json:"threshold"`
	Budget     int        `json:"budget"`
	StopReason StopReason `json:"stop_reason,omitempty"`
	UpdatedAt  string     `json:"updated_at"`
}

// LoopArgs names a loop.
type LoopArgs struct {
	Root string `json:"root"`
	ID   string `json:"id"`
}

// LoopDetail is a loop with its steps.
type LoopDetail struct {
	Loop  LoopCard   `json:"loop"`
	Steps []LoopStep `json:"steps"`
}

// LoopStep is what an agent said, and what the evidence said.
type LoopStep struct {
	Claim  string     `json:"claim"`
	Note   string     `json:"note,omitempty"`
	At     string     `json:"at"`
	Result StepResult `json:"result"`
}

// Setbacks lists the attempts at a plan's node that did not pass, oldest first.
type Setbacks struct {
	Steps []LoopStep `json:"steps"`
}

// DraftPromptArgs is a prompt that a person wrote in the editor.
type DraftPromptArgs struct {
	Root string `json:"root,omitempty" jsonschema:"Without one, the default weights score it and nothing is kept."`
	Text string `json:"text,omitempty"`
}

// RatePromptArgs rates a logged prompt, or else a draft, which is then logged.
type RatePromptArgs struct {
	DraftPromptArgs
	PromptID int64 `json:"prompt_id,omitempty"`
	Rating   int   `json:"rating"`
}

// AcceptArgs asks to waive findings.
type AcceptArgs struct {
	Root   string   `json:"root"`
	IDs    []string `json:"ids"`
	Reason string   `json:"reason"`
}

// BaseFileArgs asks for a file as it was before a verdict's change.
type BaseFileArgs struct {
	Root string `json:"root"`
	Base string `json:"base" jsonschema:"The verdict's."`
	Path string `json:"path"`
}

// Text is a document or a message.
type Text struct {
	Text string `json:"text"`
}

// Dashboard is a project's history in figures.
type Dashboard struct {
	Days        []DayOfVerdicts `json:"days" jsonschema:"The last 30 in the sidecar's time zone, oldest first, empty ones too."`
	TaskTypes   []TaskTypeSteps `json:"task_types" jsonschema:"The most used first."`
	Episodes    int             `json:"episodes"`
	LatestFirst []Episode       `json:"latest_first" jsonschema:"The newest episodes."`
	Prompts     PromptStats     `json:"prompts"`
}

// DayOfVerdicts counts one day's verdicts.
type DayOfVerdicts struct {
	Day          string `json:"day" jsonschema:"As 2027-01-31."`
	Verified     int    `json:"verified"`
	Failed       int    `json:"failed"`
	NeedsReview  int    `json:"needs_review"`
	Unverified   int    `json:"unverified"`
	FalseClaims  int    `json:"false_claims"`
	CriticTokens int    `json:"critic_tokens"`
}

// TaskTypeSteps sums up the episodes of one task type.
type TaskTypeSteps struct {
	TaskType  string  `json:"task_type"`
	Episodes  int     `json:"episodes"`
	Converged int     `json:"converged"`
	MeanSteps float64 `json:"mean_steps"`
}

// SearchArgs asks for past episodes.
type SearchArgs struct {
	Root  string `json:"root"`
	Query string `json:"query"`
}

// Hosts lists the agent hosts that can be set up.
type Hosts struct {
	Hosts []Host `json:"hosts"`
}

// InstallArgs asks to set up agent hosts for the user.
type InstallArgs struct {
	Hosts []string `json:"hosts"`
}

// PauseArgs switches a project's hooks off or on.
type PauseArgs struct {
	Root   string `json:"root"`
	Paused bool   `json:"paused"`
}

// CriticArgs picks one of the editor's models as the critic.
type CriticArgs struct {
	Model string `json:"model" jsonschema:"Its vendor, a slash and its id. Empty for none."`
}

// Question is put to the person in a modal dialog.
type Question struct {
	Message string `json:"message"`
	Detail  string `json:"detail"`
	Action  string `json:"action" jsonschema:"The label of the button that says yes."`
}

// Answer is the person's.
type Answer struct {
	Yes bool `json:"yes"`
}

// CompletionArgs is a prompt for one of the editor's models.
type CompletionArgs struct {
	Model  string `json:"model"`
	System string `json:"system"`
	User   string `json:"user"`
}

// Done is the result of a request that has nothing to report.
type Done struct{}
