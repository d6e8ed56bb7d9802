package store

import (
	"context"
	"time"

	schema "loopllm/shared-schema"
)

const selectPauses = `SELECT paused_at, resumed_at, paused_by, reason FROM pauses `

func pauseFields(p *schema.Pause) []any { return []any{&p.From, &p.Until, &p.By, &p.Reason} }

// BeginPause switches the project's hooks off, unless they are off.
func (s *Store) BeginPause(ctx context.Context, by, reason string) error {
	return s.exec(ctx, `INSERT INTO pauses (paused_at, resumed_at, paused_by, reason)
		SELECT ?, '', ?, ? WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE resumed_at = '')`, Timestamp(time.Now()), by, reason)
}

// EndPause switches the project's hooks on.
func (s *Store) EndPause(ctx context.Context, at time.Time) error {
	return s.exec(ctx, `UPDATE pauses SET resumed_at = ? WHERE resumed_at = ''`, Timestamp(at))
}

// Pause returns the pause that lasts, or nil.
func (s *Store) Pause(ctx context.Context) (*schema.Pause, error) {
	return first(ctx, s.reads, pauseFields, selectPauses+`WHERE resumed_at = ''`)
}

// Pauses returns those that had not ended by a time, oldest first.
func (s *Store) Pauses(ctx context.Context, since time.Time) ([]schema.Pause, error) {
	return list(ctx, s.reads, pauseFields, selectPauses+`WHERE resumed_at = '' OR resumed_at >= ? ORDER BY id`, Timestamp(since))
}
