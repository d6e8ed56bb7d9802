package schema

// Config is the content of .loopllm.yml.
type Config struct {
	Checks   []Check             `json:"checks" yaml:"checks" jsonschema:"The commands that decide a verdict, run in this order."`
	Rules    map[string]Severity `json:"rules,omitempty" yaml:"rules,omitempty" jsonschema:"A level for any rule whose default does not suit: off, advisory or review."`
	Signers  []string            `json:"signers,omitempty" yaml:"signers,omitempty" jsonschema:"The ssh-ed25519 public keys whose receipts the gate accepts."`
	HookWait string              `json:"hook_wait,omitempty" yaml:"hook_wait,omitempty" jsonschema:"How long a stop hook waits for the checks when the agent claims no success. The default is 30s."`
	Policy   PullPolicy          `json:"policy,omitzero" yaml:"policy,omitempty" jsonschema:"What review-pr asks of a pull request. It needs no approval."`
}

// PullPolicy is a repository's rules for a pull request.
type PullPolicy struct {
	GuardedPaths GuardedPaths `json:"guarded_paths,omitzero" yaml:"guarded_paths,omitempty"`
	Size         SizeLimit    `json:"size,omitzero" yaml:"size,omitempty"`
	LinkedIssue  PolicyMode   `json:"linked_issue,omitempty" yaml:"linked_issue,omitempty" jsonschema:"Whether a pull request must refer to an issue."`
}

// PolicyMode says what a broken rule does to a review.
type PolicyMode string

// The modes of a policy's rule. One that has settings and no mode is advisory.
const (
	ModeOff      PolicyMode = "off"
	ModeAdvisory PolicyMode = "advisory"
	ModeBlocking PolicyMode = "blocking"
)

// GuardedPaths are those that a change should leave alone.
type GuardedPaths struct {
	Mode  PolicyMode `json:"mode,omitempty" yaml:"mode,omitempty"`
	Paths []string   `json:"paths,omitempty" yaml:"paths,omitempty" jsonschema:"Globs or folders, relative to the repository root."`
}

// SizeLimit bounds a change. Lock files do not count.
type SizeLimit struct {
	Mode     PolicyMode `json:"mode,omitempty" yaml:"mode,omitempty"`
	MaxFiles int        `json:"max_files,omitempty" yaml:"max_files,omitempty"`
	MaxLines int        `json:"max_lines,omitempty" yaml:"max_lines,omitempty" jsonschema:"Lines added and removed."`
}

// CheckKind says what counts as evidence that a check passed.
type CheckKind string

// The kinds of check.
const (
	// KindTest needs executed tests as well as exit code 0. It is the default.
	KindTest CheckKind = "test"
	// KindCommand goes by exit code alone: lint, build and type checks.
	KindCommand CheckKind = "command"
)

// Check is one command that PromptLoop runs itself.
type Check struct {
	Name      string            `json:"name" yaml:"name" jsonschema:"A unique name, shown in verdicts."`
	Run       string            `json:"run" yaml:"run" jsonschema:"The shell command."`
	Kind      CheckKind         `json:"kind,omitempty" yaml:"kind,omitempty" jsonschema:"test (the default) must execute tests; command goes by exit code alone."`
	Dir       string            `json:"dir,omitempty" yaml:"dir,omitempty" jsonschema:"The folder to run in, relative to the repository root."`
	Env       map[string]string `json:"env,omitempty" yaml:"env,omitempty" jsonschema:"Extra environment variables."`
	Paths     []string          `json:"paths,omitempty" yaml:"paths,omitempty" jsonschema:"Globs or folders, relative to the repository root, whose changes can affect this check. Without any, it always runs."`
	Report    string            `json:"report,omitempty" yaml:"report,omitempty" jsonschema:"A glob, relative to dir, of the JUnit XML, TAP or TRX files that the command writes."`
	Timeout   string            `json:"timeout,omitempty" yaml:"timeout,omitempty" jsonschema:"How long it may run, such as 90s or 1h; a bare number is seconds. The default is 30m."`
	Exclusive bool              `json:"exclusive,omitempty" yaml:"exclusive,omitempty" jsonschema:"Run it once at a time across all worktrees, for a shared port or database."`
}
