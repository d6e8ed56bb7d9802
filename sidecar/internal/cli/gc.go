package cli

import (
	"context"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/upkeep"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) gcCommand() *cobra.Command {
	var request upkeep.Request
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Show what can be cleared from every project's state; --apply clears it",
		Long: "Show the old logs, snapshots, caches, scratch checkouts and expired tokens of every project; --apply clears them.\n" +
			"Receipts, verdicts, episodes and whatever an open loop, plan or review needs are kept. Exit code 1 means that something was skipped.",
		Args: cobra.NoArgs,
		RunE: a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
			report, err := upkeep.Collect(ctx, finder, request)
			if err != nil {
				return err
			}
			a.exitCode = min(len(report.Skipped), 1)
			return show(a, report, a.out.collected)
		}),
	}
	cmd.Flags().BoolVar(&request.Apply, "apply", false, "clear it")
	cmd.Flags().IntVar(&request.Days, "days", upkeep.DefaultDays, "keep what is newer than `N` days, and always the last hour")
	return cmd
}

func (s *screen) collected(report schema.Collected) {
	found := false
	for _, item := range report.Items {
		if item.Count > 0 {
			found = true
			s.printf("%8d  %-26s %8.1f MB\n", item.Count, item.Kind, float64(item.Bytes)/1e6)
		}
	}
	for _, problem := range report.Skipped {
		s.printf("%s skipped %s\n", s.paint(yellow, "!"), inline(problem))
	}
	switch {
	case !found:
		s.printf("There is nothing to clear.\n")
	case report.Applied:
		s.printf("%s\n", s.paint(green, "cleared"))
	default:
		s.printf("Nothing was changed. `loopllm gc --apply` clears these.\n")
	}
}
