package cli

import (
	"context"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const exitCodesHelp = "Exit codes: 0 verified, 1 failed, 3 needs_review, 4 unverified, 2 an error."

func (a *app) verifyCommand() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Run the checks and give a verdict on the working tree",
		Long:  "Run the checks that the change can affect, and give a verdict on the working tree.\n\n" + exitCodesHelp,
		Args:  cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
			verdict, err := a.verify(ctx, finder, place, since)
			if err != nil {
				return err
			}
			a.exitCode = exitCode(verdict.Status)
			return show(a, verdict, a.out.verdict)
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "judge the change since the merge-base with `REV` (default: the default branch)")
	return cmd
}

func (a *app) verify(ctx context.Context, finder *workspace.Finder, place workspace.Place, since string) (schema.Verdict, error) {
	ws, err := enterRepo(ctx, finder, place)
	if err != nil {
		return schema.Verdict{}, err
	}
	progress, stop := a.errOut.liveProgress()
	defer stop()
	return verify.Run(ctx, ws, verify.Request{Since: since, Progress: progress, Unapproved: a.announce})
}

func enterRepo(ctx context.Context, finder *workspace.Finder, place workspace.Place) (*workspace.Workspace, error) {
	if err := place.NeedRepo(); err != nil {
		return nil, err
	}
	return finder.Enter(ctx, place)
}

// announce shows checks that are about to run without approval.
func (a *app) announce(report schema.ConfigReport) {
	s := a.out
	if a.json {
		s = a.errOut
	}
	if len(report.Checks) > 0 {
		s.printf("%s\n", sourceHeading(report))
		s.checks(report.Checks)
	}
	s.notes(report.Notes)
	s.printf("\n")
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether the last verdict still describes the tree",
		Args:  cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
			ws, err := enterRepo(ctx, finder, place)
			if err != nil {
				return err
			}
			report, err := verify.Status(ctx, ws)
			if err != nil {
				return err
			}
			a.exitCode = exitCode(report.Status)
			return show(a, report, a.out.status)
		}),
	}
	cmd.Long = "Say whether the last verdict still describes the tree. No check is run.\n" +
		"A stale verdict, or none, counts as unverified.\n\n" + exitCodesHelp
	return cmd
}
