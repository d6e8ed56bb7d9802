package store

import (
	"context"
	"database/sql"
	"time"

	schema "loopllm/shared-schema"
)

// RecordedVerdict is a verdict as it was given.
type RecordedVerdict struct {
	Verdict schema.Verdict `json:"verdict"`
	// ChecksDigest identifies the checks that were in force.
	ChecksDigest string `json:"checks_digest"`
	At           string `json:"-"`
}

// AddVerdict records a verdict, and that its waiter, if any, waits no more.
func (s *Store) AddVerdict(ctx context.Context, record RecordedVerdict, waiter string) error {
	verdict := record.Verdict
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM waits WHERE root = ? AND waiter = ?`, verdict.Root, waiter); err != nil {
			return err
		}
		if err := addFindings(ctx, tx, verdict.Findings); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO verdicts (root, tree, status, data, recorded_at) VALUES (?, ?, ?, ?, ?)`,
			verdict.Root, verdict.Tree, verdict.Status, asJSON(&record), Timestamp(time.Now()))
		return err
	})
}

// RecentVerdicts returns a working tree's verdicts, newest first.
func (s *Store) RecentVerdicts(ctx context.Context, root string, limit int) ([]RecordedVerdict, error) {
	return list(ctx, s.db, func(r *RecordedVerdict) []any { return []any{asJSON(r), &r.At} },
		`SELECT data, recorded_at FROM verdicts WHERE root = ? ORDER BY id DESC LIMIT ?`, root, limit)
}

// FirstVerified returns the index of the first of the trees whose newest
// verdict is verified, or -1.
func (s *Store) FirstVerified(ctx context.Context, trees []string) (int, error) {
	index, err := first(ctx, s.db, plainColumn[int], `SELECT key FROM json_each(?) AS wanted
		WHERE (SELECT status FROM verdicts WHERE tree = wanted.value ORDER BY id DESC LIMIT 1) = ? LIMIT 1`,
		asJSON(&trees), schema.Verified)
	if index == nil {
		return -1, err
	}
	return *index, err
}
