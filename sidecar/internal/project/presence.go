package project

import (
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Presence is a file that stays locked for as long as some work lives. The system frees it however the process ends.
type Presence struct{ lock *flock.Flock }

// Announce makes and locks a file whose path no other work has.
func Announce(path string) (*Presence, error) {
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return &Presence{lock}, nil
}

// Path is what to ask IsGone about.
func (p *Presence) Path() string { return p.lock.Path() }

// Close unlocks and removes the file.
func (p *Presence) Close() error { return errors.Join(p.lock.Close(), os.Remove(p.Path())) }

// IsGone reports that no process has a file locked. If it cannot tell, one may.
func IsGone(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return free || errors.Is(err, fs.ErrNotExist)
}
