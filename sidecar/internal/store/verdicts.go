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
	// ChosenBase means that the caller named the base, so the verdict vouches for nothing before it.
	ChosenBase bool `json:"chosen_base,omitempty"`
	// Narrowed means that this base left out earlier work of the branch, so a pass does not stand for the tree.
	Narrowed bool `json:"narrowed,omitempty"`
	// Start is the second base, if there was one.
	Start *Moment `json:"start,omitempty"`
	// Unsettled means that an earlier finding against Start is still open, which a subset of the checks cannot close.
	Unsettled bool   `json:"unsettled,omitempty"`
	At        string `json:"-"`
	// Surroundings identifies what the verdict depended on outside its tree.
	Surroundings string `json:"surroundings,omitempty"`
}

// AddVerdict records a verdict in a series, such as a working tree's, with its receipt if it has one, and that its waiter, if any, waits no more.
func (s *Store) AddVerdict(ctx context.Context, series string, record RecordedVerdict, signed Receipt, waiter string) error {
	verdict := record.Verdict
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM waits WHERE root = ? AND waiter = ?`, verdict.Root, waiter); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO receipts (tree, branch_patch, last_patch, envelope) SELECT ?1, ?2, ?3, ?4 WHERE ?4 != ''`,
			verdict.Tree, signed.Patches.Branch, signed.Patches.Last, signed.Envelope); err != nil {
			return err
		}
		if err := addFindings(ctx, tx, verdict.Findings); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO verdicts (root, tree, status, data, recorded_at) VALUES (?, ?, ?, ?, ?)`,
			series, verdict.Tree, verdict.Status, asJSON(&record), Timestamp(time.Now()))
		return err
	})
}

// RecentVerdicts returns a working tree's verdicts, newest first.
func (s *Store) RecentVerdicts(ctx context.Context, root string, limit int) ([]RecordedVerdict, error) {
	return list(ctx, s.reads, func(r *RecordedVerdict) []any { return []any{asJSON(r), &r.At} },
		`SELECT data, recorded_at FROM verdicts WHERE root = ? ORDER BY id DESC LIMIT ?`, root, limit)
}

// FirstVerified returns the index of the first of the trees whose newest
// verdict is verified, or -1.
func (s *Store) FirstVerified(ctx context.Context, trees []string) (int, error) {
	index, err := first(ctx, s.reads, plainColumn[int], `SELECT key FROM json_each(?1) AS wanted
		WHERE (SELECT status FROM verdicts WHERE tree = wanted.value
			AND (status != ?2 OR data ->> 'chosen_base' IS NULL) AND data ->> '$.verdict.subset_passed' IS NULL ORDER BY id DESC LIMIT 1) = ?2 LIMIT 1`,
		asJSON(&trees), schema.Verified)
	if index == nil {
		return -1, err
	}
	return *index, err
}
