// Package prtext reads commit messages, pull-request bodies and their templates.
// It is pure: it sees only the texts that it is given.
package prtext

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Subject is a message's first line.
func Subject(message string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(first)
}

// Explanation is a message without its subject, its trailers and any prompt.
func Explanation(message string) string {
	_, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	var kept strings.Builder
	for line := range strings.Lines(body) {
		if transcript().MatchString(line) {
			break
		} else if !trailer().MatchString(line) {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

var (
	trailer = pattern(`(?i)^[a-z]+(?:-[a-z]+)+: |^(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #\d+\.?\s*$|^\W*generated (?:with|by) \[`)
	// transcript starts a tool's record of the prompt or the session behind a commit. Nothing says where that ends.
	transcript = pattern(`(?i)^\W*(?:(?:user|original|system|agent|aider)[ -])?(?:prompts?|session|transcript|chat conversation|user|human)\**(?::\**(?:\s|$)|\s*$)`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// allAmong reports whether every word is in a space-separated vocabulary.
func allAmong(said []string, vocabulary string) bool {
	return !slices.ContainsFunc(said, func(word string) bool { return !strings.Contains(" "+vocabulary+" ", " "+word+" ") })
}

// IsUnfinished accepts a subject that marks a commit as one to be squashed or redone.
func IsUnfinished(subject string) bool {
	said := words(subject)
	return strings.HasPrefix(subject, "fixup! ") || strings.HasPrefix(subject, "squash! ") || strings.HasPrefix(subject, "amend! ") ||
		len(said) > 0 && said[0] == "wip"
}

// IsGeneric accepts a subject that could stand over any change.
func IsGeneric(subject string) bool {
	if release().MatchString(subject) {
		return false
	}
	if prefix := conventional().FindString(subject); prefix != "" && !strings.Contains(prefix, "(") {
		subject = subject[len(prefix):]
	}
	said := slices.DeleteFunc(words(squashSuffix().ReplaceAllString(subject, "")), func(word string) bool { return len(word) == 1 })
	return allAmong(said, "wip fix fixes fixed fixing update updates updated change changes changed stuff things thing misc minor small some more various "+
		"quick bug bugs issue issues it the and code file files work commit save tmp temp test asdf foo edit edits tweak tweaks done final again try "+
		"oops add added new progress in checkpoint improve improvements made")
}

// Convention is a form that a repository's subjects take. The zero value is none.
type Convention struct {
	Name, Example string
	form          func() *regexp.Regexp
}

var (
	conventional = pattern(`^(?:feat|fix|docs?|style|refactor|perf|tests?|build|ci|chore|revert|deps|release)(?:\([^)]*\))?!?: `)
	squashSuffix = pattern(`\s*\(#\d+\)$`)
	anyType      = pattern(`^[a-z]+(?:\([^)]*\))?!?: \S`)
	ticketFirst  = pattern(`^\[?[A-Z][A-Z0-9]+-\d+\b`)
	areaFirst    = pattern(`^[\w./{}, *-]{1,40}(?:\([^)]*\))?!?: \S`)
	tagFirst     = pattern(`^\[[^\]]+\] ?\S`)
)

// ConventionalCommits allows any type, since projects add their own.
func ConventionalCommits() Convention {
	return Convention{"Conventional Commits", "fix(parser): keep empty fields", anyType}
}

// Learn finds the form that most of a repository's recent subjects take.
func Learn(subjects []string) Convention {
	const fewest, share = 3, 0.8
	subjects = slices.DeleteFunc(slices.Clone(subjects), isAutomatic)
	most := func(form func() *regexp.Regexp) bool {
		fitting := len(slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool { return !form().MatchString(subject) }))
		return fitting >= fewest && float64(fitting) >= share*float64(len(subjects))
	}
	if most(conventional) {
		return ConventionalCommits()
	}
	for _, each := range []Convention{
		{"a ticket first", "ABC-123 Keep empty fields", ticketFirst},
		{"an area first", "parser: keep empty fields", areaFirst},
		{"a tag first", "[parser] Keep empty fields", tagFirst},
	} {
		if most(each.form) {
			return each
		}
	}
	return Convention{}
}

// Squashes reports a history in which pull requests become one commit, named by their title.
func Squashes(subjects []string) bool {
	numbered := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool { return !squashSuffix().MatchString(subject) })
	return len(numbered)*2 > len(subjects)
}

// Allows reports whether a subject fits.
func (c Convention) Allows(subject string) bool {
	return c.form == nil || isAutomatic(subject) || c.form().MatchString(subject)
}

var release = pattern(`(?i)^(?:(?:release|version):? |[\w-]+[-@])?v?\d+\.\d+`)

// isAutomatic accepts the subjects that git and release tools write.
func isAutomatic(subject string) bool {
	return strings.HasPrefix(subject, "Merge ") || strings.HasPrefix(subject, `Revert "`) || release().MatchString(subject)
}

// IsConventionFile accepts the files at a repository's root that may set up a commit linter.
func IsConventionFile(name string) bool {
	return strings.HasPrefix(name, ".commitlintrc") || strings.HasPrefix(name, "commitlint.config.") ||
		slices.Contains([]string{"package.json", "pyproject.toml", ".cz.toml", ".czrc", ".gitlint", ".pre-commit-config.yaml"}, name)
}

// AsksForConventional reports whether such a file turns Conventional Commits on.
func AsksForConventional(content string) bool {
	return slices.ContainsFunc([]string{
		"@commitlint/config-conventional", "@commitlint/config-angular", "cz-conventional-changelog", "cz_conventional_commits",
		"contrib-title-conventional-commits", "conventional-pre-commit",
	}, func(preset string) bool { return strings.Contains(content, preset) })
}
