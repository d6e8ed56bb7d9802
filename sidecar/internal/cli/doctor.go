package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/doctor"
	"loopllm/sidecar/internal/mcpserver"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) doctorCommand() *cobra.Command {
	var exitCode bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Examine the set-up, and say how to mend it",
		Long: "Examine git, the store, the checks and their approval, each agent host's server and hooks, and the critic.\n" +
			"It starts each host's server for an MCP handshake. It runs no check and asks no model.",
		Args: cobra.NoArgs,
		RunE: a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
			diagnosis, err := doctor.Run(ctx, doctor.Options{Finder: finder, Dir: ".", Handshake: mcpserver.Handshake})
			if err != nil {
				return err
			}
			if exitCode && diagnosis.Status == schema.HealthFail {
				a.exitCode = 1
			}
			return show(a, diagnosis, a.out.diagnosis)
		}),
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if anything fails; a warning does not count")
	return cmd
}

func (s *screen) diagnosis(diagnosis schema.Diagnosis) {
	width := 0
	for _, each := range diagnosis.Checks {
		width = min(max(width, len(each.Name)), 24)
	}
	colours := map[schema.Health]style{schema.HealthOK: green, schema.HealthWarn: yellow, schema.HealthFail: red}
	counts := map[schema.Health]int{}
	for _, each := range diagnosis.Checks {
		counts[each.Status]++
		margin := strings.Repeat(" ", len("warn  ")+width+2)
		s.printf("%s  %-*s  %s\n", s.paint(colours[each.Status], fmt.Sprintf("%-4s", each.Status)), width, inline(each.Name), strings.TrimSpace(indent(margin, each.Detail)))
		if each.Fix != "" {
			s.printf("%s%s %s\n", margin, s.paint(bold, "fix:"), inline(each.Fix))
		}
	}
	s.printf("\n%d ok, %d to look at, %d failed\n", counts[schema.HealthOK], counts[schema.HealthWarn], counts[schema.HealthFail])
}
