package store

import (
	"context"
	"strings"
	"time"

	schema "loopllm/shared-schema"
)

const episodeColumns = `episode_type, goal, task_type, model_id, summary, artifact_ref, tags, failed, fixed_by, cheats,
	status, converged, score_final, steps_used, stop_reason, recorded_at, testimony`

func episodeFields(e *schema.Episode) []any {
	return []any{
		&e.EpisodeType, &e.Goal, &e.TaskType, &e.ModelID, &e.Summary, &e.ArtifactRef, asJSON(&e.Tags), asJSON(&e.Failed), asJSON(&e.FixedBy), asJSON(&e.Cheats),
		&e.Status, &e.Converged, &e.ScoreFinal, &e.StepsUsed, &e.StopReason, &e.RecordedAt, &e.Testimony,
	}
}

func wholeEpisode(e *schema.Episode) []any { return append(episodeFields(e), &e.ID) }

// IndexedEpisode is an episode and the terms that find it, which hold no white space.
type IndexedEpisode struct {
	schema.Episode
	Terms []string
}

// AddEpisodes records episodes that belong to no loop of this store.
func (s *Store) AddEpisodes(ctx context.Context, episodes []IndexedEpisode) error {
	return s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		for _, episode := range episodes {
			if err := addEpisode(ctx, tx, "", episode, Timestamp(time.Now())); err != nil {
				return err
			}
		}
		return nil
	})
}

func addEpisode(ctx context.Context, tx reusingTx, loopID string, episode IndexedEpisode, now string) error {
	episode.RecordedAt = now
	fields := episodeFields(&episode.Episode)
	added, err := tx.ExecContext(ctx, `INSERT INTO episodes (`+episodeColumns+`, loop_id) VALUES (`+strings.Repeat("?, ", len(fields))+`nullif(?, ''))`,
		append(fields, loopID)...)
	if err != nil {
		return err
	}
	id, err := added.LastInsertId()
	if err != nil {
		return err
	}
	return index(ctx, tx, int(id), episode.Terms)
}

// Episodes returns the episodes with those ids, in the same order.
func (s *Store) Episodes(ctx context.Context, ids []int) ([]schema.Episode, error) {
	if len(ids) == 0 {
		return []schema.Episode{}, nil
	}
	return list(ctx, s.reads, wholeEpisode,
		`SELECT `+episodeColumns+`, episodes.id FROM json_each(?) CROSS JOIN episodes ON episodes.id = value ORDER BY key`, asJSON(&ids))
}
