package audit

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/syntax"
)

// gaps knows whether a receipt's base leaves part of a commit's change unjudged.
// It leaves none if it is where the commit forked, or a soundly verified commit with
// that same fork, or another commit of the target where that cannot matter: it
// has the same tests, or the change is to code alone.
type gaps struct {
	// off is for a listing of history, which has no base to hold receipts against.
	off     bool
	forks   []git.Commit
	commits []git.Commit
	// judged holds the soundly verified trees, each with its fork.
	judged map[[2]string]bool
	// others holds the other commits of the target that receipts stand on.
	others  map[string]git.Commit
	changed map[git.Pair][]string
}

func (c *coverer) findGaps(ctx context.Context, forks []git.Commit) (*gaps, error) {
	g := &gaps{off: c.span.since == "", forks: forks, commits: c.span.commits, judged: map[[2]string]bool{}, others: map[string]git.Commit{}}
	elsewhere := map[int][]string{}
	for i, commit := range c.span.commits {
		for _, each := range c.shelf.byTree[commit.Tree] {
			if each.BaseTree != forks[i].Tree && !c.span.has(each.Base) && forks[i].ID != "" {
				elsewhere[i] = append(elsewhere[i], each.Base)
			}
		}
	}
	if g.off || len(elsewhere) == 0 {
		return g, nil
	}
	ages, err := c.span.age()
	if err != nil {
		return nil, err
	}
	var bases []string
	for i := range elsewhere {
		elsewhere[i] = slices.DeleteFunc(elsewhere[i], func(base string) bool { _, onTarget := ages[base]; return !onTarget })
		bases = append(bases, elsewhere[i]...)
	}
	if len(bases) == 0 {
		return g, nil
	}
	others, err := c.repo.Log(ctx, 0, append([]string{"--no-walk=unsorted"}, slices.Compact(slices.Sorted(slices.Values(bases)))...)...)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		g.others[other.ID] = other
	}
	var pairs []git.Pair
	for i, bases := range elsewhere {
		for _, base := range bases {
			missed, made := g.pairs(i, base)
			pairs = append(pairs, missed, made)
		}
	}
	g.changed, err = c.objects.ChangedPaths(ctx, pairs)
	return g, err
}

// pairs returns what a base lacks of a commit's fork, and what the commit has changed since that.
func (g *gaps) pairs(i int, base string) (missed, made git.Pair) {
	fork := g.forks[i].StoredTree
	return git.Pair{From: g.others[base].StoredTree, To: fork}, git.Pair{From: fork, To: g.commits[i].StoredTree}
}

func (g *gaps) objection(i int, signed schema.Receipt) string {
	if g.off || signed.BaseTree != "" && (signed.BaseTree == g.forks[i].Tree || g.judged[[2]string{signed.BaseTree, g.forks[i].ID}]) {
		return ""
	}
	if _, onTarget := g.others[signed.Base]; onTarget {
		missed, made := g.pairs(i, signed.Base)
		// The checks in force are held against the fork's anyway, as after a first init.
		lacks := func(file string) bool {
			return syntax.MaySwayTests(file) && (file != config.FileName || slices.Contains(g.changed[made], file))
		}
		if !slices.ContainsFunc(g.changed[missed], lacks) || !slices.ContainsFunc(g.changed[made], syntax.MaySwayTests) {
			return ""
		}
	}
	if signed.Base == "" {
		return "its receipt has no base, so the change was not judged"
	}
	return fmt.Sprintf("its receipt was made against %.10s, which leaves part of the change unjudged", signed.Base)
}
