package refine

import (
	"cmp"
	"fmt"

	schema "loopllm/shared-schema"
)

// The instructions do not repeat the prompt, which the agent has.
const (
	noModel = "No model is at hand, so this falls to you. "
	honesty = "\n\nNothing here runs a check: never say that tests passed unless you saw them pass. Code needs the project's checks."

	judgeYourself = "No model has read the output: the score comes from its words, its length and its claims. " +
		"Read it against the prompt and each criterion yourself, and mend what it lacks. Your reading can fail it, and cannot pass it."
)

func forAgent(instructions string) schema.Executed {
	return schema.Executed{Mode: schema.ModeAgent, Instructions: instructions}
}

func leftToAgent(instructions string) schema.Refined {
	result := emptyResult(forAgent(instructions))
	result.ExitReason, result.ExitMessage = schema.ExitNoModel, "Nothing was written. Follow the instructions."
	return result
}

func reviseYourself(b brief) string {
	return fmt.Sprintf("Pass it to loopllm_verify_output with the prompt, and mend the deficiencies. Stop when it passes with a score of %g or more, "+
		"or after draft %d. Give the user the best draft, and say what it still lacks.", *cmp.Or(b.loop.QualityThreshold, new(0.8)), b.iterations)
}

func writeYourself(b brief) string {
	return noModel + "Write the answer to the prompt. " + reviseYourself(b) + bullets("Requirements:", b.demands()) + honesty
}

func runYourself(b brief, open []schema.OpenQuestion) string {
	var questions []string
	for _, each := range open {
		questions = append(questions, each.Question)
	}
	return noModel + "Split the prompt into the few tasks it needs, write each after those it builds on, and make one answer of them. " +
		reviseYourself(b) + bullets("First ask the user these, unless the conversation answers them:", questions) + honesty
}

func splitYourself(spec schema.TaskSpec, suggested int) string {
	return noModel + fmt.Sprintf("Split the prompt into at most %d tasks. Give each an id, a title, a description and the ids of the tasks it depends on, "+
		"with no cycle. Then take each after its dependencies.", suggested) + bullets("The prompt itself names these parts:", spec.DecompositionHints)
}
