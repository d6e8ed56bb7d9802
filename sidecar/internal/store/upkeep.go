package store

import (
	"context"
	"time"
)

// NeededTrees lists the snapshots that work can still come back to: those of open loops
// and plans, of conversations heard from since a time, and of each working tree's last verdict.
func (s *Store) NeededTrees(ctx context.Context, since time.Time) ([]string, error) {
	return list(ctx, s.reads, plainColumn[string], `SELECT DISTINCT node.value FROM (
			SELECT data FROM loops WHERE closed = 0
			UNION ALL SELECT data FROM plans WHERE closed = 0
			UNION ALL SELECT data FROM turns WHERE updated_at >= ?
			UNION ALL SELECT data FROM verdicts WHERE id IN (SELECT max(id) FROM verdicts GROUP BY root)
		) AS record, json_tree(record.data) AS node WHERE node.key = 'tree' AND node.type = 'text' AND node.value != ''`, Timestamp(since))
}

// LastRuns says when the checks last began to run in each working tree.
func (s *Store) LastRuns(ctx context.Context) (map[string]string, error) {
	rows, err := list(ctx, s.reads, func(row *[2]string) []any { return []any{&row[0], &row[1]} }, `SELECT root, since FROM progress`)
	runs := map[string]string{}
	for _, row := range rows {
		runs[row[0]] = row[1]
	}
	return runs, err
}

// IdleTurns lists the conversations that have been silent since a time, each as its root and its id.
func (s *Store) IdleTurns(ctx context.Context, since time.Time) ([][2]string, error) {
	return list(ctx, s.reads, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		`SELECT root, conversation FROM turns WHERE updated_at < ?`, Timestamp(since))
}

// ForgetIdleTurns deletes them.
func (s *Store) ForgetIdleTurns(ctx context.Context, since time.Time) error {
	return s.exec(ctx, `DELETE FROM turns WHERE updated_at < ?`, Timestamp(since))
}
