package workspace

import (
	"errors"
	"io/fs"
	"os"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// IsUnknown reports that a use case failed because an id names nothing.
func IsUnknown(err error) bool {
	return errors.Is(err, store.ErrNoLoop) || errors.Is(err, store.ErrNoPlan) || errors.Is(err, store.ErrNoNode)
}

// IsFault reports that a use case failed because of the store, git or the disk, and not because of its arguments.
func IsFault(err error) bool {
	return store.IsFault(err) || errors.As(err, new(*git.Error)) || errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError))
}
