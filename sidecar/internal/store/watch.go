package store

import (
	"context"
	"errors"
	"time"

	"github.com/fsnotify/fsnotify"
)

// missedBellPoll catches a writer that died between its commit and the bell.
const missedBellPoll = 5 * time.Second

// ring tells watchers of a commit. They cannot watch the database's own files,
// whose events come before the commit can be read.
func (s *Store) ring() {
	_, _ = s.bell.WriteAt([]byte{1}, 0) // the poll covers a bell that fails
}

// Watch calls changed once it is listening, and then after every commit by any
// process, until ctx ends. Commits in quick succession may share a call.
// It also calls it for any event in the folders.
func (s *Store) Watch(ctx context.Context, changed func(), folders ...string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	// Only the bell: on macOS a watch holds its files open, and closing the
	// database's would drop this process's locks on it.
	for _, path := range append(folders, s.bell.Name()) {
		if err := watcher.Add(path); err != nil {
			return err
		}
	}
	// data_version counts the commits of all connections but this one.
	connection, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	poll := time.NewTicker(missedBellPoll)
	defer poll.Stop()

	for seen := int64(-1); ; {
		var version int64
		if err := connection.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA data_version").Scan(&version); err != nil {
			return err
		}
		if version != seen {
			seen = version
			changed()
		}
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if event.Name != s.bell.Name() {
				seen = -1
			}
		case err := <-watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
		case <-poll.C:
		}
	}
}
