package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/textfile"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const baseHelp = "the branch or commit `REV` to merge into (default: the default branch)"

func (a *app) reviewCommand() *cobra.Command {
	var args schema.ReviewArgs
	var bodyFile string
	var only []string
	cmd := &cobra.Command{
		Use:   "review-pr",
		Short: "Review this branch before you push it",
		Long: "Review the change from the merge-base to the working tree: its verdict, branch, tests, slop, text, secrets and policy.\n" +
			"Checks that have passed on this tree are not run again.\n\nExit codes: 0 pass or warn, 1 fail, 2 an error.",
		Args: cobra.NoArgs,
		RunE: a.inRepo(func(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) error {
			critic, err := new(criticFlags).load(finder)
			if err != nil {
				return err
			}
			if args.Only = strings.Join(only, ","); bodyFile != "" {
				args.Body = new("")
				if *args.Body, err = a.readBody(bodyFile, preflight.MaxTextBytes); err != nil {
					return err
				}
			}
			progress, stop := a.errOut.liveProgress()
			review, err := preflight.Review(ctx, ws, args, verify.Request{Since: args.Base, Critic: critic, Progress: progress, Unapproved: a.announce})
			if stop(); err != nil {
				return err
			}
			if review.OverallStatus == schema.ReviewFail {
				a.exitCode = 1
			}
			return show(a, review, a.out.review)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&args.Base, "base", "", baseHelp)
	flags.StringVar(&args.Title, "title", "", "the pull request's title, as `TEXT`")
	flags.Func("body", "the pull request's body, as `TEXT`", func(text string) error { args.Body = &text; return nil })
	flags.StringVar(&bodyFile, "body-file", "", "read the body from `PATH`, or from stdin for -")
	flags.StringArrayVar(&args.Commits, "commit", nil, "the `MESSAGE` of a commit that is not made yet; may be repeated")
	flags.Func("linked-issue", "the issue `N` that the change is for", issueNumber(&args.LinkedIssue))
	flags.StringArrayVar(&only, "only", nil, "run only `SECTION`: "+strings.Join(preflight.SectionNames(), ", "))
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	return cmd
}

func issueNumber(into *int) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.Atoi(strings.TrimPrefix(text, "#")); err != nil || *into < 1 {
			return fmt.Errorf("%q is not an issue's number", text)
		}
		return nil
	}
}

// readBody reads one byte past a limit, which the use case then refuses.
func (a *app) readBody(path string, limit int64) (_ string, err error) {
	file := a.stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return "", fmt.Errorf("cannot read the body: %w", err)
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), limit+1))
	if bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("the body has NUL bytes: it is not text, or it is UTF-16 without a byte order mark")
	}
	return string(text), err
}

func (s *screen) review(review schema.PullReview) {
	for _, section := range review.Sections {
		s.printf("%s %s  %s\n", s.reviewMark(section.Status), s.paint(bold, fmt.Sprintf("%-12s", section.Name)), inline(section.Reason))
		shown := section.Findings[:min(len(section.Findings), failuresShown)]
		for _, each := range shown {
			s.printf("    %s %s  %s\n", s.reviewMark(schema.ReviewStatus(each.Severity)), s.paint(dim, strings.TrimSpace(each.Rule+" "+location(each.Path, each.Line))),
				strings.TrimSpace(indent("        ", each.Message)))
		}
		if more := len(section.Findings) - len(shown) + section.More; more > 0 {
			s.printf("    and %d more\n", more)
		}
		for _, detail := range details(section) {
			s.printf("    %s\n", s.paint(dim, detail))
		}
	}
	colour := map[schema.ReviewStatus]style{schema.ReviewPass: green, schema.ReviewWarn: yellow, schema.ReviewFail: red}[review.OverallStatus]
	s.printf("\n%s  %s\n", s.paint(colour, string(review.OverallStatus)), inline(review.Summary))
	for i, fix := range review.Fixes {
		s.printf("%2d. %s\n", i+1, inline(strings.TrimSuffix(fix.Step+" ("+fix.Where+")", " ()")))
		s.printf("    %s\n", s.paint(dim, "Run again when "+fix.RerunWhen+"."))
	}
}

func (s *screen) reviewMark(status schema.ReviewStatus) string {
	switch status {
	case schema.ReviewPass:
		return s.paint(green, "✓")
	case schema.ReviewWarn:
		return s.paint(yellow, "!")
	case schema.ReviewFail:
		return s.paint(red, "✗")
	}
	return s.paint(dim, "-")
}

// details are what a section found that lowers nothing.
func details(section schema.ReviewSection) (lines []string) {
	switch {
	case section.Tests != nil:
		for _, each := range section.Tests.Boundaries {
			lines = append(lines, "worth a test: "+location(each.Path, each.Line)+"  "+each.Hint)
		}
	case section.Slop != nil && len(section.Slop.Improvements) > 0:
		lines = append(lines, "It "+strings.Join(section.Slop.Improvements, "; ")+".")
	case section.Policy != nil:
		for _, each := range section.Policy.Rules {
			if each.Status == schema.ReviewPass || each.Status == schema.ReviewSkipped {
				lines = append(lines, each.Rule+": "+each.Reason)
			}
		}
	}
	return lines
}
