package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const exitCodesHelp = "Exit codes: 0 verified, 1 failed, 3 needs_review, 4 unverified, 2 an error."

func (a *app) verifyCommand() *cobra.Command {
	var request verify.Request
	var critic criticFlags
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Run the checks and give a verdict on the working tree",
		Long:  "Run the checks that the change can affect, and give a verdict on the working tree.\n\n" + exitCodesHelp,
		Args:  cobra.NoArgs,
		RunE: a.inRepo(func(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) (err error) {
			if request.Critic, err = critic.load(finder); err != nil {
				return err
			}
			verdict, err := a.verify(ctx, ws, request)
			if err != nil {
				return err
			}
			a.exitCode = exitCode(verdict.Status)
			return show(a, verdict, a.out.verdict)
		}),
	}
	cmd.Flags().StringVar(&request.Since, "since", "", "judge the change since the merge-base with `REV` (default: the default branch)")
	cmd.Flags().StringVar(&request.Commit, "commit", "", "judge the commit `REV` in a scratch checkout, and not the working tree")
	cmd.Flags().StringVar(&request.Claim, "claim", "", "hold `TEXT`, such as an agent's summary, against the evidence")
	cmd.Flags().StringVar(&request.Goal, "goal", "", "tell the critic in `TEXT` what the change is for")
	critic.addTo(cmd)
	return cmd
}

type criticFlags struct{ provider, model string }

func (c *criticFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.provider, "provider", "", "the critic: agent, ollama, openrouter, openai, command, editor, none, or a `URL` that speaks OpenAI's API")
	cmd.Flags().StringVar(&c.model, "model", "", "the `NAME` of the critic's model")
}

func (c *criticFlags) load(finder *workspace.Finder) (verify.Critic, error) {
	if c.provider == string(schema.ProviderMock) {
		return verify.Critic{}, errors.New(`unknown provider "mock" for a critic: it only writes the dry runs of refine and run`)
	}
	return verify.LoadCritic(finder, c.provider, c.model)
}

func (a *app) verify(ctx context.Context, ws *workspace.Workspace, request verify.Request) (schema.Verdict, error) {
	progress, stop := a.errOut.liveProgress()
	defer stop()
	request.Progress, request.Unapproved = progress, a.announce
	return verify.Run(ctx, ws, request)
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
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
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
