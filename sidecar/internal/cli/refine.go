package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/refine"
	"loopllm/sidecar/internal/workspace"
)

const refineHelp = "\n\nThe text goes to stdout, and all else to stderr. No check is run, so nothing is verified.\n" +
	"Exit codes: 0 the text passed, 1 it fell short, 2 an error, or the model failed."

// writeFlags are the flags that refine and run share.
type writeFlags struct {
	provider, model          string
	noQuestions              bool
	maxQuestions, iterations int
	threshold                float64
}

func (a *app) refineCommand() *cobra.Command {
	var args schema.RefineArgs
	var minWords, maxWords int
	cmd := &cobra.Command{
		Use:     "refine [TEXT|-]",
		Short:   "Have a model write a text, and retry until it passes",
		Example: "  loopllm refine \"Explain our retry policy to a new colleague\" --provider ollama --model llama3.2 --max-words 150",
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&args.EvaluatorType), "evaluator", "length", "judge by `NAME`: length, regex, json, completeness or composite")
	flags.IntVar(&minWords, "min-words", 0, "want at least `N` words (default: 5, if length is all that is judged)")
	flags.IntVar(&maxWords, "max-words", 10000, "want at most `N` words")
	flags.StringArrayVar(&args.RequiredPatterns, "pattern", nil, "want a match for `REGEX`; may be repeated")
	flags.StringArrayVar(&args.RequiredFields, "field", nil, "want a JSON object that has `KEY`; may be repeated")
	return a.writeCommand(cmd, func(ctx context.Context, job refine.Job, text string, limits schema.RefineLimits) (schema.Refined, error) {
		args.Prompt, args.RefineLimits, args.MaxWords = text, limits, &maxWords
		if flags.Changed("min-words") {
			args.MinWords = &minWords
		}
		return refine.Refine(ctx, job, args)
	})
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run [TEXT|-]", Short: "Have a model split a goal, write each part, and then the whole"}
	return a.writeCommand(cmd, func(ctx context.Context, job refine.Job, text string, limits schema.RefineLimits) (schema.Refined, error) {
		return refine.Pipeline(ctx, job, schema.PipelineArgs{Prompt: text, RefineLimits: limits, SkipElicitation: job.Clarify == nil})
	})
}

type writer func(context.Context, refine.Job, string, schema.RefineLimits) (schema.Refined, error)

func (a *app) writeCommand(cmd *cobra.Command, write writer) *cobra.Command {
	var f writeFlags
	flags := cmd.Flags()
	flags.StringVar(&f.provider, "provider", "", "the `PROVIDER` that writes and judges, or mock for an offline dry run (default: the critic's)")
	flags.StringVar(&f.model, "model", "", "the `NAME` of its model")
	flags.BoolVar(&f.noQuestions, "no-questions", false, "ask no clarifying questions; without a terminal, none are asked")
	flags.IntVar(&f.maxQuestions, "max-questions", 3, "ask at most `N` questions")
	flags.IntVar(&f.iterations, "max-iterations", 5, "write at most `N` drafts; a loop takes at most 10")
	flags.Float64Var(&f.threshold, "threshold", 0.8, "the `SCORE` to reach, from 0 to 1")
	cmd.Long = cmd.Short + "." + refineHelp
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := a.promptText(args)
		if err != nil {
			return err
		} else if f.maxQuestions < 0 {
			return errors.New("--max-questions cannot be negative")
		}
		return a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
			result, err := a.write(ctx, finder, f, text, write)
			if err != nil {
				return err
			}
			if result.ExitReason == schema.ExitModelError {
				a.exitCode = exitError
			} else if !result.Converged {
				a.exitCode = 1
			}
			return show(a, result, func(result schema.Refined) {
				a.out.text(result.Output)
				a.errOut.refined(result)
			})
		})(cmd, args)
	}
	return cmd
}

func (a *app) write(ctx context.Context, finder *workspace.Finder, f writeFlags, text string, write writer) (none schema.Refined, err error) {
	job := refine.Job{Finder: finder}
	if job.Models, err = refine.ForPerson(finder, f.provider, f.model); err != nil {
		return none, err
	}
	if job.Workspace, err = finder.Open(ctx, "."); err != nil {
		return none, err
	}
	if person := a.person(ctx); person != nil && !f.noQuestions {
		job.Clarify = func() (schema.TaskSpec, error) { return person.clarify(job, text, f.maxQuestions) }
	}
	// It draws nothing until the first report, which follows the questions.
	var stop func()
	job.Progress, stop = a.errOut.liveProgress()
	defer stop()
	return write(ctx, job, text, schema.RefineLimits{MaxIterations: &f.iterations, QualityThreshold: &f.threshold})
}

// text prints a model's words. A file or a pipe gets them as they are.
func (s *screen) text(text string) {
	if s.terminal {
		text = block(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	if text != "" {
		s.printf("%s\n", text)
	}
}

func (s *screen) refined(result schema.Refined) {
	if result.Output != "" {
		s.printf("\n")
	}
	s.outlines(result.Tasks)
	s.notes(result.Notes)
	for _, deficiency := range result.Deficiencies {
		s.printf("%s %s\n", s.paint(yellow, "!"), inline(deficiency))
	}
	outcome := s.paint(red, "not passed")
	if result.Mode == schema.ModeDry {
		outcome = s.paint(yellow, "dry run")
	} else if result.Converged {
		outcome = s.paint(green, "passed")
	}
	s.printf("%s  %s\n", outcome, inline(result.ExitMessage))
	if result.Mode == schema.ModeModel && result.Converged && result.CDVModeReason != "" {
		s.printf("%s\n", s.paint(dim, result.CDVModeReason))
	}
	s.printf("task %s", result.TaskID)
	if result.TotalIterations > 0 {
		s.printf(", score %.2f, drafts %.2f", result.BestScore, result.ScoreTrajectory)
	}
	s.printf("\n")
}
