package refine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
)

const (
	usualIterations, usualMinWords = 5, 5
	// goalBytes is how much of a prompt a loop keeps, and shownBytes how much of one text a model is shown again.
	goalBytes, shownBytes = 16 << 10, 64 << 10
)

const writeInstructions = "Write what the user asks for, and answer with that text alone. " +
	"You have no tools and can run nothing, so never say that tests or checks were run."

// brief is what one text must be.
type brief struct {
	// request is all that the writer is told, but for the demands.
	request            string
	loop               schema.LoopStartArgs
	minWords, maxWords int
	iterations         int
}

func newBrief(spec schema.TaskSpec, args schema.RefineArgs) (brief, error) {
	b := brief{
		request: spec.RefinedPrompt, maxWords: min(evaluate.MostWords, *cmp.Or(args.MaxWords, new(evaluate.MostWords))),
		iterations: *cmp.Or(args.MaxIterations, new(usualIterations)),
		loop: schema.LoopStartArgs{
			Goal: plain.Clip(spec.RefinedPrompt, goalBytes), TaskType: spec.TaskType, QualityThreshold: args.QualityThreshold,
			EvaluatorType:    cmp.Or(args.EvaluatorType, schema.EvaluatorLength),
			RequiredPatterns: args.RequiredPatterns, RequiredFields: args.RequiredFields,
		},
	}
	switch b.loop.EvaluatorType {
	case schema.EvaluatorLength:
		// measure counts the words. A loop's regex evaluator wants only what else was asked.
		b.loop.EvaluatorType = schema.EvaluatorRegex
		if len(args.RequiredPatterns)+len(args.RequiredFields) == 0 {
			b.minWords = min(usualMinWords, b.maxWords)
		}
	case schema.EvaluatorComposite, schema.EvaluatorCompleteness, schema.EvaluatorJSON, schema.EvaluatorRegex:
	default:
		return b, fmt.Errorf("unknown evaluator %.40q: use length, regex, json, completeness or composite", args.EvaluatorType)
	}
	b.minWords = *cmp.Or(args.MinWords, &b.minWords)
	switch {
	case b.iterations < 1:
		return b, errors.New("max_iterations must be at least 1")
	case b.maxWords < 1:
		return b, errors.New("max_words must be at least 1")
	case b.minWords < 0 || b.minWords > b.maxWords:
		return b, fmt.Errorf("min_words must be from 0 to %d", b.maxWords)
	}
	_, err := loop.NewDrafts("", b.loop)
	return b, err
}

// demands spells out what the evaluators will look for.
func (b brief) demands() []string {
	var demands []string
	if b.minWords > usualMinWords {
		demands = append(demands, fmt.Sprintf("Use at least %d words.", b.minWords))
	}
	if b.maxWords < evaluate.MostWords {
		demands = append(demands, fmt.Sprintf("Use at most %d words.", b.maxWords))
	}
	if b.loop.EvaluatorType == schema.EvaluatorJSON || len(b.loop.RequiredFields) > 0 {
		demands = append(demands, "Answer with one JSON object and nothing else.")
	}
	for _, field := range b.loop.RequiredFields {
		demands = append(demands, fmt.Sprintf("It must have the key %q.", field))
	}
	for _, pattern := range b.loop.RequiredPatterns {
		demands = append(demands, "It must match the regular expression "+pattern)
	}
	return demands
}

func (b brief) firstPrompt() llm.Prompt {
	const tokensPerWord = 3
	return llm.Prompt{
		System: writeInstructions, User: b.request + bullets("Requirements:", b.demands()), MaxTokens: max(answerTokens, tokensPerWord*b.minWords),
	}
}

func (b brief) retryPrompt(draft string, judged schema.StepResult) llm.Prompt {
	prompt, faults := b.firstPrompt(), judged.Deficiencies
	if judged.ChannelBFeedback != "" {
		faults = append([]string{judged.ChannelBFeedback}, faults...)
	}
	prompt.User += fmt.Sprintf("\n\nYour draft %d was:\n<draft>\n%s\n</draft>\n\nIt scored %.2f, and was not accepted.%s\n\nWrite the whole text again, mended.",
		judged.StepsUsed, memory.Keep(draft, shownBytes), judged.Score, bullets("What it lacks:", faults))
	return prompt
}

// measure finds what a loop does not look for: the caller's word limits, and a reply that was cut off.
func (b brief) measure(draft string, cutOff bool) evaluate.Result {
	found := evaluate.Spec{MinWords: b.minWords, MaxWords: b.maxWords}.Evaluate(draft)
	if cutOff {
		found.Add("complete", 0, "The text was cut off at the model's output limit, and must be shorter.")
	}
	return found
}

func bullets(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n\n" + heading + "\n- " + strings.Join(items, "\n- ")
}
