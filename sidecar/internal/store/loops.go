package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	schema "loopllm/shared-schema"
)

// ErrNoLoop means that the store has no loop with that id.
var ErrNoLoop = errors.New("no such loop")

// Loop is one task's settings and state.
type Loop struct {
	ID        string           `json:"id"`
	Root      string           `json:"root"`
	Goal      string           `json:"goal"`
	TaskType  string           `json:"task_type"`
	ModelID   string           `json:"model_id"`
	Artifact  schema.Artifact  `json:"artifact"`
	Evaluator schema.Evaluator `json:"evaluator"`
	Criteria  []string         `json:"criteria"`
	Patterns  []string         `json:"patterns,omitempty"`
	Fields    []string         `json:"fields,omitempty"`
	Threshold float64          `json:"threshold"`
	Budget    int              `json:"budget"`
	MaxWallMS float64          `json:"max_wall_ms,omitempty"`
	MaxTokens int              `json:"max_tokens,omitempty"`
	StartedAt time.Time        `json:"started_at"`
	// Host is set if that host's hook opened the loop, and not the agent.
	Host string `json:"host,omitempty"`
	// Plan is the stopping policy's, made when the loop started.
	Plan json.RawMessage `json:"plan,omitempty"`
	// Start is nil outside a repository.
	Start *Moment `json:"start,omitempty"`

	Steps []StepMark `json:"steps,omitempty"`
	// StopReason is set once the loop takes no more steps.
	StopReason schema.StopReason `json:"stop_reason,omitempty"`
	// End is set once the loop is closed.
	End *LoopEnd `json:"end,omitempty"`
}

// Moment is where a working tree stood at a time.
type Moment struct {
	Tree string    `json:"tree"`
	Head string    `json:"head"`
	At   time.Time `json:"at"`
}

// StepMark is what later decisions need to know of a step.
type StepMark struct {
	Status schema.Status `json:"status"`
	Score  float64       `json:"score"`
	Passed bool          `json:"passed,omitempty"`
	Tokens int           `json:"tokens,omitempty"`
	// Tree is empty if the step was judged by its text alone.
	Tree       string `json:"tree,omitempty"`
	TextDigest string `json:"text_digest"`
	// Measured is the checks' score, if the caller's own or its text's was lower and took its place.
	Measured *float64 `json:"measured,omitempty"`
}

// LoopEnd is how a loop was closed.
type LoopEnd struct {
	Status    schema.Status `json:"status"`
	Converged bool          `json:"converged"`
	// Stale means that the tree changed after the last step.
	Stale bool `json:"stale,omitempty"`
	// Vetoed means that a reviewer vetoed the tree after the last step had passed.
	Vetoed bool `json:"vetoed,omitempty"`
}

// Step is the full record of a step: what the agent said, and what it was told.
type Step struct {
	Output string            `json:"output"`
	Note   string            `json:"note,omitempty"`
	Result schema.StepResult `json:"result"`
	At     string            `json:"-"`
}

// LoopChange is what is recorded together with a loop's new state.
type LoopChange struct {
	Step    *Step
	Episode *IndexedEpisode
	// Learn, if set, edits the tallies of the loop's pair.
	Learn func(*Tallies) error
}

// AddLoop records a new loop.
func (s *Store) AddLoop(ctx context.Context, loop Loop) error {
	return s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO loops (id, root, data, updated_at) VALUES (?, ?, ?, ?)`,
			loop.ID, loop.Root, asJSON(&loop), Timestamp(time.Now()))
		return err
	})
}

// Loop returns a loop, or ErrNoLoop.
func (s *Store) Loop(ctx context.Context, id string) (Loop, error) { return readLoop(ctx, s.reads, id) }

func readLoop(ctx context.Context, db querier, id string) (Loop, error) {
	loop, err := first(ctx, db, jsonColumn[Loop], `SELECT data FROM loops WHERE id = ?`, id)
	if err != nil {
		return Loop{}, err
	} else if loop == nil {
		return Loop{}, ErrNoLoop
	}
	return *loop, nil
}

// UpdateLoop lets change edit the newest state of a loop while no other process
// can, and commits it all or nothing.
func (s *Store) UpdateLoop(ctx context.Context, id string, change func(*Loop) (LoopChange, error)) error {
	return s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		loop, err := readLoop(ctx, tx, id)
		if err != nil {
			return err
		}
		added, err := change(&loop)
		if err != nil {
			return err
		}
		now := Timestamp(time.Now())
		if added.Step != nil {
			if _, err := tx.ExecContext(ctx, `INSERT INTO steps (loop_id, number, data, recorded_at) VALUES (?, ?, ?, ?)`,
				id, len(loop.Steps), asJSON(added.Step), now); err != nil {
				return err
			}
		}
		if added.Episode != nil {
			if err := addEpisode(ctx, tx, id, *added.Episode, now); err != nil {
				return err
			}
		}
		if added.Learn != nil {
			if err := updateTallies(ctx, tx, loop.Pair(), added.Learn); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `UPDATE loops SET closed = ?, data = ?, updated_at = ? WHERE id = ?`, loop.End != nil, asJSON(&loop), now, id)
		return err
	})
}

// Steps returns a loop's steps in order.
func (s *Store) Steps(ctx context.Context, id string) ([]Step, error) {
	return list(ctx, s.reads, func(step *Step) []any { return []any{asJSON(step), &step.At} },
		`SELECT data, recorded_at FROM steps WHERE loop_id = ? ORDER BY number`, id)
}

// OpenLoop is a loop that has not been closed.
type OpenLoop struct {
	Loop      Loop
	UpdatedAt string
	// Total is how many the working tree has open.
	Total int
}

// OpenLoops returns a working tree's open loops, most recently active first.
func (s *Store) OpenLoops(ctx context.Context, root string, limit int) ([]OpenLoop, error) {
	return list(ctx, s.reads, func(o *OpenLoop) []any { return []any{asJSON(&o.Loop), &o.UpdatedAt, &o.Total} },
		`SELECT data, updated_at, count(*) OVER () FROM loops WHERE root = ? AND closed = 0 ORDER BY updated_at DESC LIMIT ?`, root, limit)
}

// RecentLoop is a loop, open or closed.
type RecentLoop struct {
	Loop      Loop
	UpdatedAt string
}

// RecentLoops returns a working tree's loops, most recently active first.
func (s *Store) RecentLoops(ctx context.Context, root string, limit int) ([]RecentLoop, error) {
	return list(ctx, s.reads, func(r *RecentLoop) []any { return []any{asJSON(&r.Loop), &r.UpdatedAt} },
		`SELECT data, updated_at FROM loops WHERE root = ? ORDER BY updated_at DESC, rowid DESC LIMIT ?`, root, limit)
}
