package schema

// BrokerPage ends a result that may go on.
type BrokerPage struct {
	NextCursor string `json:"next_cursor,omitempty" jsonschema:"Pass it as cursor, with the same path, query and prefix, for the next page."`
	Complete   bool   `json:"complete"`
	Truncated  bool   `json:"truncated"`
}

// BrokerRepoInfoArgs are the parameters of repo_info.
type BrokerRepoInfoArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	StatusCursor   string `json:"status_cursor,omitempty"`
	FilesCursor    string `json:"files_cursor,omitempty"`
}

// BrokerRepoInfo is the result of repo_info.
type BrokerRepoInfo struct {
	Repository             string             `json:"repository"`
	Identity               BrokerIdentity     `json:"identity"`
	Head                   string             `json:"head"`
	Task                   BrokerTask         `json:"task"`
	ReviewAssurance        string             `json:"review_assurance" jsonschema:"frozen_tree in the review mode, else not_frozen."`
	CandidateDigest        string             `json:"candidate_digest,omitempty" jsonschema:"The git tree id of the snapshot that this workspace reads."`
	Status                 string             `json:"status" jsonschema:"A line of A, M or D and a path for each change since HEAD, or in review since the base."`
	StatusNextCursor       string             `json:"status_next_cursor,omitempty"`
	StatusComplete         bool               `json:"status_complete"`
	Files                  []string           `json:"files"`
	EditableFiles          []string           `json:"editable_files"`
	FilesNextCursor        string             `json:"files_next_cursor,omitempty"`
	FilesComplete          bool               `json:"files_complete"`
	TestSuites             []string           `json:"test_suites" jsonschema:"The checks that the policy names and the user has approved."`
	InstructionsPath       string             `json:"instructions_path,omitempty"`
	Instructions           string             `json:"instructions" jsonschema:"The start of AGENTS.md."`
	InstructionsNextCursor string             `json:"instructions_next_cursor,omitempty" jsonschema:"A cursor for read."`
	PolicySummary          BrokerPolicyRules  `json:"policy_summary"`
	Capabilities           BrokerCapabilities `json:"capabilities"`
	LastReview             *TreeReview        `json:"last_review,omitempty" jsonschema:"The checkout's newest review. Reviewers are not shown it."`
	Scope                  BrokerScope        `json:"scope"`
}

// BrokerIdentity is where a checkout stands.
type BrokerIdentity struct {
	Branch   string `json:"branch"`
	Detached bool   `json:"detached"`
	Head     string `json:"head"`
}

// BrokerPolicyRules are the first entries of each list of a policy that grants something.
type BrokerPolicyRules struct {
	Read              []string `json:"read"`
	Write             []string `json:"write"`
	CreatePaths       []string `json:"create_paths"`
	CreateDirectories []string `json:"create_directories"`
	CreateExtensions  []string `json:"create_extensions"`
	Dotfiles          []string `json:"dotfiles"`
}

// BrokerCapabilities is what a workspace may do, and within which limits.
type BrokerCapabilities struct {
	PolicyVersion         int          `json:"policy_version"`
	WorkspaceMode         BrokerMode   `json:"workspace_mode"`
	WorkspaceCapabilities []string     `json:"workspace_capabilities"`
	Limits                BrokerLimits `json:"limits"`
}

// BrokerLimits bound a workspace's calls.
type BrokerLimits struct {
	PageLines      int `json:"page_lines"`
	PageBytes      int `json:"page_bytes"`
	EditFileBytes  int `json:"edit_file_bytes" jsonschema:"The largest file that is read or written."`
	PayloadBytes   int `json:"payload_bytes" jsonschema:"The longest old_text, new_text or content."`
	CursorTTLHours int `json:"cursor_ttl_hours"`
}

// BrokerListArgs are the parameters of list_files.
type BrokerListArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Prefix         string `json:"prefix,omitempty" jsonschema:"The start of the paths, such as src/."`
	Cursor         string `json:"cursor,omitempty"`
}

// BrokerFile is one file that a workspace may read.
type BrokerFile struct {
	Path     string `json:"path"`
	Bytes    int64  `json:"bytes"`
	Editable bool   `json:"editable"`
}

// BrokerInventory identifies the paths under a prefix.
type BrokerInventory struct {
	Digest string `json:"digest"`
}

// BrokerListed is the result of list_files.
type BrokerListed struct {
	Files     []BrokerFile    `json:"files"`
	Inventory BrokerInventory `json:"inventory"`
	BrokerPage
	Scope BrokerScope `json:"scope"`
}

// BrokerReadArgs are the parameters of read.
type BrokerReadArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Path           string `json:"path" jsonschema:"From the repository's root, with slashes."`
	StartLine      *int   `json:"start_line,omitempty" jsonschema:"From 1."`
	MaxLines       *int   `json:"max_lines,omitempty" jsonschema:"At most 200, unless the policy sets another limit."`
	Cursor         string `json:"cursor,omitempty"`
}

// BrokerRead is the result of read.
type BrokerRead struct {
	Path       string `json:"path"`
	SHA256     string `json:"sha256" jsonschema:"Of the whole file. A change needs it as expected_sha256."`
	Content    string `json:"content"`
	Mode       string `json:"mode" jsonschema:"As git spells it: 100644 or 100755."`
	StartLine  int    `json:"start_line"`
	EndLine    int    `json:"end_line"`
	TotalLines int    `json:"total_lines"`
	TotalBytes int    `json:"total_bytes"`
	BrokerPage
	Scope BrokerScope `json:"scope"`
}

