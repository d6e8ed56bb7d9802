package store

import (
	"context"
	"time"

	schema "loopllm/shared-schema"
)

// CountVerdicts sums up the project's verdicts from one time up to another. It leaves Day empty.
func (s *Store) CountVerdicts(ctx context.Context, from, until time.Time) (schema.DayOfVerdicts, error) {
	// The last two expressions are spelled as in the index verdict_figures.
	counts, err := list(ctx, s.reads, func(d *schema.DayOfVerdicts) []any {
		return []any{&d.Verified, &d.Failed, &d.NeedsReview, &d.Unverified, &d.FalseClaims, &d.CriticTokens}
	}, `SELECT count(*) FILTER (WHERE status = 'verified'), count(*) FILTER (WHERE status = 'failed'),
			count(*) FILTER (WHERE status = 'needs_review'), count(*) FILTER (WHERE status = 'unverified'),
			coalesce(sum(instr(data, '"rule":"false_claim"') > 0), 0),
			coalesce(sum(coalesce((data ->> '$.verdict.critic.input_tokens') + (data ->> '$.verdict.critic.output_tokens'), 0)), 0)
		FROM verdicts WHERE recorded_at >= ? AND recorded_at < ?`, Timestamp(from), Timestamp(until))
	if err != nil {
		return schema.DayOfVerdicts{}, err
	}
	return counts[0], nil
}

// TaskTypes sums up the episodes of each task type, the most used first. It leaves out testimony, as does LatestEpisodes.
func (s *Store) TaskTypes(ctx context.Context) ([]schema.TaskTypeSteps, error) {
	return list(ctx, s.reads, func(t *schema.TaskTypeSteps) []any {
		return []any{&t.TaskType, &t.Episodes, &t.Converged, &t.MeanSteps}
	},
		`SELECT task_type, count(*), sum(converged), avg(steps_used) FROM episodes WHERE NOT testimony GROUP BY task_type ORDER BY 2 DESC, 1`)
}

// LatestEpisodes returns the newest episodes first.
func (s *Store) LatestEpisodes(ctx context.Context, limit int) ([]schema.Episode, error) {
	return list(ctx, s.reads, wholeEpisode,
		`SELECT `+episodeColumns+`, id FROM episodes WHERE NOT testimony ORDER BY id DESC LIMIT ?`, limit)
}
