package store

import (
	"context"

	schema "loopllm/shared-schema"
)

// erasedGoal takes the place of a prompt in a record that stays.
const erasedGoal = "(erased)"

// EraseGoals removes the prompts that hooks and refinements kept as goals, and
// leaves the records of the work. termsOf gives the terms of an episode that has lost its goal.
func (s *Store) EraseGoals(ctx context.Context, termsOf func(schema.Episode) []string) error {
	const prompted = `(SELECT id FROM loops WHERE data ->> 'host' IS NOT NULL UNION SELECT data ->> 'session_id' FROM tasks)`
	return s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		for _, statement := range []string{
			`UPDATE turns SET data = json_replace(data, '$.goal', ?1, '$.job.goal', ?1)`,
			`UPDATE loops SET data = json_replace(data, '$.goal', ?1) WHERE id IN ` + prompted,
			// A part restates the prompt, and a reason may name a part.
			`UPDATE tasks SET data = json_remove(json_replace(data, '$.title', ?1, '$.description', ?1), '$.reason'),
				result = json_remove(json_replace(result, '$.exit_message', ?1, '$.deficiencies', json_array()), '$.tasks')`,
			`UPDATE steps SET data = json_replace(data, '$.result.deficiencies', json_array(?1))
				WHERE loop_id IN (SELECT data ->> 'session_id' FROM tasks) AND json_array_length(data, '$.result.deficiencies') > 0`,
			`UPDATE episodes SET summary = ?1 WHERE loop_id IN (SELECT data ->> 'session_id' FROM tasks)`,
		} {
			if _, err := tx.ExecContext(ctx, statement, erasedGoal); err != nil {
				return err
			}
		}
		episodes, err := list(ctx, tx, wholeEpisode,
			`UPDATE episodes SET goal = ?1 WHERE goal != ?1 AND loop_id IN `+prompted+` RETURNING `+episodeColumns+`, id`, erasedGoal)
		if err != nil {
			return err
		}
		terms := map[int][]string{}
		for _, episode := range episodes {
			episode.Goal = ""
			terms[int(episode.ID)] = termsOf(episode)
		}
		return reindex(ctx, tx, terms)
	})
}
