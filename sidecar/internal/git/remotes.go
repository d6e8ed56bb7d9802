package git

import (
	"context"
	"strings"
)

// Remote is one address of a remote, after git's insteadOf rewriting.
type Remote struct {
	Name, URL string
	// Chosen is what `gh repo set-default` noted on it: "base", a repository's name, or "".
	Chosen string
}

// Remotes lists each remote's fetch address, and then its push addresses if they differ.
func (r *Repo) Remotes(ctx context.Context) ([]Remote, error) {
	notes, err := r.git.configValues(ctx, `^remote\..*\.gh-resolved$`)
	if err != nil {
		return nil, err
	}
	chosen := map[string]string{}
	for _, note := range notes {
		chosen[note[0]] = note[1]
	}
	listing, err := r.git.line(ctx, "remote", "-v")
	var remotes []Remote
	for line := range strings.Lines(listing) {
		name, rest, _ := strings.Cut(line, "\t")
		url, _, _ := strings.Cut(rest, " (")
		remote := Remote{Name: name, URL: url, Chosen: chosen["remote."+name+".gh-resolved"]}
		if len(remotes) == 0 || remotes[len(remotes)-1] != remote {
			remotes = append(remotes, remote)
		}
	}
	return remotes, err
}
