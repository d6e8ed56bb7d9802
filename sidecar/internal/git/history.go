package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Head is the commit that is checked out, or "" before the first commit.
func (r *Repo) Head(ctx context.Context) (string, error) {
	return r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
}

// CurrentBranch is the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) CurrentBranch(ctx context.Context) (string, error) {
	ref, err := r.git.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Commit resolves a revision that a user typed.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	id, err := r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err == nil && id == "" {
		err = fmt.Errorf("%q is not a commit in this repository; check the name, or fetch it", revision)
	}
	return id, err
}

// Heads is HEAD and, in a merge, what is being merged. It is empty before the first commit.
func (r *Repo) Heads(ctx context.Context) ([]string, error) {
	head, err := r.Head(ctx)
	if head == "" {
		return nil, err
	}
	return append([]string{head}, r.merging()...), nil
}

func (r *Repo) merging() []string {
	if exists(filepath.Join(r.gitDir, "MERGE_HEAD")) {
		return []string{"MERGE_HEAD"}
	}
	return nil
}

// MergeBase is where head left the commit's history, or "" if they share none
// that this clone has. For "HEAD", a merge in progress counts as done.
func (r *Repo) MergeBase(ctx context.Context, commit, head string) (string, error) {
	args := []string{"merge-base", commit, head}
	if head == "HEAD" {
		args = append(args, r.merging()...)
	}
	return r.git.lookUp(ctx, args...)
}

// Fetched lists the commits at which a remote branch has stood through a fetch
// or the clone, as opposed to a push from here.
func (r *Repo) Fetched(ctx context.Context, branch Branch) ([]string, error) {
	records, err := r.git.records(ctx, "log", "-z", "--walk-reflogs", "--max-count=1000", "--format=%H %gs", "refs/remotes/"+branch.Name, "--")
	if len(records) == 0 {
		return []string{branch.Commit}, err // a clone logs nothing for it
	}
	var commits []string
	for _, record := range records {
		if commit, action, _ := strings.Cut(record, " "); strings.HasPrefix(action, "fetch") || strings.HasPrefix(action, "pull") {
			commits = append(commits, commit)
		}
	}
	return commits, err
}

// EverCommitted reports whether any branch's history has the file.
func (r *Repo) EverCommitted(ctx context.Context, path string) (bool, error) {
	out, err := r.git.line(ctx, "rev-list", "--max-count=1", "--branches", "--remotes", "--", path)
	return out != "", err
}

// Move is one change of HEAD.
type Move struct {
	From, To string
	// Imported means that it brought in commits made elsewhere: a pull, merge,
	// checkout or rebase.
	Imported bool
}

// MovesSince lists how HEAD has moved since it stood at a commit at a time,
// newest first. It reports false if the reflog does not reach back that far.
func (r *Repo) MovesSince(ctx context.Context, commit string, at time.Time) ([]Move, bool, error) {
	records, err := r.git.records(ctx, "log", "-z", "--walk-reflogs", "--max-count=1000", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	if err != nil {
		return nil, false, err
	}
	var moves []Move
	for _, record := range records {
		var id, action string
		var second int64
		if n, _ := fmt.Sscanf(record, "%s HEAD@{%d} %s", &id, &second, &action); n < 2 {
			break
		}
		if len(moves) > 0 {
			moves[len(moves)-1].From = id
		}
		if id == commit && second <= at.Unix() {
			return moves, true, nil
		}
		imported := slices.Contains([]string{"pull", "merge", "checkout", "rebase"}, strings.TrimSuffix(action, ":"))
		moves = append(moves, Move{To: id, Imported: imported})
	}
	return nil, false, nil
}

// Activity is a value that changes whenever HEAD is moved or reset, as by a stash or a checkout.
func (r *Repo) Activity() int64 {
	info, err := os.Stat(filepath.Join(r.gitDir, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// CommitTime is when a commit was made.
func (r *Repo) CommitTime(ctx context.Context, commit string) (time.Time, error) {
	out, err := r.git.line(ctx, "log", "--max-count=1", "--format=%cI", commit, "--")
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, out)
}
