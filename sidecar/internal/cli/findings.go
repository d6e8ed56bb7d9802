package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/workspace"
)

const atTerminal = "terminal"

func (a *app) acceptCommand() *cobra.Command {
	request := setup.Acceptance{How: atTerminal}
	cmd := &cobra.Command{
		Use:    "accept ID... --reason TEXT",
		Short:  "Waive a finding, or mark a test as a known failure; needs a terminal",
		Long:   "Waive findings by the ids that `loopllm verify` shows. A waiver lapses when what was found changes.",
		Args:   cobra.MinimumNArgs(1),
		PreRun: func(_ *cobra.Command, ids []string) { request.IDs = ids },
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
			if person := a.person(ctx); person != nil {
				request.Ask = func(findings []schema.Finding) (bool, error) {
					for _, finding := range findings {
						person.screen.finding(finding)
					}
					return person.confirm("Accept?", false)
				}
			}
			accepted, err := setup.Accept(ctx, ws, request)
			if err != nil {
				return err
			}
			return show(a, accepted, func(schema.Accepted) {
				a.out.printf("%s  Run `loopllm verify` for the new verdict.\n", a.out.paint(green, "accepted"))
			})
		}),
	}
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why it is acceptable, for the record")
	_ = cmd.MarkFlagRequired("reason") // the flag exists
	return cmd
}

func (s *screen) finding(finding schema.Finding) {
	mark, next := s.paint(dim, "·"), finding.Fix
	switch {
	case finding.Accepted != nil:
		next = fmt.Sprintf("Accepted by %s: %s", finding.Accepted.By, finding.Accepted.Reason)
	case finding.Severity == schema.Fail:
		mark = s.paint(red, "✗")
	case finding.Severity == schema.Review:
		mark = s.paint(yellow, "!")
	}
	heading := s.paint(bold, finding.Rule)
	if finding.Path != "" {
		heading += "  " + inline(location(finding.Path, finding.Line))
	}
	s.printf("%s %s  %s\n    %s\n    %s\n", mark, heading, s.paint(dim, finding.ID), inline(finding.Message), s.paint(dim, next))
}
