package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) reportCommand() *cobra.Command {
	var args schema.ReportArgs
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show what past loops have taught, and how often each rule has fired",
		Args:  cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, ws *workspace.Workspace) error {
			report, err := loop.Report(ctx, ws, args)
			if err != nil {
				return err
			}
			return show(a, report, func(report schema.Report) {
				a.out.ruleCounts(report.Rules)
				a.out.priors(report.Priors)
			})
		}),
	}
	cmd.Flags().StringVar(&args.TaskType, "task-type", "", "show the loops of this `TYPE` only")
	cmd.Flags().StringVar(&args.ModelID, "model", "", "show the loops of this `MODEL` only")
	return cmd
}

func (s *screen) ruleCounts(rules []schema.RuleRecord) {
	if len(rules) == 0 {
		return
	}
	const row = "%-22s %-9s %6v %9v"
	s.printf("%s\n", s.paint(bold, fmt.Sprintf(row, "rule", "level", "fired", "accepted")))
	for _, rule := range rules {
		s.printf(row+"\n", rule.Rule, rule.Level, rule.Fired, rule.Accepted)
	}
	s.printf("\n")
}

func (s *screen) priors(priors []schema.Prior) {
	if len(priors) == 0 {
		s.printf("No ended loops to learn from yet.\n")
		return
	}
	const row = "%5v %6v %5v %6v %10v  %-10s  %s"
	s.printf("%s\n", s.paint(bold, fmt.Sprintf(row, "loops", "solved", "depth", "budget", "confidence", "steps 1-10", "task type, model")))
	for _, prior := range priors {
		s.printf(row+"\n", prior.TotalCalls, fmt.Sprintf("%.0f%%", 100*prior.ConvergeRate), fmt.Sprintf("%.1f", prior.OptimalDepth),
			prior.SuggestedBudget, fmt.Sprintf("%.0f%%", 100*prior.Confidence), memory.Chart(prior.Iterations),
			inline(fmt.Sprintf("%s, %s (%s)", prior.TaskType, prior.ModelID, prior.Artifact)))
	}
	s.printf("%s\n", s.paint(dim, "A bar is the chance that a step reaches the goal, once a loop gets to it."))
}
