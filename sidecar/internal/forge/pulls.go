package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Pull is a pull request.
type Pull struct {
	Item
	Draft    bool      `json:"draft"`
	MergedAt time.Time `json:"merged_at"`
	Head     struct {
		Ref  string     `json:"ref"`
		SHA  string     `json:"sha"`
		Repo Repository `json:"repo"`
	} `json:"head"`
	// Awaited are those whose review is asked for, or asked for again.
	Awaited []Account `json:"requested_reviewers"`
}

// OpenPulls lists open pull requests, most recently updated first.
func (c *Client) OpenPulls(ctx context.Context) ([]Pull, error) {
	all, err := list(ctx, c, "open pull requests", c.path("pulls?state=open&sort=updated&direction=desc&per_page=100"), whole[Pull])
	return distinct(all, func(each Pull) int { return each.Number }), err
}

// MergedPulls lists those that were merged among the 50 closed pull requests last updated.
func (c *Client) MergedPulls(ctx context.Context) ([]Pull, error) {
	closed, err := get[page[Pull]](ctx, c, c.path("pulls?state=closed&sort=updated&direction=desc&per_page=50"))
	return slices.DeleteFunc(closed.Value, func(each Pull) bool { return each.MergedAt.IsZero() }), err
}

// Reviews is where a pull request's reviewers stand.
type Reviews struct{ Approving, Objecting []Account }

// Reviews takes each reviewer's last decision. A comment changes none, and a dismissal ends one.
func (c *Client) Reviews(ctx context.Context, number int) (Reviews, error) {
	type review struct {
		Author Account `json:"user"`
		State  string  `json:"state"`
	}
	all, err := list(ctx, c, fmt.Sprintf("reviews of #%d", number), c.path("pulls/%d/reviews?per_page=100", number), whole[review])
	var reviews Reviews
	decided := map[Account]bool{}
	for _, each := range slices.Backward(all) {
		if decided[each.Author] || each.State == "COMMENTED" || each.State == "PENDING" {
			continue
		}
		decided[each.Author] = true
		switch each.State {
		case "APPROVED":
			reviews.Approving = append(reviews.Approving, each.Author)
		case "CHANGES_REQUESTED":
			reviews.Objecting = append(reviews.Objecting, each.Author)
		}
	}
	return reviews, err
}

// Checks names a commit's check runs and statuses that have not passed.
type Checks struct{ Failing, Pending []string }

type checkRun struct {
	Name       string `json:"name"`
	Conclusion string `json:"conclusion"`
}

type checkRuns struct {
	Runs page[checkRun] `json:"check_runs"`
}

type commitStatus struct {
	Context string `json:"context"`
	State   string `json:"state"`
}

type commitStatuses struct {
	Statuses page[commitStatus] `json:"statuses"`
}

// Checks reads both kinds, each of which the forge gives in its latest state. With an error, it has the other kind.
func (c *Client) Checks(ctx context.Context, pull Pull) (Checks, error) {
	if !isName(pull.Head.SHA) {
		return Checks{}, errors.New("the pull request names no commit")
	}
	var runs []checkRun
	var runsErr error
	var asking sync.WaitGroup
	asking.Go(func() {
		runs, runsErr = list(ctx, c, fmt.Sprintf("check runs of #%d", pull.Number), c.path("commits/%s/check-runs?per_page=100", pull.Head.SHA),
			func(page checkRuns) []checkRun { return page.Runs })
	})
	statuses, err := list(ctx, c, fmt.Sprintf("statuses of #%d", pull.Number), c.path("commits/%s/status?per_page=100", pull.Head.SHA),
		func(page commitStatuses) []commitStatus { return page.Statuses })
	asking.Wait()
	for _, status := range statuses {
		runs = append(runs, checkRun{status.Context, status.State})
	}
	var checks Checks
	for _, run := range runs {
		switch run.Conclusion {
		case "success", "neutral", "skipped":
		case "", "pending", "stale":
			checks.Pending = append(checks.Pending, run.Name)
		default:
			checks.Failing = append(checks.Failing, run.Name)
		}
	}
	return checks, cmp.Or(runsErr, err)
}
