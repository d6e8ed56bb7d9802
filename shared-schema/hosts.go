package schema

// InstallReport is the output of `loopllm install-mcp --json` and `uninstall-mcp --json`.
type InstallReport struct {
	DryRun bool         `json:"dry_run"`
	Hosts  []HostChange `json:"hosts"`
}

// HostChange is what was done for one agent host.
type HostChange struct {
	Host  string       `json:"host" jsonschema:"Its name for --ide."`
	Title string       `json:"title"`
	Files []FileChange `json:"files"`
	Next  []string     `json:"next" jsonschema:"What the user must still do."`
}

// FileAction is what became of a host's file.
type FileAction string

// The actions on a file.
const (
	FileCreated   FileAction = "created"
	FileUpdated   FileAction = "updated"
	FileRemoved   FileAction = "removed"
	FileUnchanged FileAction = "unchanged"
	// FileKept holds an entry that the user wrote or edited.
	FileKept   FileAction = "kept"
	FileFailed FileAction = "failed"
)

// FileChange is one of a host's files.
type FileChange struct {
	Path    string     `json:"path"`
	Holds   []string   `json:"holds" jsonschema:"What of ours belongs in it: server, hooks or rules."`
	Action  FileAction `json:"action"`
	Reason  string     `json:"reason,omitempty" jsonschema:"Why it was kept, or failed."`
	Diff    string     `json:"diff,omitempty" jsonschema:"The edit, under --dry-run."`
	Content string     `json:"content,omitempty" jsonschema:"What to merge into it, under --print."`
}

// Host is an agent host on this machine.
type Host struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Present   bool   `json:"present" jsonschema:"Its config folder exists."`
	Installed bool   `json:"installed" jsonschema:"It has our server entry."`
}

// Health is how one of the doctor's examinations came out.
type Health string

// The outcomes of an examination.
const (
	HealthOK   Health = "ok"
	HealthWarn Health = "warn"
	HealthFail Health = "fail"
)

// Diagnosis is the output of `loopllm doctor --json`.
type Diagnosis struct {
	Status Health        `json:"status" jsonschema:"The worst of the checks."`
	Checks []Examination `json:"checks"`
}

// Examination is one thing that the doctor looked at.
type Examination struct {
	Name   string `json:"name"`
	Status Health `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}
