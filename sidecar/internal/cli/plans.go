package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/workspace"
)

const plansListed = 20

func (a *app) plansCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "plans", Short: "List the agents' plans, and retry or skip a node that needs a person", Args: cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, ws *workspace.Workspace) error {
			cards, err := plan.Cards(ctx, ws, plansListed)
			if err != nil {
				return err
			}
			return show(a, schema.PlanCards{Plans: cards}, a.out.planCards)
		}),
	}
	skip := a.planCommand("skip PLAN NODE", "Let a plan go on without a node; needs a terminal",
		func(ctx context.Context, ws *workspace.Workspace, ids []string) (schema.PlanDetail, error) {
			return plan.Skip(ctx, ws, ids[0], ids[1], reason, a.askOfNode(ctx))
		})
	skip.Flags().StringVar(&reason, "reason", "", "why, for the agents and the record")
	_ = skip.MarkFlagRequired("reason") // the flag exists
	cmd.AddCommand(skip,
		a.planCommand("show PLAN", "Show a plan's nodes", func(ctx context.Context, ws *workspace.Workspace, ids []string) (schema.PlanDetail, error) {
			return plan.Detail(ctx, ws, ids[0])
		}),
		a.planCommand("retry PLAN NODE", "Give a failed node its attempts again; needs a terminal",
			func(ctx context.Context, ws *workspace.Workspace, ids []string) (schema.PlanDetail, error) {
				return plan.Retry(ctx, ws, ids[0], ids[1], a.askOfNode(ctx))
			}),
	)
	return cmd
}

// planCommand takes the ids that use names, and prints the plan.
func (a *app) planCommand(use, short string, run func(context.Context, *workspace.Workspace, []string) (schema.PlanDetail, error)) *cobra.Command {
	var ids []string
	return &cobra.Command{
		Use: use, Short: short, Args: argsOfUse,
		PreRun: func(_ *cobra.Command, args []string) { ids = args },
		RunE: a.inWorkspace(func(ctx context.Context, ws *workspace.Workspace) error {
			detail, err := run(ctx, ws, ids)
			if err != nil {
				return err
			}
			return show(a, detail, a.out.planDetail)
		}),
	}
}

// argsOfUse wants one argument for each name in the command's usage line.
func argsOfUse(cmd *cobra.Command, args []string) error {
	if len(args) != strings.Count(cmd.Use, " ") {
		return fmt.Errorf("usage: %s", cmd.UseLine())
	}
	return nil
}

func (a *app) askOfNode(ctx context.Context) plan.Ask {
	person := a.person(ctx)
	if person == nil {
		return nil
	}
	return func(question schema.Question) (bool, error) {
		person.screen.printf("%s\n", inline(question.Detail))
		return person.confirm(question.Message, false)
	}
}

func (s *screen) planCards(list schema.PlanCards) {
	if len(list.Plans) == 0 {
		s.printf("No agent has made a plan here.\n")
	}
	for _, card := range list.Plans {
		s.planCard(card)
	}
}

func (s *screen) planCard(card schema.PlanCard) {
	state := strings.ReplaceAll(string(card.Progress.State), "_", " a ")
	if card.Progress.State == schema.PlanMerged {
		state += ", " + string(card.Status)
	}
	s.printf("%s  %s  %s\n", inline(card.ID), s.paint(bold, strings.Join(strings.Fields(card.Goal), " ")),
		s.paint(dim, fmt.Sprintf("%s, %d of %d passed", state, card.Progress.Passed, card.Progress.Total)))
	if card.NeedsPerson {
		s.printf("    %s\n", s.paint(yellow, card.NeedsPersonReason))
	}
}

func (s *screen) planDetail(detail schema.PlanDetail) {
	s.planCard(detail.Plan)
	const widestID = 24
	width := 0
	for _, node := range detail.Nodes {
		width = max(width, min(len(node.ID), widestID))
	}
	for _, node := range detail.Nodes {
		state, note := string(node.State), strings.Join(node.Deficiencies, " ")
		switch {
		case node.State == schema.NodeSkipped:
			note = node.SkipReason
		case node.State == schema.NodeVerified && node.Status == schema.Failed:
			state = "vetoed"
		case node.State == schema.NodeVerified && node.Status != schema.Verified:
			state, note = "passed", "unverified: "+string(node.Evidence)
		}
		s.printf("  %-8s  %-*s  %s  %s\n", state, width, inline(node.ID), inline(node.Title), s.paint(dim, note))
	}
}
