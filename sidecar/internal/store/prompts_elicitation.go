package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	schema "loopllm/shared-schema"
)

// ErrNoElicitation means that the store has no such session of questions.
var ErrNoElicitation = errors.New("no such elicitation session")

// Elicitation is a session of questions about a prompt.
type Elicitation struct {
	ID     string `json:"id"`
	Root   string `json:"root"`
	Prompt string `json:"prompt"`
	// LoggedAs is the prompt as the history would hold it.
	LoggedAs string                `json:"logged_as"`
	TaskType string                `json:"task_type"`
	Pending  []schema.OpenQuestion `json:"pending"`
	Answers  []ElicitedAnswer      `json:"answers"`
	Finished bool                  `json:"finished"`
}

// ElicitedAnswer is what the user said to a question.
type ElicitedAnswer struct {
	QuestionType schema.QuestionType `json:"question_type"`
	Text         string              `json:"text"`
}

// AddElicitation records a new session.
func (s *Store) AddElicitation(ctx context.Context, session Elicitation) error {
	return s.exec(ctx, `INSERT INTO elicitations (id, root, data) VALUES (?, ?, ?)`, session.ID, session.Root, asJSON(&session))
}

// UpdateElicitation lets change edit a session while no other process can. One
// that it finishes starts to wait for the next loop in its working tree.
func (s *Store) UpdateElicitation(ctx context.Context, id string, change func(*Elicitation) error) (updated Elicitation, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		session, err := first(ctx, tx, jsonColumn[Elicitation], `SELECT data FROM elicitations WHERE id = ?`, id)
		if err != nil {
			return err
		} else if session == nil {
			return ErrNoElicitation
		}
		wasFinished := session.Finished
		if err := change(session); err != nil {
			return err
		}
		updated = *session
		if _, err := tx.ExecContext(ctx, `UPDATE elicitations SET data = ? WHERE id = ?`, asJSON(session), id); err != nil {
			return err
		}
		if wasFinished || !session.Finished || len(session.Answers) == 0 {
			return nil
		}
		if _, err := tx.ExecContext(ctx, `UPDATE elicitations SET waiting_since = ?, after_episode = (SELECT coalesce(max(id), 0) FROM episodes)
				WHERE id = ?`, Timestamp(time.Now()), id); err != nil {
			return err
		}
		return countAnswers(ctx, tx, session.Answers, schema.QuestionEffect{AskedCount: 1})
	})
	return updated, err
}

func countAnswers(ctx context.Context, tx *sql.Tx, answers []ElicitedAnswer, more schema.QuestionEffect) error {
	for _, answer := range answers {
		if _, err := tx.ExecContext(ctx, `INSERT INTO question_effects VALUES (?1, ?2, ?3, ?4)
				ON CONFLICT DO UPDATE SET asked = asked + ?2, positive = positive + ?3, negative = negative + ?4`,
			answer.QuestionType, more.AskedCount, more.PositiveImpact, more.NegativeImpact); err != nil {
			return err
		}
	}
	return nil
}

// outcome is a waiting session that can be settled. converged is nil if no loop ended in time.
type outcome struct {
	session   Elicitation
	converged *bool
}

func outcomes(ctx context.Context, db querier, patience time.Duration) ([]outcome, error) {
	return list(ctx, db, func(o *outcome) []any { return []any{asJSON(&o.session), &o.converged} },
		`SELECT data, converged FROM (
			SELECT data, waiting_since, (
				SELECT converged FROM episodes CROSS JOIN loops ON loops.id = loop_id
				WHERE episodes.id > after_episode AND loops.root = elicitations.root AND steps_used > 0
					AND unixepoch(recorded_at) - unixepoch(waiting_since) <= ?1
				ORDER BY episodes.id LIMIT 1
			) AS converged FROM elicitations WHERE waiting_since IS NOT NULL
		) WHERE converged IS NOT NULL OR unixepoch() - unixepoch(waiting_since) > ?1`, int(patience.Seconds()))
}

// SettleElicitations credits each waiting session's questions, once, with how the next loop went,
// if that took a step and ended within patience.
func (s *Store) SettleElicitations(ctx context.Context, patience time.Duration) error {
	// Most calls find nothing, and need not wait for a writer.
	if due, err := outcomes(ctx, s.reads, patience); err != nil || len(due) == 0 {
		return err
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		due, err := outcomes(ctx, tx, patience)
		if err != nil {
			return err
		}
		for _, each := range due {
			var more schema.QuestionEffect
			if each.converged != nil && *each.converged {
				more.PositiveImpact = 1
			} else if each.converged != nil {
				more.NegativeImpact = 1
			}
			if err := countAnswers(ctx, tx, each.session.Answers, more); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `UPDATE elicitations SET waiting_since = NULL WHERE id = ?`, each.session.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// QuestionEffects returns the counts of each type of question that has been answered.
func (s *Store) QuestionEffects(ctx context.Context) ([]schema.QuestionEffect, error) {
	return list(ctx, s.reads, func(e *schema.QuestionEffect) []any {
		return []any{&e.QuestionType, &e.AskedCount, &e.PositiveImpact, &e.NegativeImpact}
	}, `SELECT question_type, asked, positive, negative FROM question_effects ORDER BY question_type`)
}
