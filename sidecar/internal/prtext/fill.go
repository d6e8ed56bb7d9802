package prtext

import (
	"slices"
	"strings"
)

// Content is what a draft has to say, as Markdown.
type Content struct {
	Summary, Changes, Testing, Issues string
	Proven                            Proven
}

// Proven is what the evidence shows, and so which boxes may be ticked.
type Proven struct {
	TestsPass, TestsAdded bool
	// TestsNeedChange means that a new test fails on the base's code.
	TestsNeedChange bool
	DocsUpdated     bool
}

// issueBlank is a line such as "Fixes #", "owner/name#XXXX" or "Closes #123", which would close a stranger's issue if it stayed.
var (
	issueBlank  = pattern(`(?i)^[\s*-]*(?:(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s*(?:[\w.-]+/[\w.-]+)?#[\s\d]*(?:[(<\[{].*[)>\]}]|\w+)?|(?:[\w.-]+/[\w.-]+)?#(?:x{2,}|n{2,}))[\s.]*$`)
	blankLines  = pattern(`\n{3,}`)
	closesByWay = pattern(`(?i)\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#)\d+`)
)

// Fill puts each part of the content under the template's heading for it, or else under one of its own.
func (t Template) Fill(content Content) string {
	left := map[topic]string{topicSummary: content.Summary, topicChanges: content.Changes, topicTesting: content.Testing, topicIssue: content.Issues}
	var filled []string
	for _, each := range t.parts {
		var lines []string
		for _, line := range each.lines {
			if issueBlank().MatchString(line) {
				line, left[topicIssue] = left[topicIssue], ""
			} else {
				line = content.Proven.tick(closesByWay().ReplaceAllString(line, "${1}N"))
			}
			lines = append(lines, line)
		}
		about := topicOf(each.title)
		filled, left[about] = append(filled, strings.Join(lines, "\n"), left[about]), ""
	}
	under := func(title string, about topic) string {
		if left[about] == "" {
			return ""
		}
		return "## " + title + "\n\n" + left[about]
	}
	text := slices.Concat([]string{under("Summary", topicSummary)}, filled, []string{under("Changes", topicChanges), under("Verification", topicTesting), left[topicIssue]})
	return strings.TrimSpace(blankLines().ReplaceAllString(strings.Join(text, "\n\n"), "\n\n")) + "\n"
}

// tick sets a box by the evidence alone. A label with any word that is not known here asks for more than that shows.
func (p Proven) tick(line string) string {
	found := box().FindStringSubmatch(line)
	if found == nil {
		return line
	}
	const filler = "i we my the this these a have has been are is were and all for change changes pr "
	said := words(found[2])
	says := func(needed, others string) bool {
		return allAmong(said, filler+needed+" "+others) && slices.ContainsFunc(said, func(word string) bool { return allAmong([]string{word}, needed) })
	}
	ofTests := slices.Contains(said, "tests") || slices.Contains(said, "test")
	mark := "[ ]"
	switch {
	case p.TestsPass && ofTests && says("pass passes passed passing", "test tests suite unit existing locally with"),
		p.TestsPass && p.TestsAdded && ofTests && says("pass passes passed passing", "tests unit new added existing locally with"),
		p.TestsAdded && ofTests && says("add added adds included updated written", "test tests unit new or"),
		p.TestsPass && p.TestsNeedChange && ofTests && says("added", "tests that prove fix effective or feature works"),
		p.DocsUpdated && says("documentation docs", "updated made corresponding to or added") && says("updated made added", "documentation docs corresponding to or"):
		mark = "[x]"
	}
	return found[1] + mark + found[2]
}
