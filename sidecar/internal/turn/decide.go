package turn

import (
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

const (
	maxBlocks       = 3
	treesRemembered = 20
)

// objection is why an agent should not stop yet.
type objection int

const (
	none objection = iota
	falseClaim
	breakage
	veto
	weakenedChecks
)

func objectionTo(verdict schema.Verdict, askedReview bool) objection {
	switch {
	case len(findingsOf(verdict, schema.RuleFalseClaim)) > 0:
		return falseClaim
	case slices.ContainsFunc(verdict.Checks, func(result schema.CheckResult) bool { return result.Broken }):
		return breakage
	case len(findingsOf(verdict, schema.RuleCriticVeto)) > 0:
		return veto
	case len(ownReviews(verdict)) > 0 && !askedReview:
		return weakenedChecks
	}
	return none
}

func openFindings(verdict schema.Verdict, keep func(schema.Finding) bool) []schema.Finding {
	return slices.DeleteFunc(slices.Clone(verdict.Findings), func(each schema.Finding) bool { return each.Accepted != nil || !keep(each) })
}

func findingsOf(verdict schema.Verdict, rule string) []schema.Finding {
	return openFindings(verdict, func(each schema.Finding) bool { return each.Rule == rule })
}

// ownReviews does not wait for needs_review: skipping every test leaves a verdict unverified, and an old failure
// leaves it failed. Failing work is unfinished, though, so only what it did to the tests counts.
func ownReviews(verdict schema.Verdict) []schema.Finding {
	return openFindings(verdict, func(each schema.Finding) bool {
		weakensATest := each.Rule == schema.RuleTestChanged || each.Rule == schema.RuleTestNotRun
		return each.Severity == schema.Review && !each.Inherited && (verdict.Status != schema.Failed || weakensATest)
	})
}

// decide never traps an agent: it blocks once for a tree, and three times for a turn.
func decide(turn *store.Turn, verdict schema.Verdict) Reply {
	why := objectionTo(verdict, turn.AskedReview)
	switch {
	case why == none:
		return Reply{Notice: receipt(verdict)}
	case turn.Blocks >= maxBlocks || slices.Contains(turn.BlockedTrees, verdict.Tree):
		return Reply{Notice: released(verdict, why)}
	}
	turn.Blocks++
	turn.BlockedTrees = append(turn.BlockedTrees[max(0, len(turn.BlockedTrees)+1-treesRemembered):], verdict.Tree)
	turn.AskedReview = turn.AskedReview || why == weakenedChecks
	return Reply{Block: reason(verdict, why)}
}
