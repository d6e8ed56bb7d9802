package audit

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"loopllm/sidecar/internal/git"
)

// span is the commits that a head has and a base has not.
type span struct {
	since, head string
	// commits has children before parents, and index their places.
	commits []git.Commit
	index   map[string]int
	// outside holds the parents of commits that are not in the span themselves.
	outside map[string]git.Commit
	// age is a commit's place in the history of since, if it has one. Older is larger.
	age func() (map[string]int, error)
}

// readSpan takes the newest commits, up to the limit, if since is "".
func readSpan(ctx context.Context, repo *git.Repo, since string, heads []string, limit int) (span, error) {
	s := span{since: since, head: heads[0], index: map[string]int{}, outside: map[string]git.Commit{}}
	var err error
	if since != "" {
		s.commits, err = repo.Log(ctx, 0, append(heads, "^"+since)...)
	} else {
		s.commits, err = repo.Log(ctx, limit, append(heads, "--topo-order")...)
	}
	if err != nil {
		return s, err
	}
	for i, commit := range s.commits {
		s.index[commit.ID] = i
	}
	var beyond []string
	for _, commit := range s.commits {
		beyond = append(beyond, slices.DeleteFunc(slices.Clone(commit.Parents), s.has)...)
	}
	if len(beyond) > 0 {
		parents, err := repo.Log(ctx, 0, append([]string{"--no-walk=unsorted"}, slices.Compact(slices.Sorted(slices.Values(beyond)))...)...)
		if err != nil {
			return s, err
		}
		for _, parent := range parents {
			s.outside[parent.ID] = parent
		}
	}
	s.age = sync.OnceValues(func() (map[string]int, error) {
		ages := map[string]int{}
		if since == "" {
			return ages, nil
		}
		history, err := repo.History(ctx, since)
		for i, id := range history {
			ages[id] = i
		}
		return ages, err
	})
	return s, nil
}

func (s span) has(id string) bool {
	_, has := s.index[id]
	return has
}

func (s span) commit(id string) git.Commit {
	if s.has(id) {
		return s.commits[s.index[id]]
	}
	return s.outside[id]
}

// forks returns, for each commit, the newest commit outside the span that it descends from.
func (s span) forks() ([]git.Commit, error) {
	var ages map[string]int
	if len(s.outside) > 1 {
		var err error
		if ages, err = s.age(); err != nil {
			return nil, err
		}
	}
	forks := make([]git.Commit, len(s.commits))
	for i, commit := range slices.Backward(s.commits) {
		for _, parent := range commit.Parents {
			fork := s.outside[parent]
			if s.has(parent) {
				fork = forks[s.index[parent]]
			}
			if forks[i].ID == "" || fork.ID != "" && ages[fork.ID] < ages[forks[i].ID] {
				forks[i] = fork
			}
		}
	}
	return forks, nil
}

func (s span) trees() []string {
	trees := make([]string, len(s.commits))
	for i, commit := range s.commits {
		trees[i] = commit.Tree
	}
	return trees
}

const shallowFix = "in a shallow clone, run git fetch --unshallow, or set fetch-depth: 0 on actions/checkout or GIT_DEPTH: 0 on GitLab"

// resolveBase resolves the revision that a span starts after, and checks that the clone reaches it.
func resolveBase(ctx context.Context, repo *git.Repo, revision, head string) (string, error) {
	since, err := repo.Commit(ctx, revision)
	if err != nil {
		return "", fmt.Errorf("%w; %s", err, shallowFix)
	}
	shared, err := repo.MergeBase(ctx, since, head)
	if err == nil && shared == "" {
		err = fmt.Errorf("HEAD shares no history with %q here; %s", revision, shallowFix)
	}
	return since, err
}
