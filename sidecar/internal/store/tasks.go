package store

import (
	"context"
	"database/sql"

	schema "loopllm/shared-schema"
)

// SaveTasks adds or replaces tasks, all or none. run is the one that has yet to finish them, or "".
func (s *Store) SaveTasks(ctx context.Context, run string, tasks ...schema.PipelineTask) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, task := range tasks {
			result := task.Result
			task.Result = nil
			_, err := tx.ExecContext(ctx, `INSERT INTO tasks (id, state, run, data, result) VALUES (?, ?, nullif(?, ''), ?, ?)
				ON CONFLICT (id) DO UPDATE SET state = excluded.state, run = excluded.run, data = excluded.data, result = excluded.result`,
				task.ID, string(task.State), run, asJSON(&task), asJSON(&result))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func wholeTask(task *schema.PipelineTask) []any { return []any{asJSON(task), asJSON(&task.Result)} }

// Task returns nil if no task has the id.
func (s *Store) Task(ctx context.Context, id string) (*schema.PipelineTask, error) {
	return first(ctx, s.reads, wholeTask, `SELECT data, result FROM tasks WHERE id = ?`, id)
}

// Tasks lists the newest tasks, without their results. An empty state stands for any.
func (s *Store) Tasks(ctx context.Context, state schema.PipelineState, limit int) ([]schema.PipelineTask, error) {
	if state == "" {
		return list(ctx, s.reads, jsonColumn[schema.PipelineTask], `SELECT data FROM tasks ORDER BY number DESC LIMIT ?`, limit)
	}
	return list(ctx, s.reads, jsonColumn[schema.PipelineTask], `SELECT data FROM tasks WHERE state = ? ORDER BY number DESC LIMIT ?`, string(state), limit)
}

// UnfinishedRuns lists the runs that have a task to finish.
func (s *Store) UnfinishedRuns(ctx context.Context) ([]string, error) {
	return list(ctx, s.reads, plainColumn[string], `SELECT DISTINCT run FROM tasks WHERE run IS NOT NULL`)
}

// UnfinishedTasks lists the tasks that a run has yet to finish.
func (s *Store) UnfinishedTasks(ctx context.Context, run string) ([]schema.PipelineTask, error) {
	return list(ctx, s.reads, wholeTask, `SELECT data, result FROM tasks WHERE run = ?`, run)
}
