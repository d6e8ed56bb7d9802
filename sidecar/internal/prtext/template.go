package prtext

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// TemplateFolders are where GitHub looks for a template, in order.
func TemplateFolders() []string { return []string{".github/", "./", "docs/"} }

// IsTemplate accepts a template, or a folder of several, in any letter case.
func IsTemplate(file string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	return strings.ReplaceAll(stem, "-", "_") == "pull_request_template" && slices.Contains(TemplateFolders(), path.Dir(file)+"/")
}

// SortTemplates puts the template that GitHub would use first, and those in folders last.
func SortTemplates(files []string) {
	rank := func(file string) int {
		if !IsTemplate(file) {
			return len(TemplateFolders())
		}
		return slices.Index(TemplateFolders(), path.Dir(file)+"/")
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
}

// Template is a pull-request template without its comments. The zero value is none.
type Template struct{ parts []part }

// part is a heading and the lines under it. The first may have no heading.
type part struct {
	title string
	lines []string
}

var (
	comment     = pattern(`(?s)<!--.*?(?:-->|$)`)
	frontMatter = pattern(`(?s)\A---\n(?:\w+:.*?\n)---\n`)
	heading     = pattern(`^(?:#{1,6}\s+(.+?)[\s#]*|\*\*([^*]+)\*\*:?\s*)$`)
	box         = pattern(`^(\s*(?:[-*+]|\d+[.)])\s+)\[[ xX]\](.*)$`)
)

// ParseTemplate reads a template, or a body that was written in one.
func ParseTemplate(text string) Template {
	text = comment().ReplaceAllString(frontMatter().ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), ""), "")
	t, fenced := Template{parts: []part{{}}}, false
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		fenced = fenced != strings.HasPrefix(line, "```")
		underlined := i+1 < len(lines) && len(lines[i+1]) >= 3 && strings.Trim(lines[i+1], "=-") == "" && len(words(line)) > 0 && !box().MatchString(line)
		if title := heading().FindStringSubmatch(line); title != nil && !fenced {
			t.parts = append(t.parts, part{title: title[1] + title[2]})
		} else if underlined && !fenced {
			t.parts = append(t.parts, part{title: line})
		}
		last := &t.parts[len(t.parts)-1]
		last.lines = append(last.lines, strings.TrimRight(line, " \t"))
	}
	return t
}

// OwnWords is a body without the lines that the template gave it. A box that the author ticked is the author's.
func (t Template) OwnWords(body string) string {
	given := map[string]bool{}
	for _, each := range t.parts {
		for _, line := range each.lines {
			given[line] = true
		}
	}
	var own []string
	for _, each := range ParseTemplate(body).parts {
		own = append(own, slices.DeleteFunc(each.lines, func(line string) bool {
			return given[line] && line != "" || strings.HasPrefix(line, "#") && heading().MatchString(line) || box().MatchString(line) && strings.Contains(line, "[ ]")
		})...)
	}
	return strings.TrimSpace(strings.Join(own, "\n"))
}

// HasSubstance reports whether a text says more than a few stock words.
func HasSubstance(text string) bool {
	const fewestWords, fewestLetters = 4, 12
	prose := slices.DeleteFunc(strings.Split(text, "\n"), box().MatchString)
	text = reference().ReplaceAllString(strings.Join(prose, "\n"), " ")
	unspaced := len([]rune(text)) >= fewestLetters && len(text) > 2*len([]rune(text)) // Chinese, Japanese or Thai
	return (len(words(text)) >= fewestWords || unspaced) && !IsGeneric(text)
}

// Missing lists the template's parts on what changed and on testing that a body lacks or leaves empty.
func (t Template) Missing(body string) (titles []string) {
	written := ParseTemplate(body).parts
	for _, asked := range t.parts {
		if topic := topicOf(asked.title); topic != topicSummary && topic != topicTesting || isOptional(asked.title) {
			continue
		}
		at := slices.IndexFunc(written, func(each part) bool { return slices.Equal(words(each.title), words(asked.title)) })
		if at < 0 || t.OwnWords(strings.Join(written[at].lines[1:], "\n")) == "" && !hasSubparts(written, at) {
			titles = append(titles, asked.title)
		}
	}
	return titles
}

func hasSubparts(parts []part, at int) bool {
	level := func(p part) int { return len(p.lines[0]) - len(strings.TrimLeft(p.lines[0], "#")) }
	return at+1 < len(parts) && level(parts[at+1]) > level(parts[at])
}

func isOptional(title string) bool {
	return slices.ContainsFunc(words(title), func(word string) bool { return word == "optional" || word == "if" })
}

// WantsIssue reports a template that has a place for the issue.
func (t Template) WantsIssue() bool {
	return slices.ContainsFunc(t.parts, func(each part) bool {
		return topicOf(each.title) == topicIssue && !isOptional(each.title) || slices.ContainsFunc(each.lines, issueBlank().MatchString)
	})
}

type topic int

const (
	topicOther topic = iota
	topicSummary
	topicChanges
	topicTesting
	topicIssue
)

func topicOf(title string) topic {
	said := words(title)
	has := func(vocabulary string) bool {
		return slices.ContainsFunc(said, func(word string) bool { return allAmong([]string{word}, vocabulary) })
	}
	switch {
	case has("checklist type types kind breaking screenshots screenshot release notes changelog"):
		return topicOther
	case has("test tests testing tested verification verified verify validation qa"):
		return topicTesting
	case has("summary description describe overview purpose what"):
		return topicSummary
	case has("issue issues ticket tickets"):
		return topicIssue
	case has("changes changed change"):
		return topicChanges
	}
	return topicOther
}
