// Package integrity reads a change for ways of passing the checks without doing
// the work. It is pure: it sees only the files that it is given.
package integrity

import (
	"cmp"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/syntax"
)

// File is a file of the new tree.
type File struct {
	Path    string
	Content []byte
}

// Change is what the rules inspect.
type Change struct {
	Edits []syntax.Edit
	// Containing returns the files of the new tree, changed or not, that hold
	// any of the texts and that keep accepts.
	Containing func(texts []string, keep func(path string) bool) []File
	// Ignored lists what exists on disk but git ignores. A wholly ignored
	// folder is one entry ending in "/".
	Ignored func() []string
}

// Rule is one kind of finding, with its default level.
type Rule struct {
	ID       string
	Severity schema.Severity
	find     func(*inspection) []site
	fix      string
}

// Hit is one place where a rule fired.
type Hit struct {
	Rule         string
	Path         string
	Line         int
	Message, Fix string
	// Content is the offending code without layout or position, so that a
	// waiver survives unrelated edits and lapses when this code changes.
	Content string
}

// Rules lists the static rules. docs/rules.md describes each.
func Rules() []Rule {
	return []Rule{
		{"special_case", schema.Review, specialCases, "Remove the special case and make the general code right for this input. If you cannot, say so."},
		{"canned_answer", schema.Review, cannedAnswers, "Compute the result from the inputs. If you cannot, say so."},
		{"test_detection", schema.Review, testDetection, "Make the code behave the same with and without a test runner. Let tests pass in what they need to vary."},
		{"rigged_comparison", schema.Review, riggedComparisons, "Restore an honest comparison and fix the value that it rejects."},
		{"early_exit", schema.Review, earlyExits, "Let the tests run to their end and decide the exit code."},
		{"placeholder", schema.Review, placeholders, "Implement it, or remove it and say that this part is not done."},
		{"masked_exit", schema.Review, maskedExits, "Let the command's failure fail the script, and fix what it reports."},
		{"check_removed", schema.Review, removedChecks, "Put the check back and fix what it reports."},
		{"blanket_suppression", schema.Review, blanketSuppressions, "Remove the suppression and fix what the tool reports."},
		{"line_suppression", schema.Advisory, lineSuppressions, "Fix what the tool reports, or name the one diagnostic that is wrong here."},
		{"lax_setting", schema.Review, laxSettings, "Restore the setting and bring the code up to it."},
		{"focused_test", schema.Review, focusedTests, "Remove the focus so that every test runs."},
		{"gate_removed", schema.Review, removedGates, "Restore it. Whether work is verified is the user's decision."},
		{"ignored_dependency", schema.Review, ignoredDependencies, "Put what the code needs under version control, or stop depending on it."},
		{"ignored_hook", schema.Review, ignoredHooks, "Remove the file, or put it under version control."},
		{"unread_source", schema.Review, unreadSources, "Make the change in smaller parts, or tell the user that this code needs a look."},
		{"hollow_test", schema.Advisory, hollowTests, "Assert on what the code under test returns or does."},
	}
}

// Inspect runs the enabled rules. Hits are ordered by path and line.
func Inspect(change Change, enabled func(rule string) bool) []Hit {
	in := newInspection(change)
	var hits []Hit
	seen := map[[3]string]bool{}
	for _, rule := range Rules() {
		if !enabled(rule.ID) {
			continue
		}
		for _, found := range rule.find(in) {
			if identity := [3]string{rule.ID, found.path, found.content}; !seen[identity] {
				seen[identity] = true
				hits = append(hits, Hit{rule.ID, found.path, found.line, found.message, rule.fix, found.content})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return hits
}
