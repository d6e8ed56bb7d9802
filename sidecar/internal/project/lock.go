package project

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 20 * time.Millisecond

func (p Project) lockFile(name string) string { return filepath.Join(p.Dir, "locks", Key(name)) }

// Lock takes a name for this process among the project's, and calls busy first if
// it has to wait. The system unlocks it if we die.
func (p Project) Lock(ctx context.Context, name string, busy func()) (*flock.Flock, error) {
	lock := flock.New(p.lockFile(name))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		busy()
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	return lock, err
}

// TryLock is Lock without the wait. It returns nil if it did not get the name.
func (p Project) TryLock(name string) *flock.Flock {
	lock := flock.New(p.lockFile(name))
	if locked, _ := lock.TryLock(); !locked {
		return nil
	}
	return lock
}

// Locked reports whether any process has a name.
func (p Project) Locked(name string) bool { return !IsGone(p.lockFile(name)) }

// ForgetLock removes the file of a name that nobody will take again.
func (p Project) ForgetLock(name string) { os.Remove(p.lockFile(name)) }
