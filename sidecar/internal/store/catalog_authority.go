package store

import (
	"context"
	"time"

	schema "loopllm/shared-schema"
)

// AddGrant records the hash of a write grant.
func (r Records) AddGrant(ctx context.Context, hash, task string, expires time.Time) error {
	return r.exec(ctx, `INSERT INTO grants VALUES (?, ?, ?)`, hash, task, Timestamp(expires))
}

// UseGrant reports whether a task had a live grant with that hash. It has it no longer.
func (r Records) UseGrant(ctx context.Context, hash, task string) (bool, error) {
	used, err := first(ctx, r.tx, plainColumn[string], `DELETE FROM grants WHERE hash = ? AND task = ? AND expires_at > ? RETURNING hash`,
		hash, task, Timestamp(time.Now()))
	return used != nil, err
}

// Lease is a client's workspace in a task.
type Lease struct {
	ID, RequestID        string
	Mode                 schema.BrokerMode
	GrantHash, ExpiresAt string
	// Ended says why its token is dead, or is "".
	Ended      string
	Task       Binding
	Repository Registration
}

func (r Records) lease(ctx context.Context, condition string, args ...any) (*Lease, error) {
	return first(ctx, r.reads, func(l *Lease) []any {
		return []any{&l.ID, &l.RequestID, &l.Mode, &l.GrantHash, &l.ExpiresAt, &l.Ended, asJSON(&l.Task), asJSON(&l.Repository)}
	}, `SELECT w.id, request_id, mode, grant_hash, expires_at, ended, t.data, r.data
		FROM workspaces w JOIN tasks t ON t.id = w.task JOIN repositories r ON r.id = t.repository WHERE `+condition, args...)
}

// Lease returns a workspace, or nil.
func (r Records) Lease(ctx context.Context, id string) (*Lease, error) {
	return r.lease(ctx, `w.id = ?`, id)
}

// LeaseOpenedBy returns the workspace that a request opened, or nil.
func (r Records) LeaseOpenedBy(ctx context.Context, task, requestID string) (*Lease, error) {
	return r.lease(ctx, `w.task = ? AND request_id = ?`, task, requestID)
}

// Coder returns a task's live code workspace, or nil.
func (r Records) Coder(ctx context.Context, task string) (*Lease, error) {
	return r.lease(ctx, `w.task = ? AND mode = ? AND ended = '' AND expires_at > ?`, task, schema.BrokerCode, Timestamp(time.Now()))
}

// AddLease records a workspace.
func (r Records) AddLease(ctx context.Context, l Lease) error {
	return r.exec(ctx, `INSERT INTO workspaces VALUES (?, ?, ?, ?, ?, ?, '')`, l.ID, l.Task.TaskID, l.RequestID, l.Mode, l.GrantHash, l.ExpiresAt)
}

// EndLease kills one token.
func (r Records) EndLease(ctx context.Context, id, why string) error {
	return r.exec(ctx, `UPDATE workspaces SET ended = ? WHERE id = ? AND ended = ''`, why, id)
}

// Revoke kills every token and grant of a task.
func (r Records) Revoke(ctx context.Context, task, why string) error {
	if err := r.exec(ctx, `DELETE FROM grants WHERE task = ?`, task); err != nil {
		return err
	}
	return r.exec(ctx, `UPDATE workspaces SET ended = ? WHERE task = ? AND ended = ''`, why, task)
}

// WriteState is how far a client's change of a file has come.
type WriteState string

// The states of a write.
const (
	WriteIntended WriteState = "intended"
	WriteDone     WriteState = "done"
	WriteFailed   WriteState = "failed"
)

// Write is a client's request to change a file.
type Write struct {
	Workspace string     `json:"workspace"`
	ID        string     `json:"id"`
	State     WriteState `json:"state"`
	// Arguments is their digest.
	Arguments string               `json:"arguments"`
	Result    schema.BrokerChanged `json:"result"`
	Problem   string               `json:"problem,omitempty"`
}

// Write returns a workspace's request, or nil.
func (r Records) Write(ctx context.Context, workspace, id string) (*Write, error) {
	return first(ctx, r.reads, jsonColumn[Write], `SELECT data FROM requests WHERE workspace = ? AND id = ?`, workspace, id)
}

// UnsettledWrites lists the requests of a task that were begun and not ended.
func (r Records) UnsettledWrites(ctx context.Context, task string) ([]Write, error) {
	return list(ctx, r.reads, jsonColumn[Write], `SELECT data FROM requests JOIN workspaces w ON w.id = workspace WHERE task = ? AND state = ?`,
		task, WriteIntended)
}

// SaveWrite adds or updates a request.
func (r Records) SaveWrite(ctx context.Context, write Write) error {
	return r.exec(ctx, `REPLACE INTO requests VALUES (?, ?, ?, ?)`, write.Workspace, write.ID, write.State, asJSON(&write))
}

// spentLeases keeps a workspace with an unsettled write, which tells where a temporary file may lie.
const spentLeases = `SELECT id FROM workspaces WHERE expires_at <= ?1 AND id NOT IN (SELECT workspace FROM requests WHERE state = 'intended')`

// Expired counts the tokens and grants that expired by a time, and those tokens' requests.
func (r Records) Expired(ctx context.Context, by time.Time) (schema.BrokerSwept, error) {
	swept, err := first(ctx, r.reads, func(s *schema.BrokerSwept) []any { return []any{&s.Tokens, &s.Grants, &s.Requests} },
		`WITH spent AS (`+spentLeases+`) SELECT (SELECT count(*) FROM spent), (SELECT count(*) FROM grants WHERE expires_at <= ?1),
		(SELECT count(*) FROM requests WHERE workspace IN spent)`, Timestamp(by))
	if err != nil {
		return schema.BrokerSwept{}, err
	}
	return *swept, nil
}

// ClearExpired deletes what Expired counts, and the kept values that nothing names.
func (r Records) ClearExpired(ctx context.Context, by time.Time) error {
	for _, statement := range []string{`DELETE FROM workspaces WHERE id IN (` + spentLeases + `)`, `DELETE FROM grants WHERE expires_at <= ?1`} {
		if err := r.exec(ctx, statement, Timestamp(by)); err != nil {
			return err
		}
	}
	return r.exec(ctx, `DELETE FROM documents WHERE digest NOT IN
		(SELECT data ->> 'policy' FROM repositories UNION SELECT coalesce(data ->> 'hidden', '') FROM tasks)`)
}
