package refine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/prompt"
)

// Pipeline asks, splits the goal, writes each part and then the whole from its parts.
func Pipeline(ctx context.Context, job Job, args schema.PipelineArgs) (schema.Refined, error) {
	if args.SkipElicitation {
		job.Clarify = nil
	}
	b, err := job.brief(schema.RefineArgs{Prompt: args.Prompt, RefineLimits: args.RefineLimits})
	if err != nil {
		return schema.Refined{}, err
	}
	var open []schema.OpenQuestion
	if !args.SkipElicitation {
		if open, err = prompt.Questions(ctx, job.Workspace, args.Prompt, new(3)); err != nil {
			return schema.Refined{}, err
		}
	}
	if !job.Models.AtHand() {
		return leftToAgent(runYourself(b, open)), nil
	}
	return job.carryOut(ctx, b, runYourself(b, open), func(r *run) error { return r.pipeline(ctx, b) })
}

func (r *run) pipeline(ctx context.Context, b brief) error {
	if err := r.move(ctx, r.whole, schema.PipelineInProgress, ""); err != nil {
		return err
	}
	r.report(r.whole, "splitting the goal")
	tasks, err := Split(ctx, r.Models, b.request)
	if errors.Is(err, ErrBadSplit) {
		r.whole.Result.Notes = []string{sentence(err) + " It was written as one task."}
	} else if err != nil {
		return r.modelFailed(ctx, r.whole, err)
	}
	if len(tasks) < 2 {
		return r.write(ctx, r.whole, b)
	}
	r.parts = r.Models.tasksFor(tasks, r.whole.ID)
	for _, part := range r.parts {
		if err := r.save(ctx, part); err != nil {
			return err
		}
	}
	failed, err := r.writeParts(ctx, b)
	if err != nil {
		return err
	} else if failed != nil {
		reason := schema.ExitTaskFailed
		if failed.Result.ExitReason == schema.ExitModelError {
			reason = schema.ExitModelError
		}
		r.whole.Result.Deficiencies = failed.Result.Deficiencies
		return r.conclude(ctx, r.whole, reason, fmt.Sprintf("The part %q failed. %s", failed.Title, failed.Reason))
	}
	b.request += "\n\nThese parts have been written. Make one complete answer of them." + shown(r.parts)
	return r.write(ctx, r.whole, b)
}

// writeParts returns the last part that failed, if any. What does not need it is still written, unless the model is gone.
func (r *run) writeParts(ctx context.Context, whole brief) (failed *schema.PipelineTask, err error) {
	for _, part := range r.parts {
		needed := slices.DeleteFunc(slices.Clone(r.parts), func(other *schema.PipelineTask) bool { return !slices.Contains(part.Dependencies, other.ID) })
		unmet := slices.IndexFunc(needed, func(other *schema.PipelineTask) bool { return other.State != schema.PipelineCompleted })
		switch {
		case unmet >= 0:
			err = r.move(ctx, part, schema.PipelineBlocked, fmt.Sprintf("It needs %q, which was not completed.", needed[unmet].Title))
		case failed != nil && failed.Result.ExitReason == schema.ExitModelError:
			err = r.move(ctx, part, schema.PipelineBlocked, "The model failed before its turn.")
		default:
			err = r.write(ctx, part, whole.forPart(part, needed))
		}
		if err != nil {
			return nil, err
		}
		if part.State == schema.PipelineFailed {
			failed = part
		}
		// Until the whole is written, its parts are the best there is.
		r.whole.Result.Output = joined(r.parts)
		if err := r.save(ctx, r.whole); err != nil {
			return nil, err
		}
	}
	return failed, nil
}

// forPart asks for no length, since a part may be a title or a number.
func (b brief) forPart(part *schema.PipelineTask, needed []*schema.PipelineTask) brief {
	b.request = fmt.Sprintf("This is one part of a larger goal.\n\nThe goal:\n%s\n\nWrite only this part: %s\n%s", b.request, part.Title, part.Description)
	if len(needed) > 0 {
		b.request += "\n\nIt builds on these parts." + shown(needed)
	}
	b.loop.Goal, b.loop.EvaluatorType, b.minWords = part.Description, schema.EvaluatorRegex, 0
	return b
}

func shown(parts []*schema.PipelineTask) string {
	var text strings.Builder
	for _, part := range parts {
		fmt.Fprintf(&text, "\n\n<part title=%q>\n%s\n</part>", part.Title, memory.Keep(part.Result.Output, shownBytes))
	}
	return text.String()
}

func joined(parts []*schema.PipelineTask) string {
	var sections []string
	for _, part := range parts {
		if part.Result != nil && part.Result.Output != "" {
			sections = append(sections, "## "+part.Title+"\n\n"+part.Result.Output)
		}
	}
	return strings.Join(sections, "\n\n")
}
