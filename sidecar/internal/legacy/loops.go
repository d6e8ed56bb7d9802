package legacy

import (
	"cmp"
	"context"
	"errors"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
)

const (
	// testimony goes wherever an imported episode's summary is shown.
	testimony    = "Testimony from the Python tool, never verified. "
	goalBytes    = 64 << 10
	summaryBytes = 500
	keptTags     = 10
)

type oldEpisode struct {
	ID          int64              `json:"id"`
	Type        string             `json:"episode_type"`
	Goal        string             `json:"goal"`
	TaskType    string             `json:"task_type"`
	ModelID     string             `json:"model_id"`
	Summary     string             `json:"summary"`
	ArtifactRef string             `json:"artifact_ref"`
	Tags        embedded[[]string] `json:"tags"`
	Score       float64            `json:"score_final"`
	Steps       int                `json:"steps_used"`
	StopReason  string             `json:"stop_reason"`
	RecordedAt  string             `json:"recorded_at"`
}

func (m *migration) episode(old oldEpisode) (item, error) {
	at, err := timestamp(old.RecordedAt)
	if err = cmp.Or(err, fractions(old.Score)); err != nil {
		return item{}, err
	} else if strings.TrimSpace(old.Goal+old.Summary) == "" {
		return item{}, errors.New("it has neither a goal nor a summary")
	}
	write := func(ctx context.Context) error {
		record := schema.Episode{
			EpisodeType: label(old.Type, "agent_loop"), TaskType: label(old.TaskType, "general"), ModelID: label(old.ModelID, "unknown"),
			Goal: memory.Keep(old.Goal, goalBytes), Summary: memory.Keep(old.Summary, summaryBytes-len(testimony)),
			Status: schema.Unverified, Testimony: true, ScoreFinal: old.Score, StepsUsed: max(0, old.Steps), StopReason: stopReason(old.StopReason), RecordedAt: at,
		}
		// Any other kind of reference could pass for a tree that was judged.
		if strings.HasPrefix(old.ArtifactRef, "sha256:") {
			record.ArtifactRef = label(old.ArtifactRef, "")
		}
		for _, tag := range old.Tags.value[:min(len(old.Tags.value), keptTags)] {
			record.Tags = append(record.Tags, label(tag, ""))
		}
		// The mark comes after the index, or its words would find every imported episode.
		indexed := memory.Index(record, record.Tags)
		indexed.Summary = testimony + indexed.Summary
		return m.into.AddEpisode(ctx, indexed)
	}
	return item{name: fingerprint("episode", old.ID, old.RecordedAt, old.Goal, old.Summary), write: write}, nil
}

// stopReason reads the guard from the Python tool's prose. That a goal was
// reached is only what the agent said, so such a loop has merely ended.
func stopReason(prose string) schema.StopReason {
	for start, reason := range map[string]schema.StopReason{
		"Progress plateaued": schema.StopPlateau, "Bayesian stop": schema.StopLowReturn, "Step budget": schema.StopBudget,
		"Hard step cap": schema.StopStepCap, "Wall-clock": schema.StopWallTime, "Token budget": schema.StopTokens,
		"Step output repeated": schema.StopRepetition,
	} {
		if strings.HasPrefix(prose, start) {
			return reason
		}
	}
	return schema.StopEnded
}

type oldObservation struct {
	ID       int64  `json:"id"`
	TaskType string `json:"task_type"`
	ModelID  string `json:"model_id"`
	Data     embedded[struct {
		Scores    []float64 `json:"scores"`
		Converged bool      `json:"converged"`
		Threshold float64   `json:"quality_threshold"`
	}] `json:"data"`
	RecordedAt string `json:"recorded_at"`
}

// observation teaches the policy of text loops, since its scores were given to text.
func (m *migration) observation(old oldObservation) (item, error) {
	seen := old.Data.value
	if len(seen.Scores) == 0 {
		return item{}, errors.New("it has no scores")
	}
	write := func(ctx context.Context) error {
		var loop stopping.Loop
		for _, score := range seen.Scores {
			// The Python tool could learn a threshold of 0, and took the agent's word for converged.
			loop.Steps = append(loop.Steps, stopping.Step{Score: score, Passed: seen.Converged && score > 0 && score >= seen.Threshold})
		}
		pair := store.Pair{Artifact: schema.ArtifactText, TaskType: label(old.TaskType, "general"), ModelID: label(old.ModelID, "unknown")}
		return m.into.Learn(ctx, pair, memory.Lesson(loop))
	}
	return item{name: fingerprint("observation", old.ID, old.RecordedAt, old.TaskType, old.ModelID, seen.Scores), write: write}, fractions(seen.Scores...)
}
