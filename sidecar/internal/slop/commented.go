package slop

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

// statement is an assignment, a call, the head of a block, a return or an import.
var statement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:[\w<>\[\]*&]+ ){0,2}[\w.$\[\]"'*>-]+(?:, \w+)* (?:[-+*/|:]?=) [^=].*[^.]` +
		`|(?:(?:await|defer|go|return|raise|throw|new|yield) )*[\w.$:!>-]+\(.*[(){;,]` +
		`|(?:\} )?(?:if|else|elif|for|while|def|func|function|fn|try|except|catch|with|switch|class)\b.*[:{]` +
		`|return(?: \S+)?;?|import [\w.]+|from \S+ import .*)$`)
})

// commentedOut finds a comment that was code before the change, and new comments that hold statements and no prose.
func commentedOut(files []*changeset.File) (sites []site) {
	for _, f := range files {
		if f.Kind != changeset.Source || f.After.Language == "" {
			continue
		}
		runs := newCommentRuns(f.After)
		if len(runs) == 0 {
			continue
		}
		removed, noted := earlierLines(f.Before)
		for _, run := range runs {
			statements, wasCode, prose := 0, false, false
			for _, line := range run.lines {
				switch {
				case noted[line]:
					prose = prose || isProse(line)
				case len(line) < 200 && statement().MatchString(line) && (removed[line] || !isProse(line)):
					statements, wasCode = statements+1, wasCode || removed[line]
				case !changeset.ContainsAny(line, "TODO", "FIXME"):
					prose = prose || isProse(line) || strings.HasSuffix(line, ":")
				}
			}
			if wasCode || statements >= 2 && !prose {
				sites = append(sites, site{f.Path, run.first, "This code is commented out."})
			}
		}
	}
	return sites
}

// isProse looks for "the", or for three words in a row, which code has only around its keywords and in its strings.
func isProse(line string) bool {
	line = line[:strings.IndexAny(line+"'", "\"'`")]
	words := 0
	for word := range strings.FieldsSeq(line) {
		if words++; strings.ContainsFunc(strings.TrimRight(word, ".,:"), func(r rune) bool { return !unicode.IsLetter(r) }) ||
			slices.Contains([]string{"if", "for", "in", "not", "is", "and", "or", "as", "else", "import", "range", "mut", "final", "None"}, word) {
			words = 0
		} else if words == 3 || word == "the" {
			return true
		}
	}
	return false
}

// earlierLines gives the lines that a change removed, and those that were in a comment before it.
func earlierLines(v *changeset.Version) (removed, noted map[string]bool) {
	removed, noted = map[string]bool{}, map[string]bool{}
	for _, line := range v.ChangedLines() {
		removed[strings.TrimSpace(line)] = true
	}
	for _, comment := range v.Comments() {
		for _, line := range linesIn(comment) {
			noted[line] = true
		}
	}
	return removed, noted
}

func linesIn(comment syntax.Token) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(comment.Text, "*/"), "\n") {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, "/*# \t")))
	}
	return lines
}

// commentRun is adjacent lines of comment, without their marks.
type commentRun struct {
	first int
	lines []string
	isNew bool
}

// newCommentRuns leaves out documentation, where code is an example, and comments after code.
func newCommentRuns(v *changeset.Version) (runs []commentRun) {
	for _, comment := range v.Comments() {
		opening := strings.TrimSpace(v.Lines[min(comment.Line, len(v.Lines))-1])
		if comment.Kind != syntax.Comment || len(comment.Text) < 2 || !strings.HasPrefix(opening, comment.Text[:2]) ||
			slices.Contains([]string{"///", "//!", "/**", "/*!"}, comment.Text[:min(3, len(comment.Text))]) {
			continue
		}
		if last := len(runs) - 1; last < 0 || runs[last].first+len(runs[last].lines) != comment.Line {
			runs = append(runs, commentRun{first: comment.Line})
		}
		run := &runs[len(runs)-1]
		run.lines, run.isNew = append(run.lines, linesIn(comment)...), run.isNew || v.Touches(comment)
	}
	return slices.DeleteFunc(runs, func(run commentRun) bool { return !run.isNew })
}
