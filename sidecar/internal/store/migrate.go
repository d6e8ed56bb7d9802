package store

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/gofrs/flock"
)

// A released migration never changes. A store's version is how many it has had.
//
//go:embed migrations/*.sql catalog/*.sql
var migrationFiles embed.FS

// applicationID marks the file as ours: "LOOP".
const applicationID = 0x4c4f4f50

func migrations() []string { return scriptsIn("migrations") }

func scriptsIn(folder string) []string {
	entries, _ := migrationFiles.ReadDir(folder) // embedded, so it cannot fail
	scripts := make([]string, len(entries))
	for i, entry := range entries {
		script, _ := migrationFiles.ReadFile(folder + "/" + entry.Name())
		scripts[i] = string(script)
	}
	return scripts
}

func (s *Store) migrate(ctx context.Context, scripts []string) error {
	if version, err := s.version(ctx, len(scripts)); err != nil || version == len(scripts) {
		return err
	}
	// SQLite does not wait its turn to enter WAL mode, so processes queue here.
	lock := flock.New(s.path + "-setup")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	version, err := s.version(ctx, len(scripts))
	if err != nil {
		return err
	}
	var mode string
	if err := s.db.QueryRowContext(ctx, "PRAGMA journal_mode = WAL").Scan(&mode); err != nil {
		return err
	} else if mode != "wal" {
		return errors.New("its file system does not support SQLite's WAL mode; set LOOPLLM_HOME to a local disk")
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	for ; version < len(scripts); version++ {
		mark := fmt.Sprintf(";PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version+1)
		if _, err := tx.ExecContext(ctx, scripts[version]+mark); err != nil {
			return fmt.Errorf("migration %d: %w", version+1, err)
		}
	}
	return tx.Commit()
}

// version refuses a file that this release must not alter.
func (s *Store) version(ctx context.Context, newest int) (int, error) {
	var application, version, tables int
	var python bool
	err := s.db.QueryRowContext(ctx, `SELECT application_id, user_version,
		(SELECT count(*) FROM sqlite_schema), EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'schema_version')
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables, &python)
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && python:
		return 0, errors.New("it belongs to the Python loopllm and was left alone; drop --db or LOOPLLM_DB, or name another store with it, and import this one with `loopllm migrate-legacy --from PATH`")
	case application != applicationID && (tables > 0 || version != 0):
		return 0, errors.New("it belongs to another program and was left alone")
	case version > newest:
		return 0, fmt.Errorf("it has format %d, from a newer release, and this one reads up to %d; upgrade loopllm", version, newest)
	}
	return version, nil
}
