package store

import (
	"context"
	"database/sql"

	schema "loopllm/shared-schema"
)

// Importer writes what comes from another store, within one transaction.
type Importer struct{ tx reusingTx }

// Import commits all that work writes, or nothing. work is given the context for its writes.
func (s *Store) Import(ctx context.Context, work func(context.Context, Importer) error) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return work(ctx, Importer{reusingTx{Tx: tx, store: s, own: map[string]*sql.Stmt{}}})
	})
}

// Imported returns the version of a thing that has been imported, or nil.
func (s *Store) Imported(ctx context.Context, name string) (*string, error) {
	return imported(ctx, s.reads, name)
}

// Imported is Store.Imported within the transaction.
func (i Importer) Imported(ctx context.Context, name string) (*string, error) {
	return imported(ctx, i.tx, name)
}

func imported(ctx context.Context, db querier, name string) (*string, error) {
	return first(ctx, db, plainColumn[string], `SELECT version FROM imported WHERE name = ?`, name)
}

// Mark records that a version of a thing has been imported.
func (i Importer) Mark(ctx context.Context, name, version string) error {
	_, err := i.tx.ExecContext(ctx, `REPLACE INTO imported VALUES (?, ?)`, name, version)
	return err
}

// AddEpisode keeps the episode's own time.
func (i Importer) AddEpisode(ctx context.Context, episode IndexedEpisode) error {
	return addEpisode(ctx, i.tx, "", episode, episode.RecordedAt)
}

// Learn edits the tallies of a pair.
func (i Importer) Learn(ctx context.Context, pair Pair, change func(*Tallies) error) error {
	return updateTallies(ctx, i.tx, pair, change)
}

// AddPrompt logs a prompt.
func (i Importer) AddPrompt(ctx context.Context, prompt schema.LoggedPrompt) error {
	_, err := addPrompt(ctx, i.tx, prompt)
	return err
}

// GaugeWeights is nil if there are none.
func (i Importer) GaugeWeights(ctx context.Context) (*schema.LearnedWeights, error) {
	return readWeights(ctx, i.tx)
}

// SetGaugeWeights replaces the weights.
func (i Importer) SetGaugeWeights(ctx context.Context, weights schema.LearnedWeights) error {
	return saveWeights(ctx, i.tx.Tx, weights)
}

// PutPlan adds a plan, or replaces one with its id that has not been changed since it was added.
func (i Importer) PutPlan(ctx context.Context, plan Plan, nodes []Node) (put bool, err error) {
	if _, err := i.tx.ExecContext(ctx, `DELETE FROM plans WHERE id = ? AND data ->> 'revision' = 0`, plan.ID); err != nil {
		return false, err
	}
	return addPlan(ctx, i.tx, plan, nodes)
}
