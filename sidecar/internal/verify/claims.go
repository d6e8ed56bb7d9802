package verify

import (
	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/finding"
)

// holdClaim holds what the agent said against the run.
func (v *verification) holdClaim(gathered evidence) ([]schema.Finding, []schema.NotChecked) {
	contradicted, unchecked := v.policy.Hold(v.request.Claim, gathered.run.Results)
	findings := make([]schema.Finding, len(contradicted))
	for i, each := range contradicted {
		findings[i] = finding.New(schema.RuleFalseClaim, gathered.plan.snapshot.Tree+each.Claim, "", 0,
			each.Message+" That contradicts the claim: "+each.Claim, "Say only what the checks show.")
	}
	return findings, unchecked
}

// Hold holds a text against the results of these checks. It records nothing.
func (p Policy) Hold(text string, results []schema.CheckResult) ([]claim.Contradiction, []schema.NotChecked) {
	if text == "" || len(results) == 0 {
		return nil, nil
	}
	seen := claim.Evidence{Checks: results, Kinds: map[string]schema.CheckKind{}, SomeSkipped: len(results) < len(p.Checks)}
	for _, each := range p.Checks {
		seen.Kinds[each.Name] = each.Kind
	}
	for _, result := range results {
		seen.KnownFailures += result.Known
		seen.OldFailures -= result.Known
		for _, failure := range result.Failures {
			switch failure.Origin {
			case schema.OriginNew:
				seen.NewFailures++
			case schema.OriginBase:
				seen.OldFailures++
			}
		}
	}
	return claim.Hold(text, seen)
}
