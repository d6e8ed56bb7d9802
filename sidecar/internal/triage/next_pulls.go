package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/workspace"
)

const (
	// Each pull request costs three requests.
	pullsRead  = 10
	staleAfter = 14 * day
)

// fromForge adds the user's pull requests and the issues to take. It returns the pull requests of this branch.
func (a *agenda) fromForge(ctx context.Context, ws *workspace.Workspace) []forge.Pull {
	const everything = "your pull requests; issues that are ready"
	s, err := connect(ctx, ws)
	if err == nil {
		defer s.client.Close()
		err = s.read(ctx)
	}
	if skip(&a.ForgeState, everything, err) {
		return nil
	}
	ofBranch, err := s.pullsOfBranch(ctx, ws)
	skip(&a.ForgeState, "this branch's pull request", err)

	var issues agenda
	var asking sync.WaitGroup
	asking.Go(func() { issues.issues(ctx, ws, s) })
	a.pulls(ctx, s, ofBranch)
	asking.Wait()
	if err := s.client.Rejected(); err != nil {
		*a = agenda{}
		skip(&a.ForgeState, everything, err)
		return nil
	}
	a.actions, a.Notes = append(a.actions, issues.actions...), append(a.Notes, issues.Notes...)
	for _, each := range issues.NotChecked {
		skip(&a.ForgeState, each.Name, errors.New(each.Reason))
	}
	s.describe(&a.ForgeState)
	return ofBranch
}

// pullsOfBranch goes by the branch's name and by its repository, since every fork has a main and a patch-1.
func (s *survey) pullsOfBranch(ctx context.Context, ws *workspace.Workspace) ([]forge.Pull, error) {
	if ws.Repo == nil {
		return nil, nil
	}
	name, err := ws.Repo.CurrentBranch(ctx)
	return slices.DeleteFunc(slices.Concat(s.open.value, s.merged.value), func(pull forge.Pull) bool {
		return name == "" || pull.Head.Ref != name || !s.isViewer(pull.Author) && !s.client.IsRemote(pull.Head.Repo.FullName)
	}), err
}

func (a *agenda) pulls(ctx context.Context, s *survey, ofBranch []forge.Pull) {
	if skip(&a.ForgeState, "your pull requests", s.open.err) {
		return
	}
	own := slices.DeleteFunc(slices.Clone(s.open.value), func(pull forge.Pull) bool { return !s.isViewer(pull.Author) })
	if skip(&a.ForgeState, "your pull requests of other branches", s.viewer.err) {
		own = slices.DeleteFunc(slices.Clone(ofBranch), func(pull forge.Pull) bool { return !pull.IsOpen() })
	}
	if len(own) > pullsRead {
		a.Notes = append(a.Notes, fmt.Sprintf("Checks and reviews were read for only %d of your %d pull requests, those last updated.", pullsRead, len(own)))
	}
	checks, reviews := make([]fetched[forge.Checks], len(own)), make([]fetched[forge.Reviews], len(own))
	var asking sync.WaitGroup
	for i, pull := range own[:min(len(own), pullsRead)] {
		asking.Go(func() { checks[i].value, checks[i].err = s.client.Checks(ctx, pull) })
		asking.Go(func() { reviews[i].value, reviews[i].err = s.client.Reviews(ctx, pull.Number) })
	}
	asking.Wait()
	for i, pull := range own {
		skip(&a.ForgeState, fmt.Sprintf("checks of #%d", pull.Number), checks[i].err)
		skip(&a.ForgeState, fmt.Sprintf("reviews of #%d", pull.Number), reviews[i].err)
		a.pull(pull, checks[i], reviews[i].value)
	}
}

func (a *agenda) pull(pull forge.Pull, checks fetched[forge.Checks], reviews forge.Reviews) {
	before := len(a.actions)
	add := func(kind, reason, step string, quotes ...string) {
		a.add(schema.NextAction{
			Kind: kind, Number: pull.Number, Untrusted: untrusted(pull.Item, quotes...), Reason: fmt.Sprintf("Your pull request #%d %s.", pull.Number, reason), Step: step,
		})
	}
	if failing := checks.value.Failing; len(failing) > 0 {
		add("pr_failing_checks", "has "+plain.Count(len(failing), "failing check"), fmt.Sprintf("See why with `gh pr checks %d`, then fix it and push.", pull.Number), failing...)
	}
	// Once asked to look again, a reviewer has the next move.
	if objecting := slices.DeleteFunc(slices.Clone(reviews.Objecting), func(each forge.Account) bool { return slices.Contains(pull.Awaited, each) }); len(objecting) > 0 {
		add("pr_changes_requested", "has changes requested by "+who(objecting...),
			fmt.Sprintf("Read them with `gh pr view %d --comments`, answer each, then ask for another review.", pull.Number))
	}
	switch {
	case len(a.actions) > before:
	case len(reviews.Approving) > 0 && len(reviews.Objecting) == 0:
		step := "Merge it, or ask someone who can."
		if pull.Draft {
			step = "It is a draft: mark it as ready when it is."
		} else if len(checks.value.Pending) > 0 || checks.err != nil {
			step = "Its checks are not known to have passed. Once they have, merge it, or ask someone who can."
		}
		add("pr_approved", "is approved by "+who(reviews.Approving...), step)
	case !pull.UpdatedAt.IsZero() && time.Since(pull.UpdatedAt) > staleAfter:
		step := "Ask for a review, or close it."
		if pull.Draft {
			step = "Finish the draft, or close it."
		}
		add("pr_stale", fmt.Sprintf("is stale: nothing has happened on it for %d days", daysSince(pull.UpdatedAt)), step)
	}
}
