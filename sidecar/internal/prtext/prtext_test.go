package prtext_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/prtext"
)

func TestGenericSubjects(t *testing.T) {
	for subject, generic := range map[string]bool{
		"wip": true, "Fix bug": true, "fix: stuff": true, "update (#12)": true, "...": true, "More changes.": true,
		"Fix typo": false, "Update README": false, "5.2.1": false, "perf(lexer): update": false, "修复空字段": false, "style: sort imports": false,
	} {
		if prtext.IsGeneric(subject) != generic {
			t.Errorf("%q: want %v", subject, generic)
		}
	}
}

func TestConventionsAreLearned(t *testing.T) {
	for _, each := range []struct{ history, fits, breaks string }{
		{"feat: a|fix(x)!: b|perf: c|v1.2.0|Merge branch 'x'", "style: d", "Add d"},
		{"lexer: a|net/http: b|cmd, docs: c", "parser: d", "Add d"},
		{"ABC-1 a|[ABC-2] b|XY-3: c", "ABC-4 d", "fix: d"},
		{"Add a|fix: b|Drop c|feat: d|docs: e", "Anything goes", ""},
		{"feat: a", "Anything goes", ""},
	} {
		if learned := prtext.Learn(strings.Split(each.history, "|")); !learned.Allows(each.fits) || each.breaks != "" && learned.Allows(each.breaks) {
			t.Errorf("%s: learned %q", each.history, learned.Name)
		}
	}
}

func TestOnlyAKeywordClosesAnIssue(t *testing.T) {
	referred, closed := prtext.Issues("Keep fields (#1)\n\nFixes #2, see #3. It does not fix #4.\nResolved: a/b#5 `#6` <!-- Closes #7 --> prefix #8 &#9;")
	if !slices.Equal(referred, []string{"#2", "#3", "#4", "#8", "a/b#5"}) || !slices.Equal(closed, []string{"#2", "a/b#5"}) {
		t.Errorf("referred to %v, closed %v", referred, closed)
	}
}

func TestClaimsAgainstTheDiff(t *testing.T) {
	for text, contradicted := range map[string]bool{
		"Added unit tests for the parser.": true, "Fixes the bug and adds a regression test.": true, "- [x] I have added tests": true,
		"Docs-only change.": true, "No code changes": true, "Also updated the README.": true, "Add tests for sum": true,
		"- [ ] I have added tests": false, "- [x] Added tests if applicable": false, "No tests were added.": false, "Add a test job to CI": false,
		"> added tests": false, "I will add tests later.": false, "Callers need no code changes.": false, "`added tests`": false, "Make it easy to parse, and add tests": false,
	} {
		if got := prtext.Contradictions(text, prtext.Diff{ChangesCode: true}); len(got) > 0 != contradicted {
			t.Errorf("%q: got %v", text, got)
		}
		if got := prtext.Contradictions(text, prtext.Diff{TouchesTests: true, ChangesDocs: true}); len(got) > 0 {
			t.Errorf("%q is true, but got %v", text, got)
		}
	}
}

func TestBoxesFollowTheEvidence(t *testing.T) {
	all := prtext.Proven{TestsPass: true, TestsAdded: true, TestsNeedChange: true, DocsUpdated: true}
	for label, ticked := range map[string]bool{
		"All tests pass": true, "New and existing unit tests pass locally with my changes": true, "I have added tests": true, "Documentation updated": true,
		"Tests pass on Windows": false, "Tests and lint pass": false, "No tests added": false, "I signed the CLA": false, "Documentation": false,
		"Documentation update": false, "Tests": false, "Integration tests pass": false, "Tested manually": false,
	} {
		if got := prtext.ParseTemplate("- [X] " + label).Fill(prtext.Content{Proven: all}); strings.Contains(got, "[x]") != ticked {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnyTemplateGetsEachPartOnceAndNothingUnproven(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	pool := []string{"## Summary", "### What changed?", "**Testing**", "How was it tested\n---", "# Related issues", "## Changes", "## Checklist", "- [x] Tests pass",
		"* [ ] Added tests", "Fixes #123", "Closes #<number>", "owner/name#XXXX", "Fixes owner/name#9", "For example, fixes #45 here.", "<!-- a\n## Test plan\n-->", "```\n# Summary\n```", "", "Be kind."}
	for range 500 {
		var lines []string
		for range random.IntN(10) {
			lines = append(lines, pool[random.IntN(len(pool))])
		}
		text := strings.Join(lines, []string{"\n", "\r\n", "\r"}[random.IntN(3)])
		body := prtext.ParseTemplate(text).Fill(prtext.Content{Summary: "SUMMARY", Changes: "CHANGES", Testing: "TESTING", Issues: "Refs #7"})
		_, closed := prtext.Issues(body)
		if slices.ContainsFunc([]string{"SUMMARY", "CHANGES", "TESTING", "Refs #7"}, func(part string) bool { return strings.Count(body, part) != 1 }) ||
			strings.Contains(body, "[x]") || strings.Contains(body, "<!--") || strings.Contains(body, "XXXX") || strings.Contains(body, "\r") || len(closed) > 0 {
			t.Fatalf("%q gave\n%s", text, body)
		}
	}
}

func TestABodyIsHeldAgainstItsTemplate(t *testing.T) {
	const text = "## Description\n<!-- Say why. -->\nPlease explain the change in a few words.\n\n## Testing\n\n## Screenshots\n"
	template := prtext.ParseTemplate(text)
	if prtext.HasSubstance(template.OwnWords(text)) || len(template.Missing(text)) != 2 {
		t.Error("the bare template passed for a body")
	}
	if body := "### description\r\nThe parser dropped empty fields.\r\n## Testing\r\nA new test."; !prtext.HasSubstance(template.OwnWords(body)) || len(template.Missing(body)) > 0 {
		t.Errorf("missing %v", template.Missing(body))
	}
}
