package broker

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

const (
	maxSummaryBytes = 8000
	maxFindings     = 100
	maxMessageBytes = 2000
	maxLabelBytes   = 100
)

// SubmitReview records a workspace's one verdict on the snapshot. client is what the host calls itself.
func (b *Broker) SubmitReview(ctx context.Context, args schema.BrokerSubmitArgs, client string) (schema.BrokerSubmitted, error) {
	return inWorkspace(ctx, b, "submit_review", args.WorkspaceToken, canReview, func(s *session) (submitted schema.BrokerSubmitted, err error) {
		review, err := s.reviewFrom(args, client)
		if err != nil {
			return submitted, err
		}
		s.line.Tree, s.line.Outcome = review.Tree, string(review.Verdict)
		if err := s.exclusively(ctx, func(store.Records) error {
			earlier, err := s.ws.Store.TreeReview(ctx, review.ID)
			if submitted.AlreadyApplied = earlier != nil; err != nil {
				return err
			} else if earlier == nil {
				return verify.RecordReview(ctx, s.ws, review)
			} else if earlier.Verdict != review.Verdict || earlier.Summary != review.Summary || !slices.Equal(earlier.Findings, review.Findings) {
				return refusal("this workspace has submitted its review, which cannot be changed")
			}
			return nil
		}); err != nil {
			return submitted, err
		}
		stored, err := s.ws.Store.TreeReview(ctx, review.ID)
		if err != nil {
			return submitted, err
		}
		now, _ := verify.Glance(ctx, s.ws) // a tree that cannot be read is not the one reviewed
		stored.Stale = now.Tree != stored.Tree
		submitted.TreeReview, submitted.Scope = shorten(*stored, s.room()), s.scope
		return submitted, nil
	})
}

func (s *session) reviewFrom(args schema.BrokerSubmitArgs, client string) (schema.TreeReview, error) {
	review := schema.TreeReview{
		ID: s.lease.ID, Verdict: args.Verdict, Reviewer: leading(cmp.Or(strings.TrimSpace(args.Reviewer), client, "a reviewer"), maxLabelBytes, -1),
		Findings: []schema.ReviewerFinding{}, TaskID: s.task.TaskID,
		Tree: s.task.CandidateDigest, Base: s.task.BaseCommit, Branch: s.task.BoundBranch, Head: s.task.BoundHead, At: store.Timestamp(time.Now()),
	}
	if len(args.Summary) > maxSummaryBytes || len(args.Findings) > maxFindings {
		return review, refuse("a review may have a summary of %d bytes and %d findings", maxSummaryBytes, maxFindings)
	}
	review.Summary = secret.Redact(strings.TrimSpace(args.Summary))
	for i, each := range args.Findings {
		if strings.TrimSpace(each.Message) == "" || len(each.Message) > maxMessageBytes || len(each.Severity) > maxLabelBytes || each.Line < 0 {
			return review, refuse("finding %d needs a message of 1 to %d bytes, a short severity and a line that is not negative", i+1, maxMessageBytes)
		}
		if err := policy.CheckPath(each.Path); err != nil && each.Path != "" {
			return review, refuse("the path of finding %d %v", i+1, err)
		}
		each.Message = secret.Redact(each.Message)
		review.Findings = append(review.Findings, each)
	}
	return review, nil
}

// shorten keeps the start of the summary and the first findings.
func shorten(review schema.TreeReview, room int) schema.TreeReview {
	const otherFields = len(`{"path":"","line":12345678,"severity":"","message":""},`)
	review.Summary = leading(review.Summary, room/3, -1)
	room -= jsonBytes(review.Summary)
	for i, each := range review.Findings {
		if room -= jsonBytes(each.Path+each.Severity+each.Message) + otherFields; room < 0 {
			review.Findings = review.Findings[:i]
			break
		}
	}
	return review
}
