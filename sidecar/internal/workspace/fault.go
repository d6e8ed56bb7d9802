package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// IsUnknown reports that a use case failed because an id names nothing.
func IsUnknown(err error) bool {
	return errors.Is(err, store.ErrNoLoop) || errors.Is(err, store.ErrNoPlan) || errors.Is(err, store.ErrNoNode)
}

// IsFault reports that a use case failed because of the store, git or the disk, and not because of its arguments.
func IsFault(err error) bool {
	return store.IsFault(err) || git.IsMissing(err) || errors.As(err, new(*git.Error)) || errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError))
}

// Explain puts the cause and the way out in front of an error that the machine is to blame for.
func Explain(err error) error {
	if remedy := Remedy(err); remedy != "" {
		return fmt.Errorf("%s (%w)", remedy, err)
	}
	return err
}

// Remedy is what Explain adds, or "". Git, and some libraries, pass on only the system's words.
func Remedy(err error) string {
	if err == nil {
		return ""
	}
	home, _ := project.FindHome() // without one, no error is about it
	message := strings.ToLower(filepath.ToSlash(err.Error()))
	says := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(message, strings.ToLower(text)) })
	}
	inHome := home != "" && says(filepath.ToSlash(string(home)))
	switch {
	case git.IsMissing(err):
		return "git was not found; install git 2.31 or later, and put it on the PATH that loopllm starts with"
	case store.IsFull(err), says("no space left on device", "disk quota exceeded", "out of diskspace", "not enough space on the disk"):
		return "the disk is full; free some space and try again"
	case store.IsReadOnly(err), inHome && says("read-only file system", "permission denied", "access is denied"):
		return "the state folder cannot be written; make it writable, or set LOOPLLM_HOME to a folder that is"
	case store.IsDamaged(err):
		return "the store is damaged; a person can move it aside with its -wal file (`loopllm paths` names it) to start a new one, which keeps approvals and the key"
	case errors.As(err, new(*git.Error)) && inHome && says("is corrupt", "is empty"):
		return "a snapshot is damaged; a person can remove the snapshots folder beside the store (`loopllm paths` names it)"
	}
	return ""
}
