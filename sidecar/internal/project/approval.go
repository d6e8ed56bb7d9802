package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/djherbis/times"
	"github.com/natefinch/atomic"

	schema "loopllm/shared-schema"
)

// Approval is a person's leave to run checks in one clone and its worktrees.
// It is kept outside the store, so that naming another store or remote neither
// loses it nor makes the next approval a first one.
type Approval struct {
	Checks  []schema.Check             `json:"checks"`
	Rules   map[string]schema.Severity `json:"rules,omitempty"`
	Signers []string                   `json:"signers,omitempty"`
	// Env holds PATH and the runners' option variables as they were at that moment,
	// because agent hosts strip the environment and agents add to it.
	Env  []string  `json:"env"`
	Root string    `json:"root"`
	At   time.Time `json:"at"`
}

type approvalFile struct {
	Approval
	// CloneBorn tells this clone from a later one in the same place.
	CloneBorn int64 `json:"clone_born"`
}

// Approvals is the folder of every clone's approval.
func (h Home) Approvals() string { return filepath.Join(string(h), "approvals") }

func (h Home) approvalPath(clone string) string {
	return filepath.Join(h.Approvals(), Key(clone)+".json")
}

// Approval returns the approval of the clone with that git folder, or nil.
func (h Home) Approval(clone string) (*Approval, error) {
	path := h.approvalPath(clone)
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file approvalFile
	if err := json.Unmarshal(raw, &file); err != nil {
		return nil, fmt.Errorf("the approval in %s is damaged; remove that file and approve the checks again: %w", path, err)
	}
	if file.CloneBorn != born(clone) {
		return nil, nil
	}
	return &file.Approval, nil
}

// Approve records an approval for the clone with that git folder.
func (h Home) Approve(clone string, approval Approval) error {
	raw, err := json.MarshalIndent(approvalFile{approval, born(clone)}, "", "  ")
	if err != nil {
		return err
	}
	path := h.approvalPath(clone)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(raw))
}

// born is when a folder was made, or 0 where the file system does not record it.
func born(dir string) int64 {
	stamps, err := times.Stat(dir)
	if err != nil || !stamps.HasBirthTime() {
		return 0
	}
	return stamps.BirthTime().UnixNano()
}
