package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

const (
	// issuesRead is how many of the best get a closer look, at up to a request each.
	issuesRead = 6
	// gaugedBytes bounds the time that a thousand long issues take.
	gaugedBytes = 8000
)

// candidate is an issue that nothing in the lists speaks against.
type candidate struct {
	forge.Issue
	quality      float64
	own, invited bool
}

func (c candidate) merit() float64 {
	merit := c.quality
	if c.own {
		merit += 2
	}
	if c.invited {
		merit += 0.3
	}
	if time.Since(c.UpdatedAt) > idleAfter {
		merit -= 0.2
	}
	return merit
}

func standsInTheWay(reason schema.IssueReason) bool { return reason.Level != schema.RecommendGo }

func (a *agenda) issues(ctx context.Context, ws *workspace.Workspace, s *survey) {
	learned, err := prompt.Weights(ctx, ws.Store)
	if skip(&a.ForgeState, "issues that are ready", cmp.Or(err, s.issues.err, s.open.err)) {
		return
	}
	skip(&a.ForgeState, "recently merged pull requests", s.merged.err)
	best := s.candidates(learned.Weights)
	total := len(best)
	best = best[:min(total, issuesRead)]
	comments := make([]fetched[[]forge.Comment], len(best))
	var asking sync.WaitGroup
	for i, issue := range best {
		if issue.Comments > 0 && !issue.own {
			asking.Go(func() { comments[i].value, comments[i].err = s.client.Comments(ctx, issue.Number) })
		}
	}
	asking.Wait()
	for i, issue := range best {
		if skip(&a.ForgeState, fmt.Sprintf("claims in #%d", issue.Number), comments[i].err) || len(s.commentReasons(issue.Issue, comments[i].value)) > 0 {
			continue
		}
		a.add(issue.action())
	}
	if total > issuesRead {
		a.Notes = append(a.Notes, fmt.Sprintf("Only the best %d of %d issues that look ready were considered.", issuesRead, total))
	}
}

// candidates come best first. They are gauged without looking up their paths, which would cost a git process each.
func (s *survey) candidates(weights schema.Dimensions) (all []candidate) {
	links := s.listedLinks()
	for _, issue := range s.issues.value {
		isTaken := slices.ContainsFunc(links[issue.Number], func(pull link) bool { return pull.IsOpen() || issue.StateReason != "reopened" })
		if isTaken || slices.ContainsFunc(s.stateReasons(issue), standsInTheWay) {
			continue
		}
		each := candidate{
			Issue: issue, quality: gauge.Score(plain.Clip(gaugedText(issue.Item), gaugedBytes), weights, nil).QualityScore,
			own: slices.ContainsFunc(issue.Assignees, s.isViewer), invited: hasLabel(issue.Item, "goodfirstissue helpwanted ready accepted confirmed upforgrabs"),
		}
		if each.own || each.quality >= workable {
			all = append(all, each)
		}
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.merit(), a.merit()), cmp.Compare(a.Number, b.Number))
	})
	return all
}

func (c candidate) action() schema.NextAction {
	action := schema.NextAction{
		Kind: "ready_issue", Number: c.Number, Untrusted: untrusted(c.Item),
		Reason: fmt.Sprintf("Issue #%d is unclaimed and ready: the gauge gives it %.2f.", c.Number, c.quality),
		Step:   fmt.Sprintf("Run `loopllm check-issue %d`, and start on it if that says go.", c.Number),
	}
	if c.own {
		action.Kind, action.Reason = "assigned_issue", fmt.Sprintf("Issue #%d is assigned to you, and no pull request closes it.", c.Number)
	} else if c.invited {
		action.Reason += " A label invites work on it."
	}
	return action
}
