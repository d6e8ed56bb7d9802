// Package policy decides which of a repository's paths a broker's client may
// read, write and create. It looks at names only.
package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/jsonlimit"
	"loopllm/sidecar/internal/textfile"
)

// Version is that of Repo MCP's policy format.
const Version = 2

// MaxFileBytes is the largest policy file.
const MaxFileBytes = 1 << 20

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

// Parse reads a policy file, with or without a byte order mark and comments.
func Parse(raw []byte) (File, error) {
	text, keys, err := standardJSON(raw)
	if err != nil {
		return File{}, err
	}
	file := ReadOnly()
	switch {
	case keys["version"]:
		file.Version = 0
		err = decodeStrictly(text, &file)
	case keys["files"]:
		err = file.takeLists(text)
	default:
		file.Version = 0
	}
	if err != nil {
		return File{}, err
	}
	return file, file.validate()
}

// standardJSON also returns the top level's keys.
func standardJSON(raw []byte) ([]byte, map[string]bool, error) {
	if len(raw) > MaxFileBytes {
		return nil, nil, errors.New("it is over 1 MiB")
	}
	text, err := textfile.Decode(raw)
	if err = errors.Join(err, jsonlimit.Check(text)); err != nil {
		return nil, nil, err
	}
	document, err := hujson.Parse(append(text, '\n')) // a last comment needs its line's end
	if err != nil {
		return nil, nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	} else if document.Value.Kind() != '{' {
		return nil, nil, errors.New("it must be a JSON object")
	}
	var top map[string]bool
	for value := range document.All() {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			continue
		}
		// The decoder would keep the last of two, and so drop a denial.
		keys := map[string]bool{}
		for _, member := range object.Members {
			key := Fold(member.Name.Value.(hujson.Literal).String())
			if keys[key] {
				return nil, nil, fmt.Errorf("the key %q occurs twice", key)
			}
			keys[key] = true
		}
		if top == nil {
			top = keys
		}
	}
	document.Standardize()
	return document.Pack(), top, nil
}

func decodeStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return fmt.Errorf("%s cannot be a JSON %s", strings.Replace(wrong.Field, "BrokerLimits.", "", 1), wrong.Value)
	} else if err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	return nil
}

// takeLists converts the form without a version, which lists exact paths.
func (f *File) takeLists(text []byte) error {
	var lists struct {
		Files, Editable, Creatable []string
		Tests                      []Check
		Runner                     *Runner
	}
	err := decodeStrictly(text, &lists)
	f.Read.Include, f.Write.Include, f.Create.Paths, f.Checks, f.Runner = lists.Files, lists.Editable, lists.Creatable, lists.Tests, lists.Runner
	return err
}

// CheckNames lists the checks that a client may run, if they are approved.
func (f File) CheckNames() []string {
	names := make([]string, len(f.Checks))
	for i, each := range f.Checks {
		names[i] = each.ID
	}
	return names
}
