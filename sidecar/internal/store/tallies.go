package store

import (
	"context"

	schema "loopllm/shared-schema"
)

// Pair names the loops that are learned from together.
type Pair struct {
	Artifact          schema.Artifact
	TaskType, ModelID string
}

// Pair is the pair that the loop belongs to.
func (l Loop) Pair() Pair { return Pair{l.Artifact, l.TaskType, l.ModelID} }

// Tallies are those of a pair, of its task type, of its model and of all loops
// with its artifact. One that has never been written is nil.
type Tallies [4][]byte

// Tallies reads a pair's tallies.
func (s *Store) Tallies(ctx context.Context, pair Pair) (Tallies, error) {
	return readTallies(ctx, s.reads, pair)
}

func readTallies(ctx context.Context, db querier, pair Pair) (tallies Tallies, err error) {
	type row struct {
		place int
		data  []byte
	}
	rows, err := list(ctx, db, func(r *row) []any { return []any{&r.place, &r.data} },
		`SELECT 0, data FROM tallies WHERE (artifact, task_type, model_id) = (?1, ?2, ?3)
		UNION ALL SELECT 1, data FROM tallies WHERE (artifact, task_type, model_id) = (?1, ?2, '')
		UNION ALL SELECT 2, data FROM tallies WHERE (artifact, task_type, model_id) = (?1, '', ?3)
		UNION ALL SELECT 3, data FROM tallies WHERE (artifact, task_type, model_id) = (?1, '', '')`,
		pair.Artifact, pair.TaskType, pair.ModelID)
	for _, each := range rows {
		tallies[each.place] = each.data
	}
	return tallies, err
}

func updateTallies(ctx context.Context, tx reusingTx, pair Pair, change func(*Tallies) error) error {
	tallies, err := readTallies(ctx, tx, pair)
	if err == nil {
		err = change(&tallies)
	}
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO tallies VALUES (?1, ?2, ?3, 1, ?4), (?1, ?2, '', 1, ?5), (?1, '', ?3, 1, ?6), (?1, '', '', 1, ?7)
		ON CONFLICT DO UPDATE SET loops = loops + 1, data = excluded.data`,
		pair.Artifact, pair.TaskType, pair.ModelID, tallies[0], tallies[1], tallies[2], tallies[3])
	return err
}

// Pairs lists the pairs with the most loops. An empty task type or model matches any.
func (s *Store) Pairs(ctx context.Context, taskType, modelID string, limit int) ([]Pair, error) {
	return list(ctx, s.reads, func(p *Pair) []any { return []any{&p.Artifact, &p.TaskType, &p.ModelID} },
		`SELECT artifact, task_type, model_id FROM tallies WHERE task_type != '' AND model_id != '' AND ? IN ('', task_type) AND ? IN ('', model_id)
		ORDER BY loops DESC, task_type, model_id, artifact LIMIT ?`, taskType, modelID, limit)
}
