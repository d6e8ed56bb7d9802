package git

import (
	"context"
	"slices"
	"strings"
)

// Branch is a named commit.
type Branch struct {
	Name, Commit string
	Remote       bool
}

// DefaultBranch is the remote's default branch, else the local one. It is zero
// if there is neither.
func (r *Repo) DefaultBranch(ctx context.Context) (Branch, error) {
	wanted := slices.Concat(remoteDefaults("origin"), remoteDefaults("*"), []string{"refs/heads/main", "refs/heads/master", "refs/heads/trunk"})
	refs, err := r.refs(ctx, wanted)
	if err != nil {
		return Branch{}, err
	}
	if branch := refs.first(wanted); branch.Commit != "" {
		return r.orUpstream(ctx, branch, refs.first(remoteDefaults("upstream")))
	}
	configured, err := r.git.lookUp(ctx, "config", "init.defaultBranch")
	if err != nil {
		return Branch{}, err
	}
	wanted = []string{"refs/heads/" + configured, "refs/heads/develop"}
	refs, err = r.refs(ctx, wanted)
	return refs.first(wanted), err
}

func remoteDefaults(remote string) []string {
	prefix := "refs/remotes/" + remote
	return []string{prefix + "/HEAD", prefix + "/main", prefix + "/master", prefix + "/trunk"}
}

// orUpstream is for a fork, whose own default branch is seldom kept up to date.
func (r *Repo) orUpstream(ctx context.Context, own, upstream Branch) (Branch, error) {
	if upstream.Commit == "" || upstream.Commit == own.Commit {
		return own, nil
	}
	shared, err := r.MergeBase(ctx, own.Commit, upstream.Commit)
	if shared == own.Commit {
		return upstream, err
	}
	return own, err
}

// refList has a line for each ref: its commit, its name, and the ref that it points to, if any.
type refList string

func (r *Repo) refs(ctx context.Context, patterns []string) (refList, error) {
	out, err := r.git.line(ctx, slices.Concat([]string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}, patterns)...)
	return refList(out), err
}

// first returns a ref that matches the earliest pattern that any does.
func (refs refList) first(patterns []string) Branch {
	for _, pattern := range patterns {
		for line := range strings.Lines(string(refs)) {
			fields := strings.Fields(line)
			prefix, suffix, wild := strings.Cut(pattern, "*")
			if fields[1] == pattern || wild && strings.HasPrefix(fields[1], prefix) && strings.HasSuffix(fields[1], suffix) {
				name := strings.SplitN(fields[len(fields)-1], "/", 3)[2]
				return Branch{Name: name, Commit: fields[0], Remote: strings.HasPrefix(fields[1], "refs/remotes/")}
			}
		}
	}
	return Branch{}
}
