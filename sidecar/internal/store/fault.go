package store

import (
	"errors"

	"modernc.org/sqlite"
)

// IsFault reports an error that came from the database.
func IsFault(err error) bool { return errors.As(err, new(*sqlite.Error)) }
