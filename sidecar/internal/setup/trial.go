package setup

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// OfferExitCode asks, of each check in a verdict that succeeded with no test
// results to read, whether its exit code alone should count. It reports whether any does now.
func OfferExitCode(ctx context.Context, place workspace.Place, verdict schema.Verdict, ask func(check string) (bool, error)) (bool, error) {
	changed := false
	for _, result := range verdict.Checks {
		if result.Cause != schema.CauseNoResults {
			continue
		}
		yes, err := ask(result.Name)
		if err == nil && yes {
			changed, err = true, useExitCode(ctx, place, result.Name)
		}
		if err != nil {
			return false, err
		}
	}
	return changed, nil
}

// useExitCode approves only that edit, not whatever else the file holds by now.
func useExitCode(ctx context.Context, place workspace.Place, name string) error {
	policy, err := verify.ReadPolicy(ctx, place)
	if err != nil {
		return err
	}
	for i := range policy.Checks {
		if policy.Checks[i].Name == name {
			policy.Checks[i].Kind = schema.KindCommand
		}
	}
	if err := config.SetKind(place.Root, name, schema.KindCommand); err != nil {
		return err
	}
	return record(place, schema.Config{Checks: policy.Checks, Rules: policy.Approval.Rules, Signers: policy.Approval.Signers})
}

// OfferKnownFailures asks whether to accept the tests that are red at set-up.
// It reports whether any were.
func OfferKnownFailures(ctx context.Context, ws *workspace.Workspace, verdict schema.Verdict, how string, ask func(schema.Finding) (bool, error)) (bool, error) {
	request := Acceptance{Reason: "It was failing when PromptLoop was set up.", How: how, Ask: func([]schema.Finding) (bool, error) { return true, nil }}
	for _, each := range verdict.Findings {
		if each.Rule != schema.RuleKnownFailure || each.Accepted != nil {
			continue
		}
		if yes, err := ask(each); err != nil {
			return false, err
		} else if yes {
			request.IDs = append(request.IDs, each.ID)
		}
	}
	if len(request.IDs) == 0 {
		return false, nil
	}
	_, err := Accept(ctx, ws, request)
	return true, err
}
