package audit

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const vetoed = "a reviewer vetoed its tree"

// standingVeto is a reviewer's veto of a tree that no receipt shows as accepted, or nil. Neither
// its age nor its base matters, or a run on another machine would shake it off.
func (c *coverer) standingVeto(tree string) *receipt.Opened {
	trusted := slices.DeleteFunc(slices.Clone(c.shelf.byTree[tree]), func(each receipt.Opened) bool { return c.terms.objection(each.Receipt) == unlistedKey })
	accepted := map[string]bool{}
	for _, each := range trusted {
		for _, found := range each.Findings {
			accepted[found.ID] = accepted[found.ID] || found.Accepted != nil
		}
	}
	if i := slices.IndexFunc(trusted, func(each receipt.Opened) bool { return each.ReviewerVeto != "" && !accepted[each.ReviewerVeto] }); i >= 0 {
		return &trusted[i]
	}
	return nil
}

// localVetoes creates no store, and passes over one that cannot be read: the gate must not need it.
func localVetoes(ctx context.Context, finder *workspace.Finder, root string, trees []string) (envelopes []receipt.Envelope) {
	if finder == nil {
		return nil
	}
	place, err := finder.Locate(ctx, root)
	if _, missing := os.Stat(place.DB); err != nil || missing != nil {
		return nil
	}
	if ws, err := finder.Enter(ctx, place); err == nil {
		found, _ := ws.Store.OpenVetoReceipts(ctx, trees)
		for _, each := range found {
			envelopes = append(envelopes, receipt.Envelope(each))
		}
	}
	return envelopes
}

// reviews lists those of a span, and of the work on top of it.
func reviews(ctx context.Context, ws *workspace.Workspace, s span) ([]schema.TreeReview, error) {
	commits := []string{s.head}
	for _, commit := range s.commits {
		commits = append(append(commits, commit.ID), commit.Parents...)
	}
	branch, err := ws.Repo.CurrentBranch(ctx)
	if err != nil {
		return nil, err
	}
	found, err := ws.Store.ReviewsAlong(ctx, s.trees(), branch, commits)
	if len(found) == 0 {
		return nil, err
	}
	now, err := verify.Glance(ctx, ws)
	for i := range found {
		found[i].Stale = found[i].Tree != now.Tree
	}
	return found, err
}

// DescribeReview puts a review in a line, without its findings.
func DescribeReview(review schema.TreeReview) string {
	text := fmt.Sprintf("Review of the tree %.10s at %.16sZ: %s", review.Tree, review.At, review.Verdict)
	if review.Stale {
		text += " (stale: the working tree is another)"
	}
	if waiver := review.Accepted; waiver != nil {
		text += fmt.Sprintf(", overruled by %s (%s)", waiver.By, waiver.Reason)
	} else if review.VetoID != "" {
		text += ", finding " + review.VetoID
	}
	return strings.TrimSuffix(fmt.Sprintf("%s. By %s: %s", text, review.Reviewer, review.Summary), ": ")
}
