package store

import (
	"context"
	"database/sql"

	schema "loopllm/shared-schema"
)

func addFindings(ctx context.Context, tx *sql.Tx, findings []schema.Finding) error {
	for _, finding := range findings {
		if _, err := tx.ExecContext(ctx, `INSERT INTO findings (id, rule, data) VALUES (?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET data = excluded.data`, finding.ID, finding.Rule, asJSON(&finding)); err != nil {
			return err
		}
	}
	return nil
}

// Finding returns a finding of any of the project's verdicts, or nil.
func (s *Store) Finding(ctx context.Context, id string) (*schema.Finding, error) {
	return first(ctx, s.reads, jsonColumn[schema.Finding], `SELECT data FROM findings WHERE id = ?`, id)
}

// Accept records a waiver of each of the findings.
func (s *Store) Accept(ctx context.Context, ids []string, waiver schema.Waiver) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE findings SET waiver = ? WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&waiver), asJSON(&ids))
		return err
	})
}

// Waivers returns the project's waivers by the id of their finding.
func (s *Store) Waivers(ctx context.Context) (map[string]*schema.Waiver, error) {
	rows, err := list(ctx, s.reads, func(f *schema.Finding) []any { return []any{&f.ID, asJSON(&f.Accepted)} },
		`SELECT id, waiver FROM findings WHERE waiver IS NOT NULL`)
	waivers := make(map[string]*schema.Waiver, len(rows))
	for _, row := range rows {
		waivers[row.ID] = row.Accepted
	}
	return waivers, err
}

// RuleCounts says how many distinct findings each rule has had, and how many were accepted.
func (s *Store) RuleCounts(ctx context.Context) ([]schema.RuleRecord, error) {
	return list(ctx, s.reads, func(r *schema.RuleRecord) []any { return []any{&r.Rule, &r.Fired, &r.Accepted} },
		`SELECT rule, count(*), count(waiver) FROM findings GROUP BY rule`)
}

// SaveOpinion adds the critic's answer to a working tree's newest run. A veto is kept for its tree.
func (s *Store) SaveOpinion(ctx context.Context, root, tree string, opinion Opinion) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE runs SET data = json_set(data, '$.opinion', json(?)) WHERE root = ?`, asJSON(&opinion), root)
		if err == nil && opinion.Critique != nil && opinion.Critique.Veto {
			_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO vetoes (tree, data) VALUES (?, ?)`, tree, asJSON(opinion.Critique))
		}
		return err
	})
}

// Veto returns the critic's veto of a tree, or nil.
func (s *Store) Veto(ctx context.Context, tree string) (*schema.Critique, error) {
	return first(ctx, s.reads, jsonColumn[schema.Critique], `SELECT data FROM vetoes WHERE tree = ?`, tree)
}
