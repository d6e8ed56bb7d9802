package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrNotPython means that a file is a database, but not the Python tool's.
var ErrNotPython = errors.New("it is not a store of the Python loopllm")

// PythonStore is a private copy of a store of the Python tool. Even to read a
// database in WAL mode, SQLite would make files beside it and write to them.
type PythonStore struct {
	Schema int
	// Stamp is the FileStamp of what was copied.
	Stamp  string
	db     *sql.DB
	folder string
}

// journals are the endings of a database's files that hold its content.
func journals() []string { return []string{"", "-wal", "-journal"} }

// FileStamp changes when a database is written to.
func FileStamp(path string) (stamp string) {
	for _, ending := range journals() {
		if info, err := os.Stat(path + ending); err == nil && info.Size() > 0 {
			stamp += fmt.Sprintf("%s %d %d;", ending, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// OpenPython reads the store at a path without symlinks, with the commits that are still in its log.
func OpenPython(ctx context.Context, path string) (_ *PythonStore, err error) {
	old := &PythonStore{}
	if old.folder, err = os.MkdirTemp("", "loopllm-import-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			old.Close()
		}
	}()
	private := filepath.Join(old.folder, "store.db")
	if old.Stamp, err = copyAtRest(ctx, path, private); err != nil {
		return nil, err
	}
	if old.db, err = sql.Open("sqlite", fileURL(private, "")); err != nil {
		return nil, err
	}
	if has, err := old.has(ctx, "schema_version"); err != nil {
		return nil, err
	} else if !has {
		return nil, ErrNotPython
	}
	return old, old.db.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM schema_version`).Scan(&old.Schema)
}

// copyAtRest tries until nothing was written meanwhile, since only then do the files belong together.
func copyAtRest(ctx context.Context, from, to string) (stamp string, err error) {
	const tries, pause = 20, 100 * time.Millisecond
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		stamp = FileStamp(from)
		for _, ending := range journals() {
			_ = os.Remove(to + ending) // from the last try, if any
			if err := copyFile(from+ending, to+ending); err != nil && (ending == "" || !errors.Is(err, fs.ErrNotExist)) {
				return "", err
			}
		}
		if stamp == FileStamp(from) {
			return stamp, nil
		}
		time.Sleep(pause)
	}
	return "", errors.New("it keeps changing; stop the Python server and try again")
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// Close removes the copy.
func (p *PythonStore) Close() {
	if p.db != nil {
		p.db.Close()
	}
	os.RemoveAll(p.folder)
}

func (p *PythonStore) has(ctx context.Context, table string) (has bool, err error) {
	err = p.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?)`, table).Scan(&has)
	return has, err
}

// Rows shows each row of a table, oldest first, by column. A column may hold a value of any type.
// The table's name must be a constant, and a table that is absent has no rows.
func (p *PythonStore) Rows(ctx context.Context, table string, visit func(map[string]any) error) error {
	if has, err := p.has(ctx, table); !has {
		return err
	}
	rows, err := p.db.QueryContext(ctx, `SELECT * FROM `+table+` ORDER BY rowid`)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make(map[string]any, len(names))
		for i, name := range names {
			row[name] = values[i]
			if blob, isBlob := values[i].([]byte); isBlob {
				row[name] = string(blob)
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
