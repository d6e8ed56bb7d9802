package store

import (
	"context"
	"errors"
	"fmt"

	"modernc.org/sqlite"
)

// IsFault reports an error that came from the database.
func IsFault(err error) bool { return errors.As(err, new(*sqlite.Error)) }

// CheckIntegrity reads the whole store, and reports the first damage that it finds.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	var found string
	if err := s.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&found); err != nil || found == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", ErrDamaged, found)
}

// ErrDamaged means that the file is no longer a sound database.
var ErrDamaged = errors.New("the store is damaged")
