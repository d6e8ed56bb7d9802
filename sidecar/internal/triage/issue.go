package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

// MaxTextBytes bounds a draft, with an empty line between its title and its body.
const MaxTextBytes = prompt.MaxBytes

const reasonsShown = 12

// CheckIssue judges a filed issue by its number, or a draft by its text.
func CheckIssue(ctx context.Context, ws *workspace.Workspace, args schema.CheckIssueArgs) (checked schema.IssueCheck, err error) {
	switch hasText := strings.TrimSpace(args.Title+args.Body) != ""; {
	case args.Number < 0:
		return checked, errors.New("an issue's number is 1 or more")
	case hasText == (args.Number > 0):
		return checked, errors.New("give either an issue's number, or a title and a body")
	case len(args.Title+"\n\n"+args.Body) > MaxTextBytes:
		return checked, fmt.Errorf("the issue is over the limit of %d MiB", MaxTextBytes>>20)
	case hasText:
		checked, err = checkDraft(ctx, ws, forge.Item{Title: args.Title, Body: args.Body})
	default:
		if checked, err = checkFiled(ctx, ws, args.Number); err != nil {
			err = fmt.Errorf("cannot check issue #%d: %w", args.Number, err)
		}
	}
	if err != nil {
		return schema.IssueCheck{}, err
	}
	return conclude(checked), nil
}

func checkDraft(ctx context.Context, ws *workspace.Workspace, draft forge.Item) (checked schema.IssueCheck, err error) {
	quality, found, err := judgeQuality(ctx, ws, draft)
	if err != nil {
		return checked, err
	}
	checked.Quality, checked.Reasons = quality, []schema.IssueReason{found}
	s, err := connect(ctx, ws)
	if err == nil {
		defer s.client.Close()
		err = s.read(ctx)
	}
	if !skip(&checked.ForgeState, "duplicates among open issues and pull requests", err) {
		checked.Reasons = append(s.duplicates(draft, nil), found)
		s.skipFailed(&checked.ForgeState)
		s.describe(&checked.ForgeState)
	}
	return checked, ctx.Err()
}

func (s *survey) skipFailed(state *schema.ForgeState) {
	skip(state, "duplicates among open issues", s.issues.err)
	skip(state, "open pull requests", s.open.err)
	skip(state, "recently merged pull requests", s.merged.err)
}

func checkFiled(ctx context.Context, ws *workspace.Workspace, number int) (checked schema.IssueCheck, err error) {
	s, err := connect(ctx, ws)
	if err != nil {
		return checked, err
	}
	defer s.client.Close()
	var filed fetched[forge.Issue]
	var timeline fetched[[]forge.Event]
	var comments fetched[[]forge.Comment]
	err = s.read(ctx,
		func() { filed.value, filed.err = s.client.Issue(ctx, number) },
		func() { timeline.value, timeline.err = s.client.Timeline(ctx, number) },
		func() { comments.value, comments.err = s.client.Comments(ctx, number) })
	if err = cmp.Or(err, filed.err); err != nil {
		return checked, err
	}
	issue := filed.value
	checked.Number, checked.Untrusted = number, untrusted(issue.Item)
	s.describe(&checked.ForgeState)
	switch {
	case issue.Number == 0:
		return checked, errors.New("the forge's answer is not an issue")
	case issue.Pull != nil:
		checked.Reasons = append(checked.Reasons, reason("pull_request", schema.RecommendAvoid, "#%d is a pull request, not an issue.", number))
		return checked, nil
	case issue.Number != number:
		checked.Reasons = append(checked.Reasons, reason("moved", schema.RecommendAvoid, "It was moved to another repository."))
		return checked, nil
	}
	reasons := slices.Concat(s.stateReasons(issue), s.linkReasons(issue, timeline.value), s.commentReasons(issue, comments.value))
	if issue.IsOpen() {
		// A mere mention is no account of a pull request that also reads alike.
		accounted := slices.DeleteFunc(slices.Clone(reasons), func(each schema.IssueReason) bool { return each.Code == "mentioned" })
		reasons = append(reasons, s.duplicates(issue.Item, accounted)...)
	}
	if slices.ContainsFunc(reasons, func(each schema.IssueReason) bool { return each.Code == "claimed" }) {
		skip(&checked.ForgeState, "whether a claim is your own", s.viewer.err)
	}
	s.skipFailed(&checked.ForgeState)
	skip(&checked.ForgeState, "older pull requests that close it", timeline.err)
	skip(&checked.ForgeState, "claims in comments", comments.err)
	// Either source finds a pull request that closes it.
	if cmp.Or(s.issues.err, s.open.err, comments.err) != nil || timeline.err != nil && s.merged.err != nil {
		reasons = append(reasons, reason("incomplete", schema.RecommendRaise, "Part of the forge could not be read, so someone may have it in hand."))
	}
	quality, found, err := judgeQuality(ctx, ws, issue.Item)
	checked.Quality, checked.Reasons = quality, slices.Concat(reasons, []schema.IssueReason{found})
	return checked, err
}

// conclude takes the worst reason's level as the recommendation.
func conclude(checked schema.IssueCheck) schema.IssueCheck {
	worstFirst := []schema.Recommendation{schema.RecommendAvoid, schema.RecommendRaise, schema.RecommendGo}
	slices.SortStableFunc(checked.Reasons, func(a, b schema.IssueReason) int {
		return cmp.Compare(slices.Index(worstFirst, a.Level), slices.Index(worstFirst, b.Level))
	})
	checked.Recommendation = checked.Reasons[0].Level
	switch {
	case checked.Recommendation == schema.RecommendAvoid:
		checked.Summary = "Do not start on it. " + checked.Reasons[0].Message
	case checked.Recommendation == schema.RecommendRaise:
		checked.Summary = "Ask before you start. " + checked.Reasons[0].Message
	case len(checked.NotChecked) > 0:
		checked.Summary = "Nothing that could be checked stands in the way."
	default:
		checked.Summary = "Nothing stands in the way."
	}
	checked.Omitted = max(0, len(checked.Reasons)-reasonsShown)
	checked.Reasons = checked.Reasons[:len(checked.Reasons)-checked.Omitted]
	checked.NotChecked = append([]schema.NotChecked{}, checked.NotChecked...)
	return checked
}
