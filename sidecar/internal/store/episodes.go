package store

import (
	"context"
	"database/sql"
	"strings"

	schema "loopllm/shared-schema"
)

const episodeColumns = `episode_type, goal, task_type, model_id, summary, artifact_ref, tags,
	status, converged, score_final, steps_used, stop_reason, recorded_at`

func episodeFields(e *schema.Episode) []any {
	return []any{
		&e.EpisodeType, &e.Goal, &e.TaskType, &e.ModelID, &e.Summary, &e.ArtifactRef, asJSON(&e.Tags),
		&e.Status, &e.Converged, &e.ScoreFinal, &e.StepsUsed, &e.StopReason, &e.RecordedAt,
	}
}

func addEpisode(ctx context.Context, tx *sql.Tx, loopID string, episode schema.Episode, now string) error {
	episode.RecordedAt = now
	fields := episodeFields(&episode)
	_, err := tx.ExecContext(ctx, `INSERT INTO episodes (`+episodeColumns+`, loop_id) VALUES (`+strings.Repeat("?, ", len(fields))+`?)`,
		append(fields, loopID)...)
	return err
}

// SearchEpisodes returns the episodes that best match any of the words, of one
// task type if that is given. Case, accents and English endings are ignored.
func (s *Store) SearchEpisodes(ctx context.Context, words []string, taskType string, limit int) ([]schema.Episode, error) {
	if len(words) == 0 {
		return nil, nil
	}
	// Quoted, so that no word is read as query syntax.
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return list(ctx, s.reads, func(e *schema.Episode) []any { return append(episodeFields(e), &e.ID) },
		`SELECT `+episodeColumns+`, id FROM episodes JOIN (
			SELECT rowid AS hit, bm25(episodes_fts, 3, 1, 2) AS distance FROM episodes_fts
			WHERE episodes_fts MATCH ?1 AND (?2 = '' OR (SELECT task_type FROM episodes WHERE id = episodes_fts.rowid) = ?2)
			ORDER BY distance, hit DESC LIMIT ?3
		) ON id = hit ORDER BY distance, hit DESC`, strings.Join(quoted, " OR "), taskType, limit)
}

// Experience counts the episodes of one task type and model.
type Experience struct {
	Episodes, Converged int
	// ConvergedSteps is the steps of the converged ones, added up.
	ConvergedSteps int
}

// Experience returns the counts for a task type and model.
func (s *Store) Experience(ctx context.Context, taskType, modelID string) (Experience, error) {
	totals, err := first(ctx, s.reads, func(e *Experience) []any { return []any{&e.Episodes, &e.Converged, &e.ConvergedSteps} },
		`SELECT count(*), coalesce(sum(converged), 0), coalesce(sum(converged * steps_used), 0)
		FROM episodes WHERE task_type = ? AND model_id = ?`, taskType, modelID)
	if err != nil {
		return Experience{}, err
	}
	return *totals, nil
}
