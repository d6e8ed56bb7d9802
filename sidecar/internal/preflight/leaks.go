package preflight

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/textfile"
)

// leak is a secret and where it is: in a file of the tree, in a commit, or both. A commit's message has no path.
type leak struct {
	secret.Leak
	path, commit string
	inTree       bool
}

// leaks are those that a push would publish, each once for each file.
type leaks struct {
	found   []leak
	scanner secret.Scanner
	places  map[[2]string]int
	// before holds each changed file as the base has it.
	before map[string][]byte
}

func (s *subject) findLeaks(ctx context.Context) (*leaks, error) {
	l := &leaks{places: map[[2]string]int{}, before: map[string][]byte{}}
	files, filesErr := s.files()
	commits, commitsErr := s.commits()
	pending, pendingErr := s.uncommitted()
	if err := cmp.Or(filesErr, commitsErr, pendingErr); err != nil {
		return l, err
	}
	for _, f := range files {
		l.before[f.Name] = f.Old
		l.scanFile(f)
	}
	if len(commits) == 1 && commits[0].Parents == 1 && len(pending) == 0 { // its diff is the one just read
		for i := range l.found {
			l.found[i].commit = commits[0].ID
		}
		l.scan("", commits[0].ID, commits[0].Text, 1)
		return l, nil
	}
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
		l.scan("", commit.ID, commit.Text, 1)
	}
	return l, s.objects.EachCommitHunk(ctx, ids, func(hunk git.Hunk) { l.scan(hunk.Path, hunk.Commit, hunk.Text, hunk.Line) })
}

func (l *leaks) scanFile(f *changeset.File) {
	// Git takes UTF-16, and any other file with a NUL, for binary.
	if len(f.After.Lines) == 0 && !bytes.Equal(f.Old, f.New) {
		text, _ := textfile.Decode(f.New) // it replaces what it cannot read
		l.scan(f.Path, "", string(text), 1)
	} else if len(f.Hunks) == 0 && !bytes.Equal(f.Old, f.New) {
		l.scan(f.Path, "", string(f.New), 1)
	}
	for _, hunk := range f.Hunks {
		if end := hunk.Line - 1 + hunk.Added; hunk.Added > 0 && end <= len(f.After.Lines) {
			l.scan(f.Path, "", strings.Join(f.After.Lines[hunk.Line-1:end], "\n"), hunk.Line)
		}
	}
}

func (l *leaks) scan(path, commit, text string, firstLine int) {
	for _, each := range l.scanner.Scan(path, text) {
		if each.Rule == secret.RulePassword && isSample(path) {
			continue // every test of a login has one
		}
		key := [2]string{path, each.Value}
		if at, known := l.places[key]; known {
			l.found[at].commit = cmp.Or(l.found[at].commit, commit)
		} else if !bytes.Contains(l.before[path], []byte(each.Value)) { // what the base has is not this branch's doing
			each.Line += firstLine - 1
			l.places[key], l.found = len(l.found), append(l.found, leak{each, path, commit, commit == ""})
		}
	}
}
