package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
)

// rebasedTips is how many of a branch's newest commits are compared whole with rebased
// branches. Each costs a diff of the whole branch, so one of over 200 commits gets fewer.
func rebasedTips(commits int) int { return min(50, 1+10_000/commits) }

// coverer works out how each commit of a span is covered.
type coverer struct {
	span    span
	shelf   *shelf
	terms   terms
	repo    *git.Repo
	objects *git.Objects

	rows []row
}

// row is a commit's coverage, and the receipt that decides it.
type row struct {
	schema.AuditedCommit
	own *receipt.Opened
	// sound means that it is covered by a receipt that meets the terms.
	sound bool
	// whole means that its receipt covers its ancestors too.
	whole bool
}

func (c *coverer) covered() bool {
	return !slices.ContainsFunc(c.rows, func(r row) bool { return r.Problem != "" })
}

func (c *coverer) cover(ctx context.Context) error {
	if err := c.shelf.fetch(ctx, c.span.trees()); err != nil {
		return err
	}
	forks, err := c.span.forks()
	if err != nil {
		return err
	}
	gaps, err := c.findGaps(ctx, forks)
	if err != nil {
		return err
	}
	c.rows = make([]row, len(c.span.commits))
	// Oldest first, since a receipt may stand on an earlier commit's.
	for i := range slices.Backward(c.span.commits) {
		c.coverExactly(i, gaps)
	}
	c.spread(schema.CoverageIncluded)
	if err := c.coverRebased(ctx, forks); err != nil {
		return err
	}
	c.spread(schema.CoverageRebased)
	return nil
}

func (c *coverer) coverExactly(i int, gaps *gaps) {
	commit := c.span.commits[i]
	r := &c.rows[i]
	r.AuditedCommit = schema.AuditedCommit{
		Commit: commit.ID, Subject: commit.Subject, Tree: commit.Tree,
		Coverage: schema.CoverageNone, Status: schema.Unverified, Problem: "it has no receipt",
	}
	if broken := c.shelf.broken[commit.Tree]; broken != nil {
		r.Problem = "its receipt is void: " + broken.Error()
	}
	if veto := c.standingVeto(commit.Tree); veto != nil {
		r.take(*veto, schema.CoverageExact, vetoed)
		return
	}
	// The newest receipt that counts decides, be it a failure. If none counts, the newest says why.
	for _, each := range c.shelf.byTree[commit.Tree] {
		objection := c.terms.objection(each.Receipt)
		if objection == "" {
			objection = gaps.objection(i, each.Receipt)
		}
		if objection != "" && r.own != nil {
			continue
		}
		r.take(each, schema.CoverageExact, objection)
		if objection == "" {
			r.Problem = c.terms.shortfall(each.Receipt)
			break
		}
	}
	if r.Problem == "" {
		r.sound, r.whole = true, true
		gaps.judged[[2]string{commit.Tree, gaps.forks[i].ID}] = true
	}
}

func (r *row) take(opened receipt.Opened, coverage schema.Coverage, problem string) {
	r.own, r.Receipt, r.Coverage, r.Status, r.Problem = &opened, &opened.Receipt, coverage, opened.Status, problem
}

// spread extends each whole receipt to the ancestors that have no sound one.
func (c *coverer) spread(as schema.Coverage) {
	via := make([]*row, len(c.rows))
	for i, commit := range c.span.commits {
		r := &c.rows[i]
		if r.whole {
			via[i] = r
		} else if later := via[i]; later != nil && !r.sound {
			r.sound, r.Coverage, r.Status, r.Via, r.Problem = true, as, later.Status, later.Commit, later.Problem
		}
		for _, parent := range commit.Parents {
			if c.span.has(parent) && via[i] != nil {
				via[c.span.index[parent]] = via[i]
			}
		}
	}
}

// coverRebased looks for the same patch on another tree: the branch's up to a commit, or the commit's own.
func (c *coverer) coverRebased(ctx context.Context, forks []git.Commit) error {
	if c.shelf.more == nil && len(c.shelf.byPatch) == 0 {
		return nil
	}
	branch, last := make([]git.Pair, len(c.rows)), make([]git.Pair, len(c.rows))
	var pairs []git.Pair
	for i, commit := range c.span.commits {
		if c.rows[i].sound {
			continue
		}
		if len(commit.Parents) == 1 {
			last[i] = git.Pair{From: c.span.commit(commit.Parents[0]).StoredTree, To: commit.StoredTree}
			pairs = append(pairs, last[i])
		}
		if forks[i].ID != "" && i < rebasedTips(len(c.rows)) && c.span.since != "" {
			branch[i] = git.Pair{From: forks[i].StoredTree, To: commit.StoredTree}
			pairs = append(pairs, branch[i])
		}
	}
	ids, err := c.objects.PatchIDs(ctx, pairs)
	if err != nil {
		return err
	}
	if err := c.shelf.fetch(ctx, slices.Collect(maps.Values(ids))); err != nil {
		return err
	}
	for i := range c.rows {
		r := &c.rows[i]
		// A failure on this very tree outweighs a pass on another.
		if r.sound || r.Status == schema.Failed || r.Status == schema.NeedsReview {
			continue
		}
		if r.whole = c.takeRebased(r, ids[branch[i]]); !r.whole {
			c.takeRebased(r, ids[last[i]])
		}
	}
	return nil
}

func (c *coverer) takeRebased(r *row, patch string) bool {
	for _, each := range c.shelf.byPatch[patch] {
		if each.Tree == r.Tree || c.terms.objection(each.Receipt) != "" || c.terms.shortfall(each.Receipt) != "" {
			continue
		}
		r.take(each, schema.CoverageRebased, "")
		if r.sound = true; !c.terms.allowRebased {
			r.Problem = fmt.Sprintf("its patch was verified only on another tree (%.10s)", each.Tree)
		}
		return true
	}
	return false
}
