package mcpserver

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/preflight"
)

func prTools() []tool {
	return []tool{
		define("review_pr", writes, "Review the branch before a push: verification, branch, tests, slop, text, secrets, policy. "+
			"Returns ordered fixes. If still_running is true, call again.", reviewPR).byDefault(),
		define("draft_pr", reads, "Write a pull request's title and body from the diff and this tree's verdict, safe to publish, "+
			"with the gh command that would open it. It runs no check and opens nothing.", draftPR),
	}
}

// reviewPR leaves the verdict its usual base, or an agent could name one that hides its commits.
func reviewPR(ctx context.Context, c *call, args schema.ReviewArgs) (schema.PullReview, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.PullReview{}, err
	}
	c.consulted(ctx, ws)
	request, done := c.verifyRequest(ctx, "review")
	defer done()
	review, err := preflight.Review(ctx, ws, args, request)
	return fit(review, func(review *schema.PullReview, room room) { room.review(review) }), err
}

func draftPR(ctx context.Context, c *call, args schema.DraftArgs) (schema.PullDraft, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.PullDraft{}, err
	}
	return preflight.Draft(ctx, ws, args)
}

// review keeps every status, and the first fixes. With the least room, a section keeps no data.
func (r room) review(review *schema.PullReview) {
	review.Shortened, review.Base = true, r.clip(review.Base)
	review.Fixes, review.Sections = head(review.Fixes, max(3, r.others)), slices.Clone(review.Sections)
	for i := range review.Fixes {
		review.Fixes[i].Step, review.Fixes[i].Where = plain.Clip(review.Fixes[i].Step, r.messageBytes), r.clip(review.Fixes[i].Where)
	}
	for i := range review.Sections {
		section := &review.Sections[i]
		kept := head(section.Findings, max(1, r.failures/2))
		section.Reason, section.Findings, section.More = r.clip(section.Reason), kept, section.More+len(section.Findings)-len(kept)
		for j := range kept {
			kept[j].Path, kept[j].Message, kept[j].Fix = r.clip(kept[j].Path), plain.Clip(kept[j].Message, r.messageBytes), ""
		}
		if r.sectionData(section); r.others == 1 {
			*section = schema.ReviewSection{Name: section.Name, Status: section.Status, Reason: section.Reason, Findings: kept, More: section.More}
		}
	}
}

func (r room) sectionData(section *schema.ReviewSection) {
	switch {
	case section.Verification != nil:
		section.Verification = new(*section.Verification)
		section.Verification.Checks = head(section.Verification.Checks, r.checks)
	case section.Branch != nil:
		section.Branch = new(*section.Branch)
		section.Branch.Conflicts, section.Branch.Uncommitted = r.sentences(section.Branch.Conflicts), r.sentences(section.Branch.Uncommitted)
	case section.Tests != nil:
		section.Tests = new(*section.Tests)
		section.Tests.Files, section.Tests.Boundaries = head(section.Tests.Files, r.others), head(section.Tests.Boundaries, r.others)
	case section.Text != nil:
		section.Text = new(*section.Text)
		section.Text.Issues = r.sentences(section.Text.Issues)
	}
}
