// Package policy decides which of a repository's paths a broker's client may
// read, write and create. It looks at names only.
package policy

import (
	"bytes"
	"encoding/json"

	schema "loopllm/shared-schema"
)

// Version is that of Repo MCP's policy format.
const Version = 2

// File is a policy as a person writes it.
type File struct {
	Version          int      `json:"version"`
	Read             Scope    `json:"read"`
	Write            Scope    `json:"write"`
	Create           Creation `json:"create"`
	Dotfiles         []string `json:"dotfiles,omitempty"`
	SecretExceptions []string `json:"secret_exceptions,omitempty"`
	Checks           []Check  `json:"checks,omitempty"`
	// Runner is never used: an approved check has its own command.
	Runner *Runner `json:"runner,omitempty"`
	Limits Limits  `json:"limits"`
}

// Scope is the paths that match an include and no exclude.
type Scope struct {
	Include []string `json:"include"`
	Exclude []string `json:"exclude,omitempty"`
}

// Creation says where new files may be.
type Creation struct {
	Paths       []string `json:"paths,omitempty"`
	Directories []string `json:"directories,omitempty"`
	Extensions  []string `json:"extensions,omitempty"`
}

// Check names an approved check by its ID.
type Check struct {
	ID   string `json:"id"`
	Path string `json:"path,omitempty"`
}

// UnmarshalJSON also takes a bare name.
func (c *Check) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte(`"`)) {
		return json.Unmarshal(text, &c.ID)
	}
	type object Check
	return decodeStrictly(text, (*object)(c))
}

// Runner is how Repo MCP starts pytest.
type Runner struct {
	Kind         string `json:"kind"`
	Executable   string `json:"executable"`
	Dependencies string `json:"dependencies"`
}

// Limits adds those of the format that bound nothing here.
type Limits struct {
	schema.BrokerLimits
	RequestBodyBytes    int `json:"request_body_bytes,omitempty"`
	InventoryPaths      int `json:"inventory_paths,omitempty"`
	RetainedOutputBytes int `json:"retained_output_bytes,omitempty"`
	JobLogRetentionDays int `json:"job_log_retention_days,omitempty"`
}

// ReadOnly is the default policy, and the value of each key that a file leaves out.
func ReadOnly() File {
	return File{
		Version: Version, Read: Scope{Include: []string{"**"}}, Write: Scope{Include: []string{}},
		Limits: Limits{BrokerLimits: schema.BrokerLimits{
			PageLines: 200, PageBytes: 32 << 10, EditFileBytes: 8 << 20, PayloadBytes: 128 << 10, CursorTTLHours: 24,
		}},
	}
}

// ForReview adds the dotfiles that say how a project is checked, which a reviewer must see.
func ForReview() File {
	file := ReadOnly()
	file.Dotfiles = []string{
		".loopllm.yml", ".github/**", ".gitlab-ci.yml", ".circleci/**", ".ci/**", ".husky/**", ".pre-commit-config.yaml",
		"**/.gitignore", "**/.gitattributes", "**/.dockerignore", "**/.editorconfig", "**/.coveragerc", "**/.flake8",
		"**/.golangci.*", "**/.eslint*", "**/.prettier*", "**/.mocharc*", "**/.nycrc*", "**/.babelrc*", "**/.rspec", "**/.rubocop.yml",
	}
	return file
}

// CheckNames lists the checks that a client may run, if they are approved.
func (f File) CheckNames() []string {
	names := make([]string, len(f.Checks))
	for i, each := range f.Checks {
		names[i] = each.ID
	}
	return names
}
