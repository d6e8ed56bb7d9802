package schema

// BrokerMode is what a workspace may do.
type BrokerMode string

// The modes of a workspace.
const (
	BrokerInspect BrokerMode = "inspect"
	BrokerCode    BrokerMode = "code"
	BrokerReview  BrokerMode = "review"
)

// BrokerPhase is what is being done in a task.
type BrokerPhase string

// The phases of a task.
const (
	PhaseCoding BrokerPhase = "coding"
	PhaseReview BrokerPhase = "review"
)

// BrokerNoArgs is for a tool without parameters.
type BrokerNoArgs struct{}

// BrokerInfo is the result of service_info.
type BrokerInfo struct {
	Name                   string `json:"name"`
	ServerVersion          string `json:"server_version"`
	ProcessPID             int    `json:"process_pid"`
	CatalogRevision        int    `json:"catalog_revision" jsonschema:"Rises with each change of a repository or task."`
	RegisteredRepositories int    `json:"registered_repositories"`
	RegisteredTasks        int    `json:"registered_tasks"`
	WorkspaceContract      string `json:"workspace_contract"`
	RequireWorkspaceToken  bool   `json:"repository_tools_require_workspace_token"`
}

// BrokerCatalog is the result of repository_list, and of `loopllm broker repository list --json`.
type BrokerCatalog struct {
	CatalogRevision int                `json:"catalog_revision"`
	Repositories    []BrokerRepository `json:"repositories"`
}

// BrokerRepository is a checkout that the user has registered.
type BrokerRepository struct {
	RepositoryID      string       `json:"repository_id"`
	Name              string       `json:"name"`
	Root              string       `json:"root,omitempty" jsonschema:"Only the operator's commands give it."`
	Enabled           bool         `json:"enabled"`
	RegistrationEpoch int          `json:"registration_epoch"`
	PolicyDigest      string       `json:"policy_digest"`
	Tasks             []BrokerTask `json:"tasks"`
	Notes             []string     `json:"notes,omitempty"`
}

// BrokerTask is a piece of work in one checkout.
type BrokerTask struct {
	TaskID          string      `json:"task_id"`
	RepositoryID    string      `json:"repository_id"`
	Phase           BrokerPhase `json:"phase"`
	BindingEpoch    int         `json:"binding_epoch"`
	PhaseEpoch      int         `json:"phase_epoch"`
	Completed       bool        `json:"completed"`
	BoundBranch     string      `json:"bound_branch" jsonschema:"Empty if HEAD was detached."`
	BoundHead       string      `json:"bound_head"`
	CandidateDigest string      `json:"candidate_digest,omitempty" jsonschema:"In review, the git tree id of the snapshot."`
	BaseCommit      string      `json:"base_commit,omitempty" jsonschema:"In review, what the diff is against. Without one, every file is new."`
	BaseReason      string      `json:"base_reason,omitempty"`
}

// BrokerOpenArgs are the parameters of workspace_open.
type BrokerOpenArgs struct {
	RepositoryID string     `json:"repository_id"`
	TaskID       string     `json:"task_id"`
	Mode         BrokerMode `json:"mode"`
	RequestID    string     `json:"request_id" jsonschema:"A random name for this call. Repeat it only to retry."`
	WriteGrant   string     `json:"write_grant,omitempty" jsonschema:"From the user, for the code mode."`
}

// BrokerScope is the authority under which a call was answered.
type BrokerScope struct {
	WorkspaceID       string      `json:"workspace_id"`
	RepositoryID      string      `json:"repository_id"`
	TaskID            string      `json:"task_id"`
	RegistrationEpoch int         `json:"registration_epoch"`
	BindingEpoch      int         `json:"binding_epoch"`
	PhaseEpoch        int         `json:"phase_epoch"`
	PolicyDigest      string      `json:"policy_digest"`
	Phase             BrokerPhase `json:"phase"`
	Mode              BrokerMode  `json:"mode"`
}

// BrokerSelection is what a workspace token stands for.
type BrokerSelection struct {
	WorkspaceID  string     `json:"workspace_id"`
	RepositoryID string     `json:"repository_id"`
	TaskID       string     `json:"task_id"`
	Mode         BrokerMode `json:"mode"`
	Capabilities []string   `json:"capabilities" jsonschema:"Of read, write, check and review."`
	ExpiresAt    string     `json:"expires_at"`
}

// BrokerOpened is the result of workspace_open.
type BrokerOpened struct {
	WorkspaceToken string          `json:"workspace_token"`
	Selection      BrokerSelection `json:"selection"`
	Scope          BrokerScope     `json:"scope"`
	AlreadyApplied bool            `json:"already_applied"`
}

// BrokerCloseArgs are the parameters of workspace_close.
type BrokerCloseArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	RequestID      string `json:"request_id"`
}

// BrokerClosed is the result of workspace_close.
type BrokerClosed struct {
	WorkspaceID    string `json:"workspace_id"`
	Status         string `json:"status"`
	AlreadyApplied bool   `json:"already_applied"`
}

// BrokerGrant is the output of `loopllm broker workspace grant --json`.
type BrokerGrant struct {
	WriteGrant   string   `json:"write_grant"`
	RepositoryID string   `json:"repository_id"`
	TaskID       string   `json:"task_id"`
	ExpiresAt    string   `json:"expires_at"`
	Notes        []string `json:"notes,omitempty"`
}

// BrokerAccess is how a client reaches the broker over HTTP.
type BrokerAccess struct {
	URL       string `json:"url"`
	TokenFile string `json:"token_file"`
	Token     string `json:"token,omitempty" jsonschema:"Only the command token prints it."`
}

// BrokerLaunch is how a client starts the broker on stdio.
type BrokerLaunch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// BrokerHandoff is the output of `loopllm broker review --json`.
type BrokerHandoff struct {
	BrokerTask
	ChangedFiles int          `json:"changed_files"`
	Withheld     []string     `json:"withheld" jsonschema:"The changed files that the reviewer cannot see."`
	Prompt       string       `json:"prompt" jsonschema:"What to paste into the reviewing client."`
	Stdio        BrokerLaunch `json:"stdio"`
	HTTP         BrokerAccess `json:"http"`
}

// BrokerService is the output of each `loopllm broker service` command under --json.
type BrokerService struct {
	Name      string `json:"name"`
	Manager   string `json:"manager"`
	Installed bool   `json:"installed"`
	Running   bool   `json:"running"`
}

// BrokerSwept counts the broker's records that are of no more use.
type BrokerSwept struct {
	Tokens   int `json:"tokens"`
	Grants   int `json:"grants"`
	Requests int `json:"requests"`
}
