package verify

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/workspace"
)

// Standing returns the last verdict if it verified this tree against this base, and judging
// its results afresh could give no other: all that a judgement reads is as it was. Else it is nil.
func Standing(ctx context.Context, ws *workspace.Workspace, tree, base string, request Request) (*schema.Verdict, error) {
	policy, err := ReadPolicy(ctx, ws.Place)
	if err != nil {
		return nil, err
	}
	status, err := StatusOn(ctx, ws, policy, tree)
	if err != nil || status.Status != schema.Verified {
		return nil, err
	}
	last := status.Verdict
	// What a person accepted may lie outside the tree, and have changed since.
	waived := slices.ContainsFunc(last.Findings, func(each schema.Finding) bool { return each.Accepted != nil })
	if waived || last.Base != base || !status.Approved && request.Unapproved == nil || last.Critic == nil && request.Critic.Required() {
		return nil, nil
	}
	ignored, err := ws.Repo.Ignored(ctx)
	if err != nil {
		return nil, err
	}
	recent, err := ws.Store.RecentVerdicts(ctx, ws.Root, 1)
	if len(recent) == 0 || recent[0].At != status.VerdictAt || recent[0].Surroundings != policy.surroundings(ignored) {
		return nil, err
	}
	for i := range last.Checks {
		last.Checks[i].Reused = true
	}
	return last, nil
}

// surroundings identifies what a judgement reads that no tree holds. The config may be an ignored file.
func (p Policy) surroundings(ignored []string) string {
	return project.Key(fmt.Sprint(schema.Version, p.Env, p.Source, p.File == nil, p.FileChanged(), p.FileError, ignored))
}