// BrokerSearchArgs are the parameters of search.
type BrokerSearchArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Query          string `json:"query" jsonschema:"Literal and case-sensitive, on one line, of at most 200 characters."`
	Prefix         string `json:"prefix,omitempty"`
	Cursor         string `json:"cursor,omitempty"`
}

// BrokerMatch is the first match in a line.
type BrokerMatch struct {
	Path          string `json:"path"`
	Line          int    `json:"line"`
	Column        int    `json:"column" jsonschema:"In characters, from 1."`
	Text          string `json:"text" jsonschema:"The line, or 300 characters around the match."`
	TextTruncated bool   `json:"text_truncated"`
}

// BrokerFound is the result of search.
type BrokerFound struct {
	Matches      []BrokerMatch `json:"matches"`
	SkippedFiles int           `json:"skipped_files" jsonschema:"How many files may match, but are too large or not text."`
	BrokerPage
	Scope BrokerScope `json:"scope"`
}

// BrokerDiffArgs are the parameters of git_diff.
type BrokerDiffArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Prefix         string `json:"prefix,omitempty"`
	BaseRef        string `json:"base_ref,omitempty" jsonschema:"One commit. Default: HEAD, or in review the branch's base."`
	Cursor         string `json:"cursor,omitempty"`
}

// BrokerDiff is the result of git_diff.
type BrokerDiff struct {
	BaseRef       string `json:"base_ref"`
	BaseCommit    string `json:"base_commit" jsonschema:"Empty if every file is new."`
	Diff          string `json:"diff"`
	Offset        int    `json:"offset"`
	TotalBytes    int    `json:"total_bytes"`
	CapturedAt    string `json:"captured_at"`
	WithheldFiles int    `json:"withheld_files" jsonschema:"How many changed files of the whole repository this workspace may not see."`
	BrokerPage
	Scope BrokerScope `json:"scope"`
}

// BrokerEditArgs are the parameters of edit.
type BrokerEditArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Path           string `json:"path"`
	OldText        string `json:"old_text" jsonschema:"It must occur exactly once."`
	NewText        string `json:"new_text"`
	ExpectedSHA256 string `json:"expected_sha256" jsonschema:"The file's, from read."`
	RequestID      string `json:"request_id" jsonschema:"A new one for each change. Repeat it only to retry."`
}

// BrokerCreateArgs are the parameters of create_file.
type BrokerCreateArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Path           string `json:"path"`
	Content        string `json:"content"`
	RequestID      string `json:"request_id"`
}

// BrokerDeleteArgs are the parameters of delete_file.
type BrokerDeleteArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Path           string `json:"path"`
	ExpectedSHA256 string `json:"expected_sha256"`
	RequestID      string `json:"request_id"`
}

// BrokerRenameArgs are the parameters of rename_file.
type BrokerRenameArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Path           string `json:"path"`
	NewPath        string `json:"new_path"`
	ExpectedSHA256 string `json:"expected_sha256"`
	RequestID      string `json:"request_id"`
}

// BrokerChanged is the result of each tool that changes a file.
type BrokerChanged struct {
	Path               string      `json:"path"`
	NewPath            string      `json:"new_path,omitempty"`
	BeforeSHA256       string      `json:"before_sha256,omitempty" jsonschema:"Absent for a new file."`
	AfterSHA256        string      `json:"after_sha256,omitempty" jsonschema:"Absent for a deleted file."`
	Diff               string      `json:"diff,omitempty" jsonschema:"Absent if it is over a page."`
	CreatedDirectories []string    `json:"created_directories"`
	AlreadyApplied     bool        `json:"already_applied"`
	Scope              BrokerScope `json:"scope"`
}

// BrokerTestArgs are the parameters of run_tests.
type BrokerTestArgs struct {
	WorkspaceToken string `json:"workspace_token"`
	Suite          string `json:"suite,omitempty" jsonschema:"One of repo_info's test_suites. Default: all of them."`
}

// BrokerTested is the result of run_tests.
type BrokerTested struct {
	Verdict
	StillRunning bool        `json:"still_running,omitempty" jsonschema:"Call again for the result."`
	Receipt      bool        `json:"receipt" jsonschema:"A receipt was signed. A run that leaves out an approved check earns none."`
	Guidance     string      `json:"guidance"`
	TestFiles    []string    `json:"test_files" jsonschema:"The names of the checks."`
	Command      string      `json:"command" jsonschema:"Their commands, one on each line."`
	ExitCode     *int        `json:"exit_code,omitempty" jsonschema:"0 if every check passed, which is not the verdict: see status."`
	Stdout       string      `json:"stdout" jsonschema:"The end of what the checks wrote to either stream, without the lines that repeat a denied file."`
	Stderr       string      `json:"stderr" jsonschema:"Why each check that did not pass did not."`
	TimedOut     bool        `json:"timed_out"`
	Truncated    bool        `json:"truncated"`
	DurationMS   int64       `json:"duration_ms"`
	Scope        BrokerScope `json:"scope"`
}
