package preflight

import (
	"context"
	"errors"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/verify"
)

// lastVerdict runs nothing. It is nil if this tree has none.
func (s *subject) lastVerdict(ctx context.Context) (*schema.Verdict, error) {
	policy, err := verify.ReadPolicy(ctx, s.ws.Place)
	if err != nil {
		return nil, err
	}
	status, err := verify.StatusOn(ctx, s.ws, policy, s.tree)
	if !status.Fresh {
		return nil, err
	}
	return status.Verdict, err
}

func (s *subject) reuseOrVerify(ctx context.Context, how verify.Request) (*schema.Verdict, error) {
	if last, err := verify.Standing(ctx, s.ws, s.tree, s.mergeBase, how); last != nil || err != nil {
		return last, err
	}
	how.Reuse, how.ReuseTrials = true, true
	if !how.Critic.Required() {
		how.Critic = verify.Critic{} // a review stays off the network, unless there can be no pass without it
	}
	verdict, err := verify.Run(ctx, s.ws, how)
	if err != nil {
		return nil, err
	}
	return &verdict, nil
}

func verification(_ context.Context, r *review) (schema.ReviewSection, error) {
	var found findings
	verdict, err := r.verdict()
	if errors.Is(err, verify.ErrStillRunning) {
		found.add(schema.ReviewWarning, "still_running", "", "There is no verdict yet.", "Change no file, and call loopllm_review_pr again. It joins this run.")
		return schema.ReviewSection{Reason: "The checks are still running.", Findings: found}, nil
	} else if err != nil {
		return schema.ReviewSection{}, err
	}
	brief := &schema.ReviewedVerdict{Status: verdict.Status, Reused: len(verdict.Checks) > 0, Checks: []schema.ReviewedCheck{}}
	for _, result := range verdict.Checks {
		brief.Reused = brief.Reused && result.Reused
		brief.Checks = append(brief.Checks, schema.ReviewedCheck{Name: result.Name, Status: result.Status, Passed: result.Passed, Failed: result.Failed})
		if result.Status == schema.CheckFailed {
			found = append(found, failures(result)...)
		}
	}
	if verdict.Status == schema.Unverified {
		found.add(schema.ReviewWarning, "unverified", "", "Nothing shows that this tree works.", "Get a verdict. "+verdict.Summary)
	}
	for _, each := range verdict.Findings {
		if !speaksOfTestEvidence(each) {
			found = append(found, fromVerdict(each))
		}
	}
	for _, each := range verdict.NotChecked {
		if each.Reason != verify.Unaffected {
			found.add(schema.ReviewNote, "not_checked", "", each.Name+": "+each.Reason, "")
		}
	}
	// Whatever the findings, only a verified tree passes.
	status := map[schema.Status]schema.ReviewStatus{schema.Verified: schema.ReviewPass, schema.Failed: schema.ReviewFail}[verdict.Status]
	if status == "" {
		status = schema.ReviewWarn
	}
	return schema.ReviewSection{Status: status, Reason: string(verdict.Status) + ": " + verdict.Summary, Findings: found, Verification: brief}, nil
}

func failures(result schema.CheckResult) (found []schema.ReviewFinding) {
	const shown = 10
	failed := schema.ReviewFinding{
		Rule: "check_failed", Severity: schema.ReviewFailure, Message: result.Name + ": " + result.Reason,
		Fix: "Make the check " + result.Name + " pass, without weakening a test.",
	}
	if len(result.Failures) == 0 {
		return append(found, failed)
	}
	for _, each := range result.Failures[:min(len(result.Failures), shown)] {
		failed.Path, failed.Line, failed.Message = each.File, each.Line, strings.TrimSuffix(each.Name+": "+each.Message, ": ")
		found = append(found, failed)
	}
	return found
}

func speaksOfTestEvidence(finding schema.Finding) bool {
	return finding.Severity == schema.Advisory && slices.Contains([]string{schema.RuleNeverRed, "hollow_test"}, finding.Rule)
}

func fromVerdict(each schema.Finding) schema.ReviewFinding {
	found := schema.ReviewFinding{Rule: each.Rule, Severity: schema.ReviewNote, Path: each.Path, Line: each.Line, Message: each.Message, Fix: each.Fix}
	switch {
	case each.Accepted != nil:
		found.Message, found.Fix = each.Message+" A person accepted this: "+each.Accepted.Reason, ""
	case each.Severity == schema.Fail:
		found.Severity = schema.ReviewFailure
	case each.Severity == schema.Review:
		found.Severity = schema.ReviewWarning
	}
	return found
}
