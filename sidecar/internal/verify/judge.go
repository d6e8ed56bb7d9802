package verify

import (
	"context"
	"math"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/plain"
)

func (v *verification) judge(ctx context.Context, gathered evidence) (schema.Verdict, error) {
	change := gathered.plan.change
	verdict := schema.Verdict{
		Root: v.ws.Root, Tree: gathered.plan.snapshot.Tree, Base: change.base.commit, BaseReason: change.base.reason,
		ChangedFiles: len(change.files), EmptyChange: len(change.work()) == 0 || change.idle(),
		Checks: append([]schema.CheckResult{}, gathered.run.Results...), NotChecked: v.notChecked(gathered.plan), Notes: v.notes(gathered),
		RedGreen: gathered.run.RedGreen, CDVMode: schema.ChannelAOnly,
	}
	unapproved, err := v.policyFindings(ctx, change)
	if err != nil {
		return schema.Verdict{}, err
	}
	static, err := untilDone(ctx, func() ([]schema.Finding, error) { return v.inspect(ctx, gathered.plan) })
	if err != nil {
		return schema.Verdict{}, err
	}
	unlisted, err := v.newProjects(ctx, change)
	if err != nil {
		return schema.Verdict{}, err
	}
	lost, err := v.lostSuites(ctx, gathered.plan)
	if err != nil {
		return schema.Verdict{}, err
	}
	contradicted, unsettled := v.holdClaim(gathered)
	verdict.Findings = v.weigh(slices.Concat(contradicted, unapproved, gathered.run.Findings, lost, static))
	v.markInherited(verdict.Findings)
	verdict.NotChecked = append(verdict.NotChecked, slices.Concat(unlisted, unsettled, unread(gathered.plan))...)
	verdict.Status, verdict.Summary = v.conclude(verdict, gathered.run.Moving)
	if len(contradicted) == 0 {
		if err := v.markBroken(ctx, gathered.plan, verdict.Checks); err != nil {
			return schema.Verdict{}, err
		}
	}
	if err := v.hearCritic(ctx, gathered, &verdict); err != nil {
		return schema.Verdict{}, err
	}
	if err := v.hearReviewers(ctx, &verdict); err != nil {
		return schema.Verdict{}, err
	}
	v.limitToSubset(&verdict)
	verdict.Score = score(verdict)
	v.facts, err = gathered.plan.provenance.facts(verdict.Status)
	return verdict, err
}

// conclude expects the gravest finding first.
func (v *verification) conclude(verdict schema.Verdict, moving []string) (schema.Status, string) {
	failed, unverified := reasons(verdict.Checks, schema.CheckFailed), reasons(verdict.Checks, schema.CheckUnverified)
	var gravest schema.Finding
	if len(verdict.Findings) > 0 {
		gravest = verdict.Findings[0]
	}
	switch {
	case !v.mayRun():
		return schema.Unverified, "Nothing was run: no checks are approved in this repository. Ask the user to run `loopllm init` in it."
	case len(verdict.Checks) == 0:
		return schema.Unverified, "Nothing was run: no checks were found. List them in " + config.FileName + "."
	case failed != "":
		return schema.Failed, failed
	case force(gravest) == schema.Fail:
		return schema.Failed, gravest.Message
	case unverified != "":
		return schema.Unverified, unverified
	case len(moving) > 0:
		return schema.Unverified, "The tree kept changing while the checks ran (" + plain.Some(moving) +
			"), so they prove nothing about it. Stop editing during a run, or have git ignore what the checks write."
	case force(gravest) == schema.Review:
		return schema.NeedsReview, "The checks pass, but a person must look. " + gravest.Message
	}
	return schema.Verified, passedSummary(verdict.Checks)
}

func passedSummary(results []schema.CheckResult) string {
	tests, known := 0, 0
	for _, result := range results {
		tests, known = tests+result.Passed, known+result.Known
	}
	summary := plain.Count(len(results), "check") + " passed, "
	switch {
	case tests == 0:
		return summary + "by exit code alone."
	case known > 0:
		return summary + "with " + plain.Count(tests, "test") + " and " + plain.Count(known, "known failure") + "."
	}
	return summary + "with " + plain.Count(tests, "test") + "."
}

// reasons says why the checks with a status have it, or "" if none does.
func reasons(results []schema.CheckResult, status schema.CheckStatus) string {
	var list []string
	for _, result := range results {
		if result.Status == status {
			list = append(list, result.Name+": "+result.Reason)
		}
	}
	if len(list) == 0 {
		return ""
	}
	return plain.SomeApart(list, "; ") + "."
}

// Unaffected is why a check that the change cannot affect was not run.
const Unaffected = "no changed file is in its paths"

func (v *verification) notChecked(plan plan) []schema.NotChecked {
	skipped, reason := plan.unaffected, Unaffected
	if !v.mayRun() {
		skipped, reason = v.policy.Checks, "not approved"
	} else if v.isSubset() {
		reason = "not among the checks that were asked for"
	}
	list := make([]schema.NotChecked, len(skipped))
	for i, each := range skipped {
		list[i] = schema.NotChecked{Name: each.Name, Reason: reason}
	}
	return list
}

func (v *verification) notes(gathered evidence) []string {
	var notes []string
	switch change := gathered.plan.change; {
	case change.idle():
		notes = append(notes, "The change is empty: no file here has changed since the loop started.")
	case len(change.work()) == 0:
		notes = append(notes, "The change is empty: there is no work here beyond its base.")
	}
	if rewritten := gathered.run.Rewritten; len(rewritten) > 0 {
		notes = append(notes, "Files changed while the checks ran ("+plain.Some(rewritten)+"), so they ran again on the new tree.")
	}
	if outputs := v.tree.confirmedOutputs(); len(outputs) > 0 {
		notes = append(notes, "The checks write files that git does not ignore ("+plain.Some(outputs)+"). They are left out of the tree; add them to .gitignore.")
	}
	return notes
}

// unverifiedCeiling keeps every other status's score clearly below a verified one.
const unverifiedCeiling = 0.75

// score is the lower of the two channels'.
func score(verdict schema.Verdict) float64 {
	overruled := slices.ContainsFunc(verdict.Findings, func(each schema.Finding) bool {
		return each.ID == criticVeto(verdict.Tree, "").ID && each.Accepted != nil
	})
	if verdict.Critic != nil && !overruled {
		return min(ChecksScore(verdict), verdict.Critic.Score)
	}
	return ChecksScore(verdict)
}

// ChecksScore is a verdict's score before the critic's.
func ChecksScore(verdict schema.Verdict) float64 {
	if verdict.Status == schema.Verified {
		return 1
	}
	total := 0.0
	for _, result := range verdict.Checks {
		total += progress(result) / float64(len(verdict.Checks))
	}
	return math.Round(total*unverifiedCeiling*1e6) / 1e6
}

// progress rises with every failure that is fixed, however large the suite. The
// share of passing tests alone would barely move between 30 failures and 1.
func progress(result schema.CheckResult) float64 {
	problems := float64(max(result.Failed-result.Known+result.Errors, result.OutputLines))
	switch {
	case result.Status == schema.CheckPassed:
		return 1
	case result.Status == schema.CheckUnverified:
		return 0
	case problems == 0:
		problems = 1
	}
	share := float64(result.Passed) / (float64(result.Passed) + problems)
	value := (share + 1/(1+math.Log1p(problems))) / 2
	// A build or collection error hides an unknown number of failures.
	if result.Errors > 0 || result.Passed+result.Failed == 0 {
		value /= 4
	}
	return value
}
