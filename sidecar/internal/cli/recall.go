package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) recallCommand() *cobra.Command {
	var args schema.RecallArgs
	cmd := &cobra.Command{
		Use:     "recall [WORDS...]",
		Short:   "Search past loops for what failed, what fixed it and which cheats were tried",
		Example: "  loopllm recall flaky websocket test\n  loopllm recall --file src/auth/session.ts",
		PreRun:  func(_ *cobra.Command, words []string) { args.Query = strings.Join(words, " ") },
		RunE: a.inWorkspace(func(ctx context.Context, ws *workspace.Workspace) error {
			recalled, err := memory.Recall(ctx, ws.Store, args)
			if err != nil {
				return err
			}
			return show(a, recalled, a.out.recalled)
		}),
	}
	cmd.Flags().StringArrayVar(&args.Files, "file", nil, "favour loops that touched this `PATH`, a file or a folder; may be repeated")
	cmd.Flags().StringVar(&args.TaskType, "task-type", "", "search the loops of this `TYPE` only")
	cmd.Flags().IntVarP(&args.K, "limit", "k", 0, "show up to `N` loops (default 5)")
	return cmd
}

func (s *screen) recalled(recalled schema.Recalled) {
	if recalled.Count == 0 {
		s.printf("No past loop matches.\n")
	}
	for i, episode := range recalled.Episodes {
		if i > 0 {
			s.printf("\n")
		}
		day, _, _ := strings.Cut(episode.RecordedAt, "T")
		s.printf("%s\n    %s\n    %s\n", s.paint(bold, strings.Join(strings.Fields(episode.Goal), " ")), inline(episode.Summary),
			s.paint(dim, fmt.Sprintf("%s, %s, %s, %s", day, episode.TaskType, episode.ModelID, episode.StopReason)))
	}
}
