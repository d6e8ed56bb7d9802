package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var errUnsound = errors.New("its integrity check failed")

// IsFault reports an error that came from the database.
func IsFault(err error) bool { return errors.As(err, new(*sqlite.Error)) }

// IsDamaged reports that the file is no longer a sound database.
func IsDamaged(err error) bool {
	return errors.Is(err, errUnsound) || hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB)
}

// IsFull reports a write that found no room. Only some get SQLite's own code for that.
func IsFull(err error) bool {
	return hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR_SHMSIZE, codes.SQLITE_IOERR_WRITE)
}

// IsReadOnly reports that the file, or the log beside it, cannot be opened for writing.
func IsReadOnly(err error) bool { return hasCode(err, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN) }

// hasCode takes a primary code to stand for its extended ones, whose low byte it is.
func hasCode(err error, wanted ...int) bool {
	var fault *sqlite.Error
	return errors.As(err, &fault) && (slices.Contains(wanted, fault.Code()) || slices.Contains(wanted, fault.Code()&0xff))
}

// CheckIntegrity reads the whole store, and reports the first damage that it finds.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	var found string
	err := s.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&found)
	if err == nil && found != "ok" {
		err = fmt.Errorf("%w: %s", errUnsound, found)
	}
	if err != nil {
		return fmt.Errorf("cannot read the store %s: %w", s.path, err)
	}
	return nil
}
