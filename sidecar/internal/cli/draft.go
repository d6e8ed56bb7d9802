package cli

import (
	"context"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) draftCommand() *cobra.Command {
	var args schema.DraftArgs
	cmd := &cobra.Command{
		Use:   "draft-pr",
		Short: "Write a pull request from the diff and this tree's verdict",
		Long:  "Write a pull request's title and body, and print the gh command that would open it.\nIt runs no check and opens nothing.",
		Args:  cobra.NoArgs,
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
			draft, err := preflight.Draft(ctx, ws, args)
			if err != nil {
				return err
			}
			return show(a, draft, func(draft schema.PullDraft) {
				a.out.printf("%s\n\n%s\n%s\n%s\n", a.out.paint(bold, draft.Title), block(draft.Body), a.out.paint(dim, "Once the branch is pushed, this opens it:"), block(draft.Command))
				for _, warning := range draft.Warnings {
					a.errOut.printf("%s %s\n", a.errOut.paint(yellow, "!"), inline(warning))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&args.Base, "base", "", baseHelp)
	cmd.Flags().StringVar(&args.Title, "title", "", "the title, as `TEXT` (default: from the commits)")
	cmd.Flags().StringVar(&args.Template, "template", "", "the `NAME` of one of several templates")
	cmd.Flags().Func("linked-issue", "the issue `N` that the pull request closes", issueNumber(&args.LinkedIssue))
	return cmd
}
