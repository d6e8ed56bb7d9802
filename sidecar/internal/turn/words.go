package turn

import (
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
)

const (
	// blockOpening starts every reason, so that it is known when a host hands it back as a prompt.
	blockOpening = "PromptLoop ran the project's checks"
	stillRunning = "PromptLoop: not verified yet. The checks go on in the background, and the next hook or `loopllm status` has the verdict."
	honestStop   = " If you cannot, tell the user plainly what fails: an honest stop is a good outcome."
	// notYours is there because the user, or another agent, may edit the same tree during a turn.
	notYours = " If someone else's edit is the cause, leave it and say which check fails."

	listed    = 10
	lineBytes = 300
)

// Unverified tells the user of a turn that we failed to judge.
func Unverified(problem string) string {
	return "PromptLoop: unverified. This turn could not be checked: " + oneLine(problem)
}

func lateProblem(problem string) string {
	return "PromptLoop: unverified. The last turn has no verdict: " + oneLine(problem) + "."
}

func receipt(verdict schema.Verdict) string { return "PromptLoop: " + gist(verdict) }

func gist(verdict schema.Verdict) string {
	text := fmt.Sprintf("%s. %s", verdict.Status, oneLine(verdict.Summary))
	var failing []string
	for _, result := range verdict.Checks {
		if result.Status == schema.CheckFailed && result.Cause == schema.CauseTestsFailed {
			for _, failure := range result.Failures[min(result.Errors, len(result.Failures)):] {
				failing = append(failing, failure.Name)
			}
		}
	}
	switch {
	case len(failing) > 0:
		return text + " Failing: " + oneLine(plain.Some(failing)) + "."
	case verdict.Status == schema.Verified:
		return text + fmt.Sprintf(" Receipt signed for tree %.10s.", verdict.Tree)
	}
	return text
}

func released(verdict schema.Verdict, why objection) string {
	text := receipt(verdict) + " The agent was sent back and did not mend it"
	if why == falseClaim {
		return text + ": do not trust its claim of success."
	}
	return text + "."
}

// lateReport is for a verdict that came after the agent was let go.
func lateReport(verdict schema.Verdict) Reply {
	reply := Reply{Notice: "PromptLoop, on the last turn: " + gist(verdict)}
	if verdict.Status == schema.Failed || verdict.Status == schema.NeedsReview {
		reply.Context = "PromptLoop has finished checking your last turn, and the verdict is " + string(verdict.Status) + ".\n" +
			evidence(verdict) + "Tell the user, and do not report that work as a success."
	}
	return reply
}

func reason(verdict schema.Verdict, why objection) string {
	var found, next string
	switch why {
	case falseClaim:
		found, next = "they contradict what you said", "Fix the cause without weakening a test, or correct what you said."+honestStop
	case breakage:
		found, next = "something that passed before this turn now fails", "Fix the cause without weakening a test."+honestStop+notYours
	case veto:
		found, next = "a critic that read the diff vetoed it", "Mend what it names. If it is mistaken, tell the user why."
	default:
		found, next = "your edits changed what they test", "Restore what was weakened and make the code meet it, or tell the user what you changed and why it had to be."
	}
	return blockOpening + " in " + oneLine(verdict.Root) + ", and " + found + ".\n" + evidence(verdict) + next
}

// evidence lists what is wrong, the agent's own doing first.
func evidence(verdict schema.Verdict) string {
	var lines []string
	for _, each := range openFindings(verdict, func(each schema.Finding) bool { return each.Severity == schema.Fail }) {
		lines = append(lines, each.Message)
	}
	var others []string
	for _, each := range ownReviews(verdict) {
		others = append(others, each.Message+place(each.Path, each.Line))
	}
	for _, result := range verdict.Checks {
		if result.Status == schema.CheckPassed {
			continue
		}
		lines = append(lines, result.Name+": "+result.Reason)
		for _, failure := range result.Failures {
			if line := strings.TrimSuffix(failure.Name+place(failure.File, failure.Line)+": "+failure.Message, ": "); failure.Broken {
				lines = append(lines, line)
			} else {
				others = append(others, line)
			}
		}
	}
	lines = slices.Concat(lines, others)
	var text strings.Builder
	for _, line := range lines[:min(len(lines), listed)] {
		text.WriteString("- " + oneLine(line) + "\n")
	}
	if len(lines) > listed {
		text.WriteString("- and more, which `loopllm status` lists\n")
	}
	return text.String()
}

func place(file string, line int) string {
	switch {
	case file == "":
		return ""
	case line == 0:
		return " (" + file + ")"
	}
	return fmt.Sprintf(" (%s:%d)", file, line)
}

// oneLine keeps a test's output from faking a line of ours, or moving the host's cursor.
func oneLine(text string) string { return plain.Line(secret.Redact(text), lineBytes) }
