package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	defaultWindow, maxWindow = 50, 1000
	defaultShown, maxShown   = 20, 100
	previewBytes             = 120
)

// Last returns the newest prompt that any process logged, or nil.
func Last(ctx context.Context, db *store.Store) (*schema.LoggedPrompt, error) {
	newest, err := db.Prompts(ctx, "", 0, 1)
	if len(newest) == 0 {
		return nil, err
	}
	return &newest[0], err
}

// Stats sums up the newest prompts. A window of 0 is the default.
func Stats(ctx context.Context, db *store.Store, window int) (schema.PromptStats, error) {
	if window < 0 || window > maxWindow {
		return schema.PromptStats{}, fmt.Errorf("window must be from 1 to %d", maxWindow)
	}
	prompts, err := db.Prompts(ctx, "", 0, cmp.Or(window, defaultWindow))
	if err != nil {
		return schema.PromptStats{}, err
	}
	curve := oldestFirst(prompts)
	stats := schema.PromptStats{
		AvgQuality: mean(curve), AvgScore: mean(curve), AvgQualityRecent10: mean(curve[max(0, len(curve)-10):]),
		Trend: trend(curve), GradeDistribution: grades(prompts), LearningCurve: curve, Sparkline: sparkline(curve),
		DimensionAverages: meanDimensions(prompts), WeakAreas: []string{}, StrongAreas: []string{},
	}
	for i, merit := range gauge.Merits(stats.DimensionAverages) {
		switch {
		case len(prompts) == 0:
		case merit < 0.4:
			stats.WeakAreas = append(stats.WeakAreas, gauge.Names()[i])
		case merit >= 0.7:
			stats.StrongAreas = append(stats.StrongAreas, gauge.Names()[i])
		}
	}
	stats.TotalPrompts, err = db.CountPrompts(ctx)
	return stats, err
}

// History lists logged prompts, newest first.
func History(ctx context.Context, db *store.Store, args schema.HistoryArgs) (schema.PromptHistory, error) {
	switch {
	case args.Limit < 0:
		return schema.PromptHistory{}, errors.New("limit must be positive")
	case args.MinScore < 0 || args.MinScore > 1:
		return schema.PromptHistory{}, errors.New("min_score must be from 0 to 1")
	}
	prompts, err := db.Prompts(ctx, label(args.SessionContext), args.MinScore, min(cmp.Or(args.Limit, defaultShown), maxShown))
	entries := make([]schema.HistoryEntry, len(prompts))
	for i, each := range prompts {
		entries[i] = schema.HistoryEntry{
			ID: each.PromptID, Timestamp: each.Timestamp, PromptPreview: plain.Clip(strings.Join(strings.Fields(each.Text), " "), previewBytes),
			Gauge: each.Gauge, Grade: each.Grade, Score: each.QualityScore, TaskType: each.TaskType, RouteChosen: each.Route,
			SessionContext: each.SessionContext, Dimensions: each.Dimensions, Rating: each.Rating,
		}
	}
	curve := oldestFirst(prompts)
	return schema.PromptHistory{History: entries, Summary: schema.HistorySummary{
		TotalShown: len(prompts), AvgScore: mean(curve), AvgGauge: gauge.Draw(mean(curve)), Sparkline: sparkline(curve), GradeDistribution: grades(prompts),
	}}, err
}

// Clear erases the prompts of one session context, or all, with their elicitations, their
// other copies and status.json. What was learned from them stays, and so do an agent's own goals.
func Clear(ctx context.Context, ws *workspace.Workspace, sessionContext string) (schema.Cleared, error) {
	only := label(sessionContext)
	if only == "" && sessionContext != "" {
		return schema.Cleared{}, errors.New("session_context is blank; leave it out to clear every prompt")
	}
	if err := os.Remove(ws.Project.Status()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return schema.Cleared{}, err
	}
	if err := ws.Store.SettleElicitations(ctx, loopPatience); err != nil {
		return schema.Cleared{}, err
	}
	// What has no label of its own belongs to the default context.
	unlabelled := only == "" || only == defaultContext
	if unlabelled {
		if err := ws.Store.EraseGoals(ctx, func(episode schema.Episode) []string { return memory.Index(episode, episode.Tags).Terms }); err != nil {
			return schema.Cleared{}, err
		}
	}
	deleted, err := ws.Store.ErasePrompts(ctx, only, unlabelled)
	scope := cmp.Or(only, "all sessions")
	message := fmt.Sprintf("Erased %s from %s. Goals that an agent gave to its own loops stay.", plain.Count(int(deleted), "prompt"), scope)
	return schema.Cleared{Deleted: int(deleted), Scope: scope, Message: message}, err
}

func oldestFirst(newestFirst []schema.LoggedPrompt) []float64 {
	scores := make([]float64, 0, len(newestFirst))
	for _, each := range slices.Backward(newestFirst) {
		scores = append(scores, each.QualityScore)
	}
	return scores
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return gauge.Round(sum / float64(max(1, len(values))))
}

func meanDimensions(prompts []schema.LoggedPrompt) schema.Dimensions {
	var means [5]float64
	column := make([]float64, len(prompts))
	for d := range means {
		for i, each := range prompts {
			column[i] = gauge.Values(each.Dimensions)[d]
		}
		means[d] = mean(column)
	}
	return gauge.FromValues(means)
}

func grades(prompts []schema.LoggedPrompt) map[string]int {
	counts := map[string]int{}
	for _, each := range prompts {
		counts[each.Grade]++
	}
	return counts
}

func trend(curve []float64) schema.Trend {
	const enough, noise = 4, 0.05
	switch change := mean(curve[len(curve)/2:]) - mean(curve[:len(curve)/2]); {
	case len(curve) == 0:
		return schema.TrendNoData
	case len(curve) < enough:
		return schema.TrendInsufficient
	case change > noise:
		return schema.TrendImproving
	case change < -noise:
		return schema.TrendDeclining
	}
	return schema.TrendStable
}

func sparkline(scores []float64) string {
	const widest = 50
	levels := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for _, score := range scores[max(0, len(scores)-widest):] {
		line = append(line, levels[min(int(score*float64(len(levels))), len(levels)-1)])
	}
	return string(line)
}
