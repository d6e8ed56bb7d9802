package verify

import (
	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/finding"
)

// holdClaim holds what the agent said against the run.
func (v *verification) holdClaim(gathered evidence) ([]schema.Finding, []schema.NotChecked) {
	results := gathered.run.Results
	if v.request.Claim == "" || len(results) == 0 {
		return nil, nil
	}
	known := claim.Evidence{Checks: results, Kinds: map[string]schema.CheckKind{}, SomeSkipped: len(gathered.plan.unaffected) > 0}
	for _, each := range v.policy.Checks {
		known.Kinds[each.Name] = each.Kind
	}
	for _, result := range results {
		known.KnownFailures += result.Known
		known.OldFailures -= result.Known
		for _, failure := range result.Failures {
			switch failure.Origin {
			case schema.OriginNew:
				known.NewFailures++
			case schema.OriginBase:
				known.OldFailures++
			}
		}
	}
	contradicted, unchecked := claim.Hold(v.request.Claim, known)
	findings := make([]schema.Finding, len(contradicted))
	for i, each := range contradicted {
		findings[i] = finding.New(schema.RuleFalseClaim, gathered.plan.snapshot.Tree+each.Claim, "", 0,
			each.Message+" That contradicts the claim: "+each.Claim, "Say only what the checks show.")
	}
	return findings, unchecked
}
