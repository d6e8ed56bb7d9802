package triage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/plain"
)

const idleAfter = 180 * day

func reason(code string, level schema.Recommendation, format string, args ...any) schema.IssueReason {
	return schema.IssueReason{Code: code, Level: level, Message: fmt.Sprintf(format, args...)}
}

func about(other forge.Item, found schema.IssueReason) schema.IssueReason {
	found.Number, found.Untrusted = other.Number, untrusted(other)
	return found
}

// stateReasons are those that the issue's own fields give.
func (s *survey) stateReasons(issue forge.Issue) []schema.IssueReason {
	reasons := labelReasons(issue.Item)
	if !issue.IsOpen() {
		as := map[string]string{"completed": " as completed", "not_planned": " as not planned", "duplicate": " as a duplicate"}[issue.StateReason]
		return slices.Insert(reasons, 0, reason("closed", schema.RecommendAvoid, "It is closed%s.", as))
	}
	if slices.ContainsFunc(issue.Assignees, s.isViewer) {
		reasons = append(reasons, reason("yours", schema.RecommendGo, "It is assigned to you."))
	} else if len(issue.Assignees) > 0 {
		reasons = append(reasons, reason("claimed", schema.RecommendRaise, "It is claimed: it is assigned to %s.", who(issue.Assignees...)))
	}
	if blockers := issue.Dependencies.BlockedBy; blockers > 0 {
		reasons = append(reasons, reason("blocked", schema.RecommendRaise, "It is blocked by %s.", plain.Count(blockers, "open issue")))
	}
	if issue.Locked {
		reasons = append(reasons, reason("locked", schema.RecommendRaise, "Its conversation is locked."))
	}
	if !issue.UpdatedAt.IsZero() && time.Since(issue.UpdatedAt) > idleAfter {
		reasons = append(reasons, reason("idle", schema.RecommendGo, "Nothing has happened on it for %d days, so see that it still applies.", daysSince(issue.UpdatedAt)))
	}
	return reasons
}

func (s *survey) commentReasons(issue forge.Issue, comments []forge.Comment) (reasons []schema.IssueReason) {
	if !issue.IsOpen() || len(issue.Assignees) > 0 {
		return nil // an assignment settles who has it
	}
	for _, claim := range claimsIn(comments) {
		if !s.isViewer(claim.Author) && len(reasons) < quotesShown {
			reasons = append(reasons, reason("claimed", schema.RecommendRaise,
				"It is claimed: %s offered to work on it in a comment of %s.", who(claim.Author), claim.CreatedAt.Format(time.DateOnly)))
		}
	}
	return reasons
}

// link is a pull request that refers to an issue.
type link struct {
	forge.Item
	mergedAt          time.Time
	closes, elsewhere bool
}

// listedLinks gives, for each issue, the surveyed pull requests that close it.
func (s *survey) listedLinks() map[int][]link {
	links := map[int][]link{}
	for _, pull := range slices.Concat(s.merged.value, s.open.value) {
		for _, number := range closedBy(pull.Item, s.client.Repository(), true) {
			links[number] = append(links[number], link{Item: pull.Item, mergedAt: pull.MergedAt, closes: true})
		}
	}
	return links
}

// links adds those of the timeline, which reaches older pull requests and other repositories.
func (s *survey) links(issue forge.Issue, timeline []forge.Event) []link {
	links := s.listedLinks()[issue.Number]
	for _, event := range timeline {
		source := event.Source.Issue
		if event.Kind != "cross-referenced" || source == nil || source.Pull == nil {
			continue
		}
		// A renamed repository has another name than its remote says, and the same address in both issues.
		isLocal := source.RepositoryURL == issue.RepositoryURL
		if name := source.Repository.FullName; name != "" && (source.RepositoryURL == "" || issue.RepositoryURL == "") {
			isLocal = strings.EqualFold(name, s.client.Repository())
		}
		closes := slices.Contains(closedBy(source.Item, s.client.Repository(), isLocal), issue.Number)
		isNew := !slices.ContainsFunc(links, func(each link) bool { return each.Number == source.Number && each.elsewhere != isLocal })
		if isNew && (closes || isLocal) {
			links = append(links, link{source.Item, source.Pull.MergedAt, closes, !isLocal})
		}
	}
	return links
}

func (s *survey) linkReasons(issue forge.Issue, timeline []forge.Event) (reasons []schema.IssueReason) {
	var reopened time.Time
	if issue.StateReason == "reopened" {
		reopened = time.Now()
	}
	for _, event := range timeline {
		if event.Kind == "reopened" {
			reopened = event.CreatedAt
		}
	}
	for _, pull := range s.links(issue, timeline) {
		name := fmt.Sprintf("pull request #%d", pull.Number)
		if pull.elsewhere {
			name = "a pull request of another repository"
		}
		var found schema.IssueReason
		switch isMerged := !pull.mergedAt.IsZero(); {
		case !pull.closes && !isMerged && !pull.IsOpen():
			continue
		case !pull.closes:
			found = reason("mentioned", schema.RecommendGo, "It is mentioned by %s, which does not close it.", name)
		case isMerged && pull.mergedAt.Before(reopened):
			found = reason("reopened", schema.RecommendGo, "It was reopened after %s was merged.", name)
		case isMerged && pull.elsewhere:
			found = reason("solved", schema.RecommendRaise, "It may be solved: %s, which says that it closes it, is merged.", name)
		case isMerged:
			found = reason("solved", schema.RecommendAvoid, "It is solved: %s, which closes it, is merged.", name)
		case !pull.IsOpen():
			found = reason("attempted", schema.RecommendGo, "An earlier try, %s, was not merged. See why first.", name)
		case s.isViewer(pull.Author):
			found = reason("yours", schema.RecommendGo, "You have %s open for it.", name)
		default:
			found = reason("claimed", schema.RecommendRaise, "It is claimed: %s has %s open for it.", who(pull.Author), name)
		}
		if found = about(pull.Item, found); pull.elsewhere {
			found.Number = 0
		}
		reasons = append(reasons, found)
	}
	return reasons
}
