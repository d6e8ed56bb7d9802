package cli

import (
	"cmp"
	"context"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) pathsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "paths",
		Short: "Show where this project's state is kept",
		Args:  cobra.NoArgs,
		RunE: a.here(func(_ context.Context, _ *workspace.Finder, place workspace.Place) error {
			paths := place.Paths()
			paths.TokenFile = restTokenFile(place)
			if old := legacy.Find(place); len(old) > 0 {
				paths.LegacyStore = old[0]
			}
			return show(a, paths, func(paths schema.Paths) {
				for _, row := range [][2]string{
					{"project", paths.ProjectID}, {"root", paths.Root}, {"config", paths.Config},
					{"state", paths.Dir}, {"store", paths.DB}, {"logs", paths.Logs}, {"status", paths.Status}, {"key", paths.SigningKey},
					{"token", paths.TokenFile}, {"legacy", paths.LegacyStore},
				} {
					if row[1] != "" {
						a.out.printf("%-8s %s\n", row[0], inline(row[1]))
					}
				}
			})
		}),
	}
}

func (a *app) configCommand() *cobra.Command {
	var printSchema bool
	showChecks := a.here(func(ctx context.Context, _ *workspace.Finder, place workspace.Place) error {
		policy, err := verify.ReadPolicy(ctx, place)
		if err = cmp.Or(err, policy.FileError); err != nil {
			return err
		}
		return show(a, policy.Report(), a.out.config)
	})
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show the checks in force, and whether they are approved",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if printSchema {
				return a.printJSON(schema.Of[schema.Config]())
			}
			return showChecks(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&printSchema, "schema", false, "print the JSON Schema of .loopllm.yml")
	return cmd
}

func (s *screen) config(report schema.ConfigReport) {
	if len(report.Checks) == 0 {
		s.printf("No checks were found. List them in %s.\n", inline(report.File))
	} else {
		s.printf("%s\n", sourceHeading(report))
	}
	s.checks(report.Checks)
	s.rules(report.Rules)
	s.notes(report.Notes)
	if report.Changed {
		s.printf("%s .loopllm.yml now lists other checks. These run until a person approves those.\n", s.paint(yellow, "!"))
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			report := schema.VersionReport{Version: schema.Version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
			return show(a, report, func(report schema.VersionReport) {
				a.out.printf("loopllm %s (%s, %s)\n", report.Version, report.Go, report.Platform)
			})
		},
	}
}

// completionCommand replaces cobra's own, which exits 0 for a shell it does not know.
func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion bash|zsh|fish|powershell",
		Short:     "Print a shell's completion script",
		Example:   "  source <(loopllm completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script strings.Builder
			var err error
			switch root := cmd.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(&script, true)
			case "zsh":
				err = root.GenZshCompletion(&script)
			case "fish":
				err = root.GenFishCompletion(&script, true)
			default:
				err = root.GenPowerShellCompletionWithDesc(&script)
			}
			if err != nil {
				return err
			}
			return show(a, script.String(), func(script string) { a.out.printf("%s", script) })
		},
	}
}
