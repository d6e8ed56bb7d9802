package board

import (
	"context"
	"encoding/hex"
	"errors"
	"path/filepath"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/audit"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/textfile"
	"loopllm/sidecar/internal/verify"
)

const (
	daysShown      = 30
	taskTypesShown = 12
	episodesShown  = 20
)

// Dashboard sums up a project's history.
func (w *Window) Dashboard(ctx context.Context, args schema.RootArgs) (dashboard schema.Dashboard, err error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return dashboard, err
	}
	year, month, today := time.Now().Date()
	for day := today - daysShown + 1; day <= today; day++ {
		from := time.Date(year, month, day, 0, 0, 0, 0, time.Local)
		counts, err := ws.Store.CountVerdicts(ctx, from, from.AddDate(0, 0, 1))
		if err != nil {
			return dashboard, err
		}
		counts.Day = from.Format(time.DateOnly)
		dashboard.Days = append(dashboard.Days, counts)
	}
	taskTypes, err := ws.Store.TaskTypes(ctx)
	if err != nil {
		return dashboard, err
	}
	for _, each := range taskTypes {
		dashboard.Episodes += each.Episodes
	}
	dashboard.TaskTypes = taskTypes[:min(len(taskTypes), taskTypesShown)]
	if dashboard.Prompts, err = prompt.Stats(ctx, ws.Store, 0); err != nil {
		return dashboard, err
	}
	dashboard.LatestFirst, err = ws.Store.LatestEpisodes(ctx, episodesShown)
	for i, episode := range dashboard.LatestFirst {
		dashboard.LatestFirst[i].Goal = plain.Clip(episode.Goal, goalShown)
	}
	return dashboard, err
}

// Search finds past episodes.
func (w *Window) Search(ctx context.Context, args schema.SearchArgs) (schema.Recalled, error) {
	_, ws, err := w.project(args.Root)
	if err != nil {
		return schema.Recalled{}, err
	}
	return memory.Recall(ctx, ws.Store, schema.RecallArgs{Query: args.Query, K: episodesShown})
}

// BaseFile returns a file as a verdict's base has it.
func (w *Window) BaseFile(ctx context.Context, args schema.BaseFileArgs) (schema.Text, error) {
	ws, err := w.repository(args.Root)
	if err != nil || args.Base == "" {
		return schema.Text{}, err
	}
	if _, err := hex.DecodeString(args.Base); err != nil || !filepath.IsLocal(args.Path) {
		return schema.Text{}, errors.New("base must be a git object's id, and path a file of the project")
	}
	raw, err := verify.FileAt(ctx, ws, args.Base, filepath.ToSlash(args.Path))
	if err == nil {
		raw, err = textfile.Decode(raw)
	}
	return schema.Text{Text: string(raw)}, err
}

// Audit is the branch's report in Markdown.
func (w *Window) Audit(ctx context.Context, args schema.RootArgs) (schema.Text, error) {
	ws, err := w.repository(args.Root)
	if err != nil {
		return schema.Text{}, err
	}
	report, err := audit.Run(ctx, ws, audit.Request{Limit: audit.DefaultLimit})
	return schema.Text{Text: audit.Markdown(report)}, err
}

// Export saves the branch's receipts where the gate looks for them, and says what it wrote.
func (w *Window) Export(ctx context.Context, args schema.RootArgs) (schema.Text, error) {
	ws, err := w.repository(args.Root)
	if err != nil {
		return schema.Text{}, err
	}
	report, err := audit.Run(ctx, ws, audit.Request{Limit: audit.DefaultLimit, Export: filepath.Join(ws.Root, git.AuditFile)})
	return schema.Text{Text: strings.Join(report.Notes, " ")}, err
}
