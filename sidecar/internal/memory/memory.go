// Package memory finds what past loops learned.
package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

const (
	defaultRecall = 5
	maxRecall     = 50
	maxQueryWords = 32
	similarShown  = 3
	// goalShown keeps a pasted bug report from filling the agent's context.
	goalShown = 300
)

// Recall searches all of a project's episodes.
func Recall(ctx context.Context, db *store.Store, args schema.RecallArgs) (schema.Recalled, error) {
	switch {
	case strings.TrimSpace(args.Query) == "":
		return schema.Recalled{}, errors.New("query is empty")
	case args.K < 0 || args.K > maxRecall:
		return schema.Recalled{}, fmt.Errorf("k must be from 1 to %d", maxRecall)
	case args.K == 0:
		args.K = defaultRecall
	}
	words := keywords(args.Query, isFiller)
	if len(words) == 0 {
		words = keywords(args.Query, func(string) bool { return false })
	}
	episodes, err := db.SearchEpisodes(ctx, words, args.TaskType, args.K)
	for i := range episodes {
		episodes[i].Goal = Clip(episodes[i].Goal, goalShown)
	}
	return schema.Recalled{Query: Clip(args.Query, goalShown), Count: len(episodes), Episodes: append([]schema.Episode{}, episodes...)}, err
}

// Similar returns the episodes most like a goal.
func Similar(ctx context.Context, db *store.Store, goal string) ([]schema.SimilarEpisode, error) {
	// Nearly every goal fixes or adds something, which makes no two alike.
	words := keywords(goal, func(word string) bool { return isFiller(word) || word == "fix" || word == "add" || word == "make" })
	episodes, err := db.SearchEpisodes(ctx, words, "", similarShown)
	similar := make([]schema.SimilarEpisode, len(episodes))
	for i, episode := range episodes {
		similar[i] = schema.SimilarEpisode{
			Goal: Clip(episode.Goal, goalShown), TaskType: episode.TaskType, Summary: episode.Summary,
			StopReason: episode.StopReason, ScoreFinal: episode.ScoreFinal,
		}
	}
	return similar, err
}

// Learned sums up the episodes of a task type and model.
func Learned(ctx context.Context, db *store.Store, taskType, modelID string) (schema.Learned, error) {
	// Confidence is one half after this many episodes.
	const halfway = 10
	seen, err := db.Experience(ctx, taskType, modelID)
	return schema.Learned{
		OptimalDepth:      float64(seen.ConvergedSteps) / float64(max(1, seen.Converged)),
		ConvergeRate:      float64(seen.Converged) / float64(max(1, seen.Episodes)),
		Confidence:        float64(seen.Episodes) / float64(seen.Episodes+halfway),
		TotalObservations: seen.Episodes,
	}, err
}

func keywords(text string, skip func(string) bool) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		if !skip(word) && !slices.Contains(words, word) {
			if words = append(words, word); len(words) == maxQueryWords {
				break
			}
		}
	}
	return words
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "is", "it", "of", "on", "or", "so", "that", "the", "this", "to", "with":
		return true
	}
	return false
}

// Clip shortens a text to at most that many bytes, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}
