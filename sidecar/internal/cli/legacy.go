package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) migrateCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "migrate-legacy",
		Short: "Import the history of the Python loopllm into this project",
		Long: "Import the episodes, observations, prompts, weights and plans of the Python loopllm into this project.\n" +
			"The old store is never changed, and a second run takes only what it has gained.",
		Args: cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
			done, err := legacy.Migrate(ctx, finder, place, from)
			if err != nil {
				return err
			}
			return show(a, done, a.out.migration)
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "import the store at `PATH` (default: this project's and the global one, under ~/.loopllm and ~/.cdv)")
	cmd.Flags().Bool("force", false, "no effect, since an import overwrites nothing; for scripts that pass it")
	return cmd
}

func (s *screen) migration(done schema.Migration) {
	if len(done.Sources) == 0 {
		s.printf("No store of the Python tool was found under ~/.loopllm or ~/.cdv. Name one with --from PATH.\n")
		return
	}
	for _, from := range done.Sources {
		s.printf("From %s (schema %d):\n", inline(from.Path), from.Schema)
		s.migratedRows("episodes", from.Episodes)
		s.migratedRows("observations", from.Observations)
		s.migratedRows("prompts", from.Prompts)
		s.migratedRows("weights", from.Weights)
		s.migratedRows("plans", from.Plans)
	}
	s.printf("Into %s.\nAll of it is testimony: none counts as verified.\n", inline(done.Into))
}

func (s *screen) migratedRows(kind string, rows schema.MigratedRows) {
	line := fmt.Sprintf("  %-13s %d imported", kind, rows.Imported)
	if rows.Known > 0 {
		line += fmt.Sprintf(", %d already here", rows.Known)
	}
	if rows.Kept > 0 {
		line += fmt.Sprintf(", %d not taken: this project has its own", rows.Kept)
	}
	if rows.Damaged > 0 {
		line += ", " + s.paint(yellow, fmt.Sprintf("%d damaged and skipped (the first: %s)", rows.Damaged, rows.Damage))
	}
	s.printf("%s\n", line)
}
