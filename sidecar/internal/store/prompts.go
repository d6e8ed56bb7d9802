package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
)

// ErrNoPrompt means that the history has no such prompt.
var ErrNoPrompt = errors.New("no such prompt")

// AddPrompt logs a prompt and returns its id.
func (s *Store) AddPrompt(ctx context.Context, prompt schema.LoggedPrompt) (id int64, err error) {
	err = s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		id, err = addPrompt(ctx, tx, prompt)
		return err
	})
	return id, err
}

func addPrompt(ctx context.Context, tx reusingTx, prompt schema.LoggedPrompt) (int64, error) {
	result, err := tx.ExecContext(ctx, `INSERT INTO prompts (score, session_context, data) VALUES (?, ?, ?)`,
		prompt.QualityScore, prompt.SessionContext, asJSON(&prompt))
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// The id comes second, since the JSON was written before there was one.
func promptFields(p *schema.LoggedPrompt) []any {
	return []any{bulkJSON[schema.LoggedPrompt]{p}, &p.PromptID}
}

// Prompts returns the newest prompts from a score up, in one session context if that is given.
func (s *Store) Prompts(ctx context.Context, sessionContext string, minScore float64, limit int) ([]schema.LoggedPrompt, error) {
	return list(ctx, s.reads, promptFields, `SELECT data, id FROM prompts WHERE id IN (
			SELECT id FROM prompts INDEXED BY prompts_in_brief WHERE score >= ?2 AND (?1 = '' OR session_context = ?1) ORDER BY id DESC LIMIT ?3
		) ORDER BY id DESC`, sessionContext, minScore, limit)
}

// CountPrompts is the size of the history.
func (s *Store) CountPrompts(ctx context.Context) (int, error) {
	count, err := first(ctx, s.reads, plainColumn[int], `SELECT count(*) FROM prompts`)
	if err != nil {
		return 0, err
	}
	return *count, nil
}

// GaugeWeights is nil before the first rating.
func (s *Store) GaugeWeights(ctx context.Context) (*schema.LearnedWeights, error) {
	return readWeights(ctx, s.reads)
}

func readWeights(ctx context.Context, db querier) (*schema.LearnedWeights, error) {
	return first(ctx, db, jsonColumn[schema.LearnedWeights], `SELECT data FROM gauge_weights`)
}

// RatePrompt lets rate edit a prompt, the newest if id is 0, and replace the weights, while no other process can.
func (s *Store) RatePrompt(ctx context.Context, id int64, rate func(*schema.LoggedPrompt, *schema.LearnedWeights) schema.LearnedWeights) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		prompt, err := first(ctx, tx, promptFields, `SELECT data, id FROM prompts WHERE id = coalesce(nullif(?, 0), (SELECT max(id) FROM prompts))`, id)
		if err != nil {
			return err
		} else if prompt == nil {
			return ErrNoPrompt
		}
		before, err := readWeights(ctx, tx)
		if err != nil {
			return err
		}
		after := rate(prompt, before)
		if _, err := tx.ExecContext(ctx, `UPDATE prompts SET data = ? WHERE id = ?`, asJSON(prompt), prompt.PromptID); err != nil {
			return err
		}
		return saveWeights(ctx, tx, after)
	})
}

func saveWeights(ctx context.Context, tx *sql.Tx, weights schema.LearnedWeights) error {
	_, err := tx.ExecContext(ctx, `REPLACE INTO gauge_weights (id, data) VALUES (1, ?)`, asJSON(&weights))
	return err
}

// ErasePrompts deletes the prompts of a session context, or all if it is "", with
// the elicitations that began from them, and leaves none of their bytes in the store's files.
func (s *Store) ErasePrompts(ctx context.Context, sessionContext string, everyElicitation bool) (deleted int64, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM elicitations WHERE ?2 OR data ->> 'logged_as' IN (
				SELECT data ->> 'text' FROM prompts WHERE session_context = ?1)`, sessionContext, everyElicitation); err != nil {
			return err
		}
		result, err := tx.ExecContext(ctx, `DELETE FROM prompts WHERE ?1 = '' OR session_context = ?1`, sessionContext)
		if err == nil {
			deleted, err = result.RowsAffected()
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := s.scrub(context.WithoutCancel(ctx)); err != nil {
		return 0, fmt.Errorf("the prompts are deleted, but traces of them remain in %s; clear them again: %w", s.path, err)
	}
	return deleted, nil
}

// scrub rewrites the database and empties its log. secure_delete would not do:
// it misses the copies that earlier updates and page splits left behind.
func (s *Store) scrub(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.db.ExecContext(ctx, `VACUUM`); err != nil {
		return err
	}
	var busy, logged, copied int
	if err := s.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &copied); err != nil {
		return err
	} else if busy != 0 {
		return errors.New("another process is still reading it")
	}
	return nil
}
