package preflight

import (
	"context"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/prtext"
	"loopllm/sidecar/internal/tested"
	"loopllm/sidecar/internal/verify"
)

// holdClaims holds what the text says against the diff and the verdict. Nothing is
// recorded: a draft that is wrong should not fail the tree for everyone else.
func (r *review) holdClaims(ctx context.Context, hide func(string) string, template prtext.Template) (found findings, err error) {
	const fix = "Say only what the diff and the checks show."
	// Secrets go first, since a quoted claim is cut short and a cut could hide one.
	given := hide(strings.Join(append([]string{r.args.Title, template.OwnWords(bodyOf(r.args))}, r.args.Commits...), "\n\n"))
	diff := diffFacts(r.changed)
	for _, each := range prtext.Contradictions(given, diff) {
		found.add(schema.ReviewFailure, "false_claim", "", "The diff contradicts the text. "+each, fix)
	}
	// A commit speaks of itself and of its own tree, so only the last one is held against the verdict.
	messages, err := r.messages()
	if err != nil {
		return nil, err
	}
	if len(messages) > 1 {
		diff.ChangesCode = false
	}
	for _, each := range prtext.Contradictions(strings.Join(messages, "\n"), diff) {
		found.add(schema.ReviewWarning, "false_claim", "", "The diff contradicts a commit message. "+each, fix)
	}
	uncommitted, err := r.uncommitted()
	if len(messages) > 0 && len(uncommitted) == 0 {
		given += "\n\n" + hide(messages[len(messages)-1])
	}
	verdict, _ := r.verdict() // its own section says why there is none
	if verdict == nil || len(verdict.Checks) == 0 {
		if claim.Read(given).Success {
			found.add(schema.ReviewNote, "unproven_claim", "", "The text says that checks pass, and no run on this tree shows that.", "")
		}
		return found, err
	}
	inForce, policyErr := verify.ReadPolicy(ctx, r.ws.Place)
	if policyErr != nil {
		return nil, policyErr
	}
	contradicted, unsettled := inForce.Hold(given, verdict.Checks)
	for _, each := range contradicted {
		found.add(schema.ReviewFailure, "false_claim", "", each.Message+" That contradicts the claim: "+each.Claim, fix)
	}
	for _, each := range unsettled {
		found.add(schema.ReviewNote, "unproven_claim", "", each.Reason+" So nothing backs the "+each.Name, "")
	}
	return found, err
}

func diffFacts(files []*changeset.File) (diff prtext.Diff) {
	for _, f := range files {
		// Tests may lie where no convention says, and documentation in comments.
		diff.TouchesTests = diff.TouchesTests || f.AddsTests() || f.Added > 0 && f.Kind != changeset.Test && strings.Contains(strings.ToLower(f.Name), "test")
		diff.ChangesDocs = diff.ChangesDocs || f.Kind == changeset.Docs || strings.Contains(strings.ToLower(f.Name), "doc") ||
			f.Kind.ByHand() && slices.ContainsFunc(f.After.Comments(), f.After.Touches)
		diff.ChangesCode = diff.ChangesCode || len(tested.LogicLines(f)) > 0
	}
	return diff
}
