package verify

import (
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
)

// KnownChecks refuses a name that is not among the checks.
func KnownChecks(names, checks []string) error {
	for _, name := range names {
		if len(checks) == 0 {
			return fmt.Errorf("unknown check %.100q: no checks are approved here", name)
		} else if !slices.Contains(checks, name) {
			return fmt.Errorf("unknown check %.100q; the approved ones are %.500q", name, checks)
		}
	}
	return nil
}

// selectNamed runs the checks that the request names, whatever their paths, and no other.
func (v *verification) selectNamed(next plan) plan {
	for _, each := range v.policy.Checks {
		if slices.Contains(v.request.Only, each.Name) {
			next.affected = append(next.affected, each)
		} else {
			next.unaffected = append(next.unaffected, each)
		}
	}
	return next
}

// isSubset reports that the request leaves a check out.
func (v *verification) isSubset() bool {
	return len(v.request.Only) > 0 && slices.ContainsFunc(v.policy.Checks, func(each schema.Check) bool { return !slices.Contains(v.request.Only, each.Name) })
}

// limitToSubset keeps a pass of some checks from standing for the tree.
func (v *verification) limitToSubset(verdict *schema.Verdict) {
	if v.isSubset() && verdict.Status == schema.Verified {
		verdict.Status, verdict.SubsetPassed = schema.Unverified, true
		verdict.Summary += " The other checks were not run, so the tree is not verified."
	}
}
