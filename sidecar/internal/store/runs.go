package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	schema "loopllm/shared-schema"
)

// Run is one running of the checks in a working tree.
type Run struct {
	// Number counts the working tree's runs.
	Number int64 `json:"-"`
	// Tree is the snapshot when the run ended.
	Tree string `json:"tree"`
	// ChecksDigest identifies the checks that ran.
	ChecksDigest string               `json:"checks_digest"`
	Results      []schema.CheckResult `json:"results"`
	// Rewritten lists the files that changed during a first attempt, and Moving
	// those that still did during the second.
	Rewritten []string `json:"rewritten,omitempty"`
	Moving    []string `json:"moving,omitempty"`
	// Findings and RedGreen are what further runs showed: retries, replays and runs on the base.
	Findings []schema.Finding `json:"findings,omitempty"`
	RedGreen *schema.RedGreen `json:"red_green,omitempty"`
	// Opinion is the critic's last word on this run, for callers that waited on it.
	Opinion Opinion `json:"opinion,omitzero"`
}

// Opinion is a critic's answer, or why there is none.
type Opinion struct {
	// Question identifies what was asked, and of whom.
	Question string           `json:"question"`
	Critique *schema.Critique `json:"critique,omitempty"`
	Problem  string           `json:"problem,omitempty"`
}

// Outputs maps the untracked paths that checks create to a stamp of their state
// when they were last written. A folder ends in a slash and has no stamp.
type Outputs map[string]string

// Pass is a check's passing run, encoded by whoever will reuse it. An empty Subject takes the last one back.
type Pass struct {
	Check, Subject string
	Outcome        []byte
}

// Pass returns the outcome that a check last passed with, if that was on this subject.
func (s *Store) Pass(ctx context.Context, root, check, subject string) ([]byte, error) {
	outcome, err := first(ctx, s.reads, plainColumn[[]byte], `SELECT outcome FROM passes WHERE root = ? AND check_name = ? AND subject = ?`, root, check, subject)
	return *cmp.Or(outcome, new([]byte)), err
}

// SaveRun records a working tree's newest run, its passes and the outputs known after it.
func (s *Store) SaveRun(ctx context.Context, root string, run Run, passes []Pass, outputs Outputs) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, pass := range passes {
			if _, err := tx.ExecContext(ctx, `REPLACE INTO passes (root, check_name, subject, outcome) VALUES (?, ?, ?, coalesce(?, x''))`,
				root, pass.Check, pass.Subject, pass.Outcome); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO runs (root, number, data) VALUES (?, 1, ?)
			ON CONFLICT (root) DO UPDATE SET number = number + 1, data = excluded.data`, root, asJSON(&run)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `REPLACE INTO outputs (root, data) VALUES (?, ?)`, root, asJSON(&outputs))
		return err
	})
}

// LastRun returns a working tree's newest run. It is zero if there is none.
func (s *Store) LastRun(ctx context.Context, root string) (Run, error) {
	run, err := first(ctx, s.reads, func(r *Run) []any { return []any{&r.Number, asJSON(r)} }, `SELECT number, data FROM runs WHERE root = ?`, root)
	if run == nil {
		return Run{}, err
	}
	return *run, err
}

// Outputs returns the outputs known in a working tree.
func (s *Store) Outputs(ctx context.Context, root string) (Outputs, error) {
	outputs, err := first(ctx, s.reads, jsonColumn[Outputs], `SELECT data FROM outputs WHERE root = ?`, root)
	if outputs == nil {
		return Outputs{}, err
	}
	return *outputs, err
}

// SaveWait records that a caller will come back for any run after that one.
func (s *Store) SaveWait(ctx context.Context, root, waiter string, afterRun int64) error {
	return s.exec(ctx, `REPLACE INTO waits (root, waiter, after_run, recorded_at) VALUES (?, ?, ?, ?)`, root, waiter, afterRun, Timestamp(time.Now()))
}

// Wait returns what SaveWait recorded since a time, or nil.
func (s *Store) Wait(ctx context.Context, root, waiter string, since time.Time) (*int64, error) {
	return first(ctx, s.reads, plainColumn[int64], `SELECT after_run FROM waits WHERE root = ? AND waiter = ? AND recorded_at >= ?`,
		root, waiter, Timestamp(since))
}
