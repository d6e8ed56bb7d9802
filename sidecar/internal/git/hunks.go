package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Hunk is a run of lines that took the place of others.
type Hunk struct {
	// Commit made it, if commits were asked about. Path is the old one for a deleted file.
	Commit, Path     string
	OldLine, Removed int
	Line, Added      int
	// Text is the added lines.
	Text string
}

// EachHunk shows the hunks between two commits or trees. Files that are binary or past MaxFileBytes have none.
func (o *Objects) EachHunk(ctx context.Context, from, to string, visit func(Hunk)) error {
	return o.eachHunk(ctx, "", visit, from, to)
}

// EachCommitHunk shows the hunks of each commit. Of a merge it shows, one by one, the lines that no parent has.
func (o *Objects) EachCommitHunk(ctx context.Context, commits []string, visit func(Hunk)) error {
	if len(commits) == 0 {
		return nil
	}
	return o.eachHunk(ctx, strings.Join(commits, "\n")+"\n", visit, "--stdin", "--root", "--cc")
}

func (o *Objects) eachHunk(ctx context.Context, stdin string, visit func(Hunk), what ...string) error {
	// Away from the working tree and its index, so that no .gitattributes can hide a file as binary.
	git := o.withoutIndex().withEnv("GIT_DIR="+o.repo.gitDir, "GIT_WORK_TREE="+o.dir).
		withSettings(fmt.Sprint("core.bigFileThreshold=", MaxFileBytes), "core.quotePath=true")
	git.dir = o.dir
	reader := hunkReader{visit: visit}
	args := append([]string{"diff-tree", "-r", "-p", "-U0", "-M", "--inter-hunk-context=0", "--ignore-submodules=all"}, what...)
	return git.each(ctx, stdin, '\n', reader.read, append(args, "--")...)
}

// hunkReader counts a hunk's lines, since any of them may look like a heading.
type hunkReader struct {
	visit func(Hunk)
	hunk  Hunk
	left  int
	text  strings.Builder
	// parents is set inside a merge's hunk, whose lines have a column for each.
	parents int
}

func (r *hunkReader) read(record []byte) {
	if record[0] == '\\' { // "No newline at end of file"
		return
	}
	if r.parents > 0 && len(record) > r.parents && strings.ContainsRune(" +-", rune(record[0])) {
		r.readMerged(string(record[:r.parents]), string(record[r.parents:]))
		return
	}
	if r.parents = 0; r.left > 0 {
		if record[0] == '+' {
			r.text.Write(record[1:])
		}
		if r.left--; r.left == 0 && r.hunk.Path != AuditFile {
			r.hunk.Text = r.text.String()
			r.visit(r.hunk)
		}
		return
	}
	switch word, rest, more := strings.Cut(strings.TrimSuffix(string(record), "\n"), " "); {
	case !more:
		r.hunk.Commit = word
	case (word == "---" || word == "+++") && rest != "/dev/null":
		name := strings.TrimSuffix(rest, "\t") // git ends a name that has a space with a tab
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		r.hunk.Path = name[len("a/"):]
	case word == "@@":
		ranges := strings.SplitN(rest, " ", 3)
		r.hunk.OldLine, r.hunk.Removed = lineRange(ranges[0])
		r.hunk.Line, r.hunk.Added = lineRange(ranges[1])
		r.left = r.hunk.Removed + r.hunk.Added
		r.text.Reset()
	case strings.HasPrefix(word, "@@@"):
		r.parents = len(word) - 1
		r.hunk.Line, _ = lineRange(strings.Fields(rest)[r.parents])
	}
}

func (r *hunkReader) readMerged(columns, text string) {
	if strings.Trim(columns, "+") == "" && r.hunk.Path != AuditFile {
		r.visit(Hunk{Commit: r.hunk.Commit, Path: r.hunk.Path, Line: r.hunk.Line, Added: 1, Text: text})
	}
	if !strings.Contains(columns, "-") {
		r.hunk.Line++
	}
}

// lineRange reads "+3,2", or "+3" for one line.
func lineRange(text string) (first, count int) {
	start, length, counted := strings.Cut(text[1:], ",")
	first, _ = strconv.Atoi(start)
	if count = 1; counted {
		count, _ = strconv.Atoi(length)
	}
	return first, count
}
