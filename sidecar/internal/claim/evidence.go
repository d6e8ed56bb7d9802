package claim

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// Evidence is what PromptLoop saw for itself.
type Evidence struct {
	Checks []schema.CheckResult
	// Kinds is keyed by check name. A check that is absent is a test.
	Kinds map[string]schema.CheckKind
	// SomeSkipped: a check did not run, because the change is outside its paths.
	SomeSkipped bool
	// NewFailures and OldFailures count the failing tests shown to be new, and
	// shown to fail on the base too.
	NewFailures, OldFailures int
	// KnownFailures counts those that a person accepted. Their checks have passed.
	KnownFailures int
}

// checksOf returns the checks that can settle a claim about the subject.
func (e Evidence) checksOf(about subject) []schema.CheckResult {
	if about.topic == topicChecks {
		return e.Checks
	}
	var checks []schema.CheckResult
	for _, check := range e.Checks {
		words := wordsOf(check.Name + " " + check.Run)
		runsCommand := !slices.ContainsFunc(strings.Fields(about.command), func(word string) bool { return !slices.Contains(words, word) })
		if runsCommand && slices.Contains(e.topicsOf(check), about.topic) {
			checks = append(checks, check)
		}
	}
	return checks
}

// topicsOf goes by a command check's name and command line.
func (e Evidence) topicsOf(check schema.CheckResult) []topic {
	if e.Kinds[check.Name] != schema.KindCommand {
		return []topic{topicTests}
	}
	var topics []topic
	for _, word := range wordsOf(check.Name + " " + check.Run) {
		if about, _ := topicOf(word); about != "" && !slices.Contains(topics, about) {
			topics = append(topics, about)
		}
	}
	if len(topics) == 0 && slices.Contains([]string{"unit", "integration", "e2e", "spec"}, check.Name) {
		return []topic{topicTests}
	}
	// A folder called tests does not make "ruff check tests" a test run.
	if len(topics) > 1 && !isChain(check) {
		topics = slices.DeleteFunc(topics, func(about topic) bool { return about == topicTests })
	}
	return topics
}

// blames reports whether a check's failure is certainly that of the topic.
func (e Evidence) blames(check schema.CheckResult, about topic) bool {
	if check.Status != schema.CheckFailed || about == topicChecks {
		return check.Status == schema.CheckFailed
	}
	if e.Kinds[check.Name] != schema.KindCommand {
		return check.Failed+check.Errors > 0 // not a coverage threshold's exit code
	}
	return !isChain(check) || len(e.topicsOf(check)) == 1 && !strings.Contains(check.Run, "&&")
}

func isChain(check schema.CheckResult) bool {
	return strings.ContainsAny(strings.TrimSpace(check.Run), "&;\n")
}

// countsAreWhole reports whether no test can have run outside the counts.
func (e Evidence) countsAreWhole() bool {
	return !e.SomeSkipped && !slices.ContainsFunc(e.Checks, func(check schema.CheckResult) bool {
		if e.Kinds[check.Name] == schema.KindCommand {
			topics := e.topicsOf(check)
			return len(topics) == 0 || slices.Contains(topics, topicTests)
		}
		whole := check.Status == schema.CheckPassed || check.Cause == schema.CauseTestsFailed
		return !whole || check.Errors > 0 || check.Passed+check.Failed == 0
	})
}

func wordsOf(command string) []string {
	var words []string
	for _, word := range commandWords(command) {
		word = path.Base(word)
		words = append(words, word)
		if about, _ := topicOf(word); about == "" && word[0] != '-' {
			words = append(words, strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' })...) // "web-lint"
		}
	}
	return words
}

type tally struct{ passed, failed, ran int }

func tallyOf(checks []schema.CheckResult) tally {
	var t tally
	for _, check := range checks {
		t.passed += check.Passed
		t.failed += check.Failed
		t.ran += check.Passed + check.Failed + check.Skipped
	}
	return t
}
