package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Message is what a commit says.
type Message struct {
	ID, Author, Text string
	Parents          int
}

// Messages lists the newest commits that the revisions name.
func (r *Repo) Messages(ctx context.Context, limit int, revisions ...string) ([]Message, error) {
	args := []string{"log", "-z", "--format=%H %P%n%an%n%B", "--no-notes", "--max-count=" + strconv.Itoa(limit)}
	records, err := r.git.records(ctx, slices.Concat(args, revisions, []string{"--"})...)
	messages := make([]Message, len(records))
	for i, record := range records {
		ids, rest, _ := strings.Cut(record, "\n")
		author, text, _ := strings.Cut(rest, "\n")
		fields := strings.Fields(ids)
		messages[i] = Message{ID: fields[0], Parents: len(fields) - 1, Author: author, Text: strings.TrimSpace(text)}
	}
	return messages, err
}

// Apart counts the commits that only head has, and those that only base has.
func (r *Repo) Apart(ctx context.Context, head, base string) (ahead, behind int, err error) {
	out, err := r.git.line(ctx, "rev-list", "--left-right", "--count", head+"..."+base, "--")
	if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}

// BranchName is what a forge calls the branch that a revision names: main for origin/main. It is "" for anything else.
func (r *Repo) BranchName(ctx context.Context, revision string) (string, error) {
	ref, err := r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", revision)
	if remote, found := strings.CutPrefix(ref, "refs/remotes/"); found {
		_, name, _ := strings.Cut(remote, "/")
		return name, err
	} else if name, found := strings.CutPrefix(ref, "refs/heads/"); found {
		return name, err
	}
	return "", err
}

// IsPushed reports whether some remote's branch of that name has a commit.
func (r *Repo) IsPushed(ctx context.Context, commit, branch string) (bool, error) {
	refs, err := r.git.line(ctx, "for-each-ref", "--count=1", "--contains", commit, "refs/remotes/*/"+branch)
	return refs != "", err
}

// List names what lies in some folders of a commit or tree, each given with its slash. With none, it names every file.
func (o *Objects) List(ctx context.Context, tree string, folders ...string) ([]string, error) {
	args := []string{"ls-tree", "-z", "--name-only", "--full-tree"}
	if len(folders) == 0 {
		args = append(args, "-r")
	}
	return o.git.records(ctx, slices.Concat(args, []string{tree, "--"}, folders)...)
}

// ErrCannotMerge means that git is too old to merge without a working tree.
var ErrCannotMerge = errors.New("finding conflicts needs git 2.38 or later")

// Conflicts lists the files in which a snapshot, committed on HEAD, would conflict with a commit.
func (o *Objects) Conflicts(ctx context.Context, tree, theirs string) ([]string, error) {
	heads, err := o.repo.Heads(ctx)
	if err != nil {
		return nil, err
	}
	// The same commit each time, whoever the user is.
	git, args := o.git, []string{"commit-tree", "--no-gpg-sign", "-m", "snapshot", tree}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		git = git.withEnv(role+"NAME=loopllm", role+"EMAIL=loopllm@localhost", role+"DATE=2100000000 +0000")
	}
	for _, head := range heads {
		args = append(args, "-p", head)
	}
	ours, err := git.line(ctx, args...)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	err = git.stream(ctx, "", &out, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	var failure *Error
	switch {
	case !errors.As(err, &failure):
		return nil, err
	case failure.ExitCode == 129: // it printed its usage
		return nil, ErrCannotMerge
	case failure.ExitCode != 1 || out.Len() == 0:
		return nil, err
	}
	// The merged tree comes first. No snapshot has the audit file, so a conflict there says nothing.
	files := strings.Split(strings.TrimSuffix(out.String(), "\x00"), "\x00")[1:]
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == AuditFile || file == "" }), nil
}
