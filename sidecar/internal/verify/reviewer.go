package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/critic"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// RecordReview stores a reviewer's verdict. A veto is signed as a failed receipt, so that it travels to the gate.
func RecordReview(ctx context.Context, ws *workspace.Workspace, review schema.TreeReview) error {
	if review.Verdict != schema.NoShip {
		return ws.Store.AddTreeReview(ctx, ws.Root, review, store.SignedVeto{})
	}
	veto := reviewerVeto(review)
	review.VetoID = veto.ID
	verdict := schema.Verdict{
		Status: schema.Failed, Root: ws.Root, Tree: review.Tree, Base: review.Base, Findings: []schema.Finding{veto}, Critic: critique(review),
	}
	facts := schema.Receipt{Host: "broker", ReviewerVeto: veto.ID, At: review.At}
	if policy, err := ReadPolicy(ctx, ws.Place); err == nil { // a veto counts whatever the checks are
		facts.PolicyDigest = policy.digest()
	}
	key, err := receipt.LoadKey(ws.Home.SigningKey())
	if err != nil {
		return err
	}
	envelope, err := receipt.Sign(ctx, key, receipt.Describe(facts, verdict))
	if err != nil {
		return err
	}
	return ws.Store.AddTreeReview(ctx, ws.Root, review, store.SignedVeto{Finding: veto, Envelope: string(envelope)})
}

// critique is a veto in the critic's terms and within its bounds.
func critique(review schema.TreeReview) *schema.Critique {
	deficiencies := make([]string, len(review.Findings))
	for i, each := range review.Findings {
		deficiencies[i] = DescribeReviewerFinding(each)
	}
	return new(critic.Veto(review.Reviewer, review.Summary, deficiencies))
}

// DescribeReviewerFinding puts a finding's place before its words.
func DescribeReviewerFinding(each schema.ReviewerFinding) string {
	text := each.Message
	if each.Path != "" && each.Line > 0 {
		text = fmt.Sprintf("%s:%d: %s", each.Path, each.Line, text)
	} else if each.Path != "" {
		text = each.Path + ": " + text
	}
	if each.Severity != "" {
		text += " (" + each.Severity + ")"
	}
	return text
}

// reviewerVeto has an id for each review, so that overruling one does not overrule the next.
func reviewerVeto(review schema.TreeReview) schema.Finding {
	said := critique(review)
	reason := cmp.Or(strings.TrimSpace(said.Feedback+" "+strings.Join(said.Deficiencies, " ")), "it gave no reason.")
	var first schema.ReviewerFinding
	if len(review.Findings) > 0 {
		first = review.Findings[0]
	}
	veto := finding.New(schema.RuleCriticVeto, review.Tree+review.ID, first.Path, first.Line, "A reviewer vetoed this change: "+reason, vetoFix)
	veto.Severity = schema.Fail
	return veto
}

// IsOpenVeto reports a no-ship of the tree as it is, which nobody has overruled.
func IsOpenVeto(review schema.TreeReview) bool {
	return review.Verdict == schema.NoShip && review.Accepted == nil && !review.Stale
}

// StandingReview is a tree's open veto, else its newest review, else the working tree's newest, which is stale. It may be nil.
func StandingReview(ctx context.Context, ws *workspace.Workspace, tree string) (*schema.TreeReview, error) {
	reviews, err := ws.Store.ReviewsOfTree(ctx, tree)
	if err != nil {
		return nil, err
	} else if len(reviews) > 0 {
		return &reviews[max(0, slices.IndexFunc(reviews, IsOpenVeto))], nil
	}
	last, err := ws.Store.LastTreeReview(ctx, ws.Root)
	if last != nil {
		last.Stale = last.Tree != tree
	}
	return last, err
}

// hearReviewers fails a tree that a reviewer has vetoed. A ship changes nothing, not even for a critic that is required.
func (v *verification) hearReviewers(ctx context.Context, verdict *schema.Verdict) error {
	reviews, err := v.ws.Store.ReviewsOfTree(ctx, verdict.Tree)
	for _, review := range reviews {
		if review.Verdict != schema.NoShip {
			continue
		}
		veto := reviewerVeto(review)
		// Not through weigh, which takes two findings with the same words for one.
		veto.Accepted = review.Accepted
		if !IsOpenVeto(review) {
			verdict.Findings = append(verdict.Findings, veto)
			continue
		}
		verdict.Findings = slices.Insert(verdict.Findings, 0, veto)
		if verdict.Status != schema.Failed {
			verdict.Status, verdict.Summary = schema.Failed, veto.Message
		}
		verdict.Critic, verdict.CDVMode, verdict.CDVModeReason = critique(review), schema.BothChannels, ""
	}
	return err
}
