package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/textfile"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) scoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "score [TEXT|-]",
		Short:   "Score a prompt, and say what it lacks",
		Example: "  loopllm score \"add retry with backoff to download(); raise after 3 tries\"\n  loopllm score - < task.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := a.promptText(args)
			if err != nil {
				return err
			}
			return a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
				ws, err := finder.Enter(ctx, place)
				if err != nil {
					return err
				}
				scored, err := prompt.Record(ctx, ws, text)
				if err != nil {
					return err
				}
				return show(a, scored, a.out.promptScore)
			})(cmd, args)
		},
	}
}

// promptText is the arguments, or stdin for "-" and for none.
func (a *app) promptText(args []string) (string, error) {
	switch text := strings.Join(args, " "); {
	case len(args) == 0 && isTerminal(a.stdin):
		return "", errors.New("give the prompt as an argument, or - to read it from stdin")
	case len(args) > 0 && text != "-":
		return text, nil
	}
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(a.stdin), prompt.MaxBytes+1))
	if err == nil && strings.ContainsRune(string(text), 0) {
		err = errors.New("the prompt has NUL bytes: it is not text, or it is UTF-16 without a byte order mark")
	}
	return string(text), err
}

func (s *screen) promptScore(scored schema.PromptScore) {
	colour := map[string]style{"A": green, "B": green, "C": yellow, "D": yellow, "F": red}[scored.Grade]
	s.printf("%s  %s\n\n", s.paint(colour, scored.Gauge), s.paint(dim, scored.TaskType))
	bars := prompt.Bars(scored.Dimensions)
	row := func(name string, bar schema.DimensionBar, note string) {
		s.printf("  %-12s %s %.2f  %s\n", name, bar.Bar, bar.Score, s.paint(dim, note))
	}
	row("specificity", bars.Specificity, "files, symbols and values")
	row("constraints", bars.ConstraintClarity, "what should happen")
	row("context", bars.ContextCompleteness, "what happens now")
	row("ambiguity", bars.Ambiguity, "left to guess; lower is better")
	row("format", bars.FormatSpec, "how to tell that it is done")
	if len(scored.Issues) > 0 {
		s.printf("\n")
	}
	for i, issue := range scored.Issues {
		s.printf("%s %s %s\n", s.paint(yellow, "!"), inline(issue), inline(scored.Suggestions[i]))
	}
}
