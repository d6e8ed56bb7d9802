package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/audit"
	"loopllm/sidecar/internal/workspace"
)

const (
	formatText     = "text"
	formatMarkdown = "markdown"
	formatGitHub   = "github"
)

func knownFormat(format *string, known ...string) func(*cobra.Command, []string) error {
	return func(*cobra.Command, []string) error {
		if !slices.Contains(known, *format) {
			return fmt.Errorf("--format must be one of %v, not %q", known, *format)
		}
		return nil
	}
}

func (a *app) auditCommand() *cobra.Command {
	var request audit.Request
	var format string
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Show how each commit of the branch was verified, and share its receipts",
		Example: "  loopllm audit --format markdown\n  loopllm audit --export .loopllm/audit.json\n  loopllm audit --push",
		Args:    cobra.NoArgs,
		PreRunE: knownFormat(&format, formatText, formatMarkdown),
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
			report, err := audit.Run(ctx, ws, request)
			if err != nil {
				return err
			}
			if format == formatMarkdown {
				return show(a, report, func(report schema.Audit) { a.out.printf("%s", audit.Markdown(report)) })
			}
			return show(a, report, a.out.audit)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Since, "since", "", "audit the commits that `REV` does not have (default: the default branch)")
	flags.IntVar(&request.Limit, "limit", audit.DefaultLimit, "list at most `N` commits")
	flags.StringVar(&format, "format", formatText, "text, or markdown for a pull request")
	flags.StringVar(&request.Export, "export", "", "write the range's receipts to `PATH`, which also ends a merge conflict in it")
	flags.BoolVar(&request.Push, "push", false, "send the range's receipts to the remote as git notes")
	flags.BoolVar(&request.Fetch, "fetch", false, "get the remote's notes first")
	flags.StringVar(&request.Remote, "remote", "origin", "the `NAME` of the remote for --push and --fetch")
	return cmd
}

func (s *screen) audit(report schema.Audit) {
	if report.Total == 0 {
		s.printf("The range has no commits.\n")
	}
	for _, commit := range report.Commits {
		mark := s.paint(green, "✓")
		if commit.Problem != "" || commit.Coverage == schema.CoverageNone {
			mark = s.paint(red, "✗")
		}
		s.printf("%s %.10s  %-8s  %s  %s\n", mark, commit.Commit, commit.Coverage,
			s.paint(statusStyle(commit.Status), fmt.Sprintf("%-12s", commit.Status)), inline(commit.Subject))
		if evidence := audit.Evidence(commit); evidence != "" {
			s.printf("    %s\n", s.paint(dim, evidence))
		}
	}
	if more := report.Total - len(report.Commits); more > 0 {
		s.printf("and %d more; raise --limit to see them\n", more)
	}
	for _, waiver := range report.Waivers {
		s.finding(waiver)
	}
	for _, review := range report.Reviews {
		s.treeReview(review)
	}
	for _, pause := range report.Pauses {
		s.printf("%s %s\n", s.paint(yellow, "!"), inline(audit.DescribePause(pause)))
	}
	s.notes(report.Notes)
}
