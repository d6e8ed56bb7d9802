package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/report"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) reportCommand() *cobra.Command {
	var args schema.ReportArgs
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show what past loops have taught, and how often each rule has fired",
		Args:  cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, ws *workspace.Workspace) error {
			learned, err := report.Gather(ctx, ws, args)
			if err != nil {
				return err
			}
			return show(a, learned, func(schema.Report) {
				a.out.ruleCounts(learned.Rules)
				a.out.priors(learned.Priors)
				a.out.questionEffects(learned.QuestionEffectiveness)
				a.out.gaugeWeights(learned.LearnedWeights)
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
		s.printf(row+"\n", prior.TotalCalls, percent(prior.ConvergeRate), fmt.Sprintf("%.1f", prior.OptimalDepth),
			prior.SuggestedBudget, percent(prior.Confidence), memory.Chart(prior.Iterations),
			inline(fmt.Sprintf("%s, %s (%s)", prior.TaskType, prior.ModelID, prior.Artifact)))
	}
	s.printf("%s\n", s.paint(dim, "A bar is the chance that a step reaches the goal, once a loop gets to it."))
}

func (s *screen) questionEffects(effects []schema.QuestionEffect) {
	if len(effects) == 0 {
		return
	}
	const row = "%-22s %8v %18v"
	s.printf("\n%s\n", s.paint(bold, fmt.Sprintf(row, "question", "answered", "next loop solved")))
	for _, effect := range effects {
		s.printf(row+"\n", effect.QuestionType, effect.AskedCount, percent(effect.Effectiveness))
	}
}

func (s *screen) gaugeWeights(learned schema.LearnedWeights) {
	if learned.NUpdates == 0 {
		return
	}
	w := learned.Weights
	s.printf("\n%s\nspecificity %.2f, constraints %.2f, context %.2f, ambiguity %.2f, format %.2f\n",
		s.paint(bold, fmt.Sprintf("the gauge's weights, ratings: %d", learned.NUpdates)),
		w.Specificity, w.ConstraintClarity, w.ContextCompleteness, w.Ambiguity, w.FormatSpec)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
