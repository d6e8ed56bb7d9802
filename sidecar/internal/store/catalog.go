package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"

	schema "loopllm/shared-schema"
)

// Catalog is the broker's database. It is the user's and spans projects, so it is a file of its own.
// Its own Records only read.
type Catalog struct {
	Records
	store *Store
}

// Records is the catalog, inside a transaction or not.
type Records struct {
	reads querier
	tx    *sql.Tx
}

// OpenCatalog opens the catalog at an absolute path, creating or upgrading it as needed.
func OpenCatalog(ctx context.Context, path string) (*Catalog, error) {
	store, err := open(ctx, path, scriptsIn("catalog"))
	if IsDamaged(err) { // not wrapped, or the remedy for a project's store would be put before it
		return nil, fmt.Errorf("the broker's catalog %s is damaged; move it aside with its -wal file, and register the repositories again", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the broker's catalog %s: %w", path, err)
	}
	return &Catalog{Records: Records{reads: store.reads}, store: store}, nil
}

// Close closes the catalog.
func (c *Catalog) Close() error { return c.store.Close() }

// Update runs work while no other process can change the catalog, and keeps all its changes or none.
func (c *Catalog) Update(ctx context.Context, work func(Records) error) error {
	return c.store.write(ctx, func(_ context.Context, tx *sql.Tx) error { return work(Records{reads: tx, tx: tx}) })
}

func (r Records) exec(ctx context.Context, statement string, args ...any) error {
	_, err := r.tx.ExecContext(context.WithoutCancel(ctx), statement, args...)
	return err
}

// revise is exec for a change that clients can see.
func (r Records) revise(ctx context.Context, statement string, args ...any) error {
	if err := r.exec(ctx, statement, args...); err != nil {
		return err
	}
	return r.exec(ctx, `UPDATE revision SET number = number + 1`)
}

// Revision counts the changes of repositories and tasks.
func (r Records) Revision(ctx context.Context) (int, error) {
	number, err := first(ctx, r.reads, plainColumn[int], `SELECT number FROM revision`)
	if err != nil {
		return 0, err
	}
	return *number, nil
}

// Keep stores a value that never changes, and returns its digest.
func (r Records) Keep(ctx context.Context, value any) (string, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(text))
	return digest, r.exec(ctx, `INSERT OR IGNORE INTO documents VALUES (?, ?)`, digest, string(text))
}

// Kept reads what Keep stored.
func (r Records) Kept(ctx context.Context, digest string, into any) error {
	text, err := first(ctx, r.reads, plainColumn[[]byte], `SELECT data FROM documents WHERE digest = ?`, digest)
	if err != nil {
		return err
	} else if text == nil {
		return fmt.Errorf("the broker's catalog has lost the document %s", digest)
	}
	return json.Unmarshal(*text, into)
}

// Registration is a checkout that the user has opened to the broker.
type Registration struct {
	ID   string `json:"id"`
	Root string `json:"root"`
	// Clone is the git folder that it shares with its worktrees.
	Clone   string `json:"clone"`
	Enabled bool   `json:"enabled"`
	Epoch   int    `json:"epoch"`
	// Policy is the digest of a kept value.
	Policy string `json:"policy"`
}

// Registrations lists the repositories by id.
func (r Records) Registrations(ctx context.Context) ([]Registration, error) {
	return list(ctx, r.reads, jsonColumn[Registration], `SELECT data FROM repositories ORDER BY id`)
}

// Registration returns a repository, or nil.
func (r Records) Registration(ctx context.Context, id string) (*Registration, error) {
	return first(ctx, r.reads, jsonColumn[Registration], `SELECT data FROM repositories WHERE id = ?`, id)
}

// Register adds or updates a repository.
func (r Records) Register(ctx context.Context, repository Registration) error {
	return r.revise(ctx, `INSERT INTO repositories VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data`, repository.ID, asJSON(&repository))
}

// Unregister removes a repository, with its tasks and all their authority.
func (r Records) Unregister(ctx context.Context, id string) error {
	return r.revise(ctx, `DELETE FROM repositories WHERE id = ?`, id)
}

// Binding is a task, and what it has pinned.
type Binding struct {
	schema.BrokerTask
	// The project and its store are as the operator's shell found them, since a service has another environment.
	ProjectID  string `json:"project_id"`
	ProjectDir string `json:"project_dir"`
	DB         string `json:"db"`
	// FrozenAt is when the snapshot was taken, and Hidden the digest of a kept list of its files that were not plain on disk.
	FrozenAt string `json:"frozen_at,omitempty"`
	Hidden   string `json:"hidden,omitempty"`
}

// Bindings lists a repository's tasks by id.
func (r Records) Bindings(ctx context.Context, repository string) ([]Binding, error) {
	return list(ctx, r.reads, jsonColumn[Binding], `SELECT data FROM tasks WHERE repository = ? ORDER BY id`, repository)
}

// Binding returns a task, or nil.
func (r Records) Binding(ctx context.Context, id string) (*Binding, error) {
	return first(ctx, r.reads, jsonColumn[Binding], `SELECT data FROM tasks WHERE id = ?`, id)
}

// Bind adds or updates a task.
func (r Records) Bind(ctx context.Context, task Binding) error {
	return r.revise(ctx, `INSERT INTO tasks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET repository = excluded.repository, data = excluded.data`,
		task.TaskID, task.RepositoryID, asJSON(&task))
}
