// Package store is the project's SQLite database, shared by every process. It
// is the only place that speaks SQL.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	_ "modernc.org/sqlite" // registers the driver
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	path  string
	db    *sql.DB
	reads *preparedQueries
	bell  *os.File
	// writing queues this process's writers, which SQLite would make sleep and retry.
	writing sync.Mutex
	// uncompiled has the statements that a reusingTx has met once.
	uncompiled sync.Map
}

// Open opens the store at an absolute path, creating or upgrading it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	store, err := open(ctx, path, migrations())
	if err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", path, err)
	}
	return store, nil
}

func open(ctx context.Context, path string, scripts []string) (*Store, error) {
	if err := createOwnerOnly(path); err != nil {
		return nil, err
	}
	// NORMAL survives any crash of a process. Only power loss can take the last commits.
	db, err := sql.Open("sqlite", fileURL(path, "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)"))
	if err != nil {
		return nil, err
	}
	store := &Store{path: path, db: db, reads: &preparedQueries{db: db}}
	if err = store.migrate(ctx, scripts); err == nil {
		store.bell, err = os.OpenFile(path+"-bell", os.O_WRONLY|os.O_CREATE, 0o600)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return store, nil
}

func fileURL(path, settings string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}).String()
}

// createOwnerOnly makes the file first, because SQLite would make it readable
// by all, and gives its journals the same mode.
func createOwnerOnly(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// Close closes the store.
func (s *Store) Close() error { return errors.Join(s.db.Close(), s.bell.Close()) }

// LogIsShort reports whether the write-ahead log is quicker to read again than to fold in, which Close does with two flushes.
func (s *Store) LogIsShort() bool {
	log, err := os.Stat(s.path + "-wal")
	return err == nil && log.Size() < 256<<10
}

// write runs a transaction that holds the write lock from its start, and
// signals the change once it is committed.
func (s *Store) write(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A transaction is short, and the driver spends a goroutine on each statement that can be cancelled.
	ctx = context.WithoutCancel(ctx)
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot write to the store %s: %w", s.path, err)
	}
	if err := work(ctx, tx); err != nil {
		_ = tx.Rollback() // the first error is the one to report
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("cannot write to the store %s: %w", s.path, err)
	}
	s.ring()
	return nil
}

// exec is write for one statement.
func (s *Store) exec(ctx context.Context, statement string, args ...any) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}

// querier is the database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// preparedQueries compiles each query once, which costs more than running most of them.
type preparedQueries struct {
	db         *sql.DB
	statements sync.Map
}

func (p *preparedQueries) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	statement, known := p.statements.Load(query)
	if !known {
		prepared, err := p.db.PrepareContext(ctx, query) // closed with the database
		if err != nil {
			return nil, err
		}
		statement, _ = p.statements.LoadOrStore(query, prepared)
	}
	return statement.(*sql.Stmt), nil
}

func (p *preparedQueries) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := p.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// list runs a query and gives each row's columns to the pointers that fields returns.
func list[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// first is list for at most one row. It returns nil if there is none.
func first[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) (*T, error) {
	items, err := list(ctx, db, fields, query, args...)
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], err
}

func plainColumn[T any](item *T) []any { return []any{item} }

func jsonColumn[T any](item *T) []any { return []any{asJSON(item)} }

// jsonValue reads and writes a column that holds JSON text.
type jsonValue[T any] struct{ value *T }

func asJSON[T any](value *T) jsonValue[T] { return jsonValue[T]{value} }

func (j jsonValue[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j jsonValue[T]) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}

// Timestamp is the store's spelling of a time, which sorts as text.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
