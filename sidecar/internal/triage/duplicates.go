package triage

import (
	"cmp"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
)

const duplicatesShown = 3

// duplicates finds what reads like an issue, closest first, but for what has a reason already.
// A draft has no number, and is newer than all.
func (s *survey) duplicates(issue forge.Item, known []schema.IssueReason) (reasons []schema.IssueReason) {
	var others []forge.Item
	var kinds []string
	add := func(kind string, other forge.Item) {
		if other.Number != issue.Number && !slices.ContainsFunc(known, func(each schema.IssueReason) bool { return each.Number == other.Number }) {
			others, kinds = append(others, other), append(kinds, kind)
		}
	}
	const openIssue, openPull, mergedPull = "Open issue", "Open pull request", "Merged pull request"
	for _, each := range s.issues.value {
		// It has given way to another, perhaps to this one.
		if !hasLabel(each.Item, "duplicate") {
			add(openIssue, each.Item)
		}
	}
	for _, each := range s.open.value {
		add(openPull, each.Item)
	}
	for _, each := range s.merged.value {
		add(mergedPull, each.Item)
	}
	scores := similarities(issue, others)
	var closest []int
	for i, score := range scores {
		if score >= alike {
			closest = append(closest, i)
		}
	}
	slices.SortFunc(closest, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(others[a].Number, others[b].Number))
	})
	for _, i := range closest[:min(len(closest), duplicatesShown)] {
		other := others[i]
		found := reason("duplicate", schema.RecommendRaise, "%s #%d reads alike, and may be a duplicate.", kinds[i], other.Number)
		switch {
		case kinds[i] == mergedPull:
			found = reason("similar_merged", schema.RecommendRaise, "%s #%d reads alike, and may have solved it.", kinds[i], other.Number)
		case kinds[i] == openIssue && scores[i] >= same && (issue.Number == 0 || other.Number < issue.Number):
			found = reason("duplicate", schema.RecommendAvoid, "It is a duplicate of open issue #%d, which has nearly the same title and came first.", other.Number)
		}
		reasons = append(reasons, about(other, found))
	}
	return reasons
}
