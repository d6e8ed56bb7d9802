package verify

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
)

// policyFindings reports a change to the checks that no person has approved.
func (v *verification) policyFindings(ctx context.Context, change change) ([]schema.Finding, error) {
	message, err := v.policyChange(ctx, change)
	if message == "" {
		return []schema.Finding{}, err
	}
	content := schema.RuleChecksChanged
	if v.policy.File != nil {
		content += config.Digest(v.policy.File.Checks)
	}
	return []schema.Finding{{
		ID: project.Key(content), Rule: schema.RuleChecksChanged, Severity: schema.Review, Path: config.FileName, Line: 1,
		Message: message, Fix: "Restore " + config.FileName + ", or ask the user to review the change and approve it.",
	}}, nil
}

func (v *verification) policyChange(ctx context.Context, change change) (string, error) {
	const deleted = config.FileName + " was deleted."
	policy := v.policy
	index := slices.IndexFunc(change.files, func(file git.Change) bool { return file.Path == config.FileName })
	switch {
	case policy.FileChanged():
		return "The checks in " + config.FileName + " differ from the approved ones, which are what ran.", nil
	case index >= 0 && change.files[index].Deleted:
		return deleted, nil
	case policy.Approval != nil && policy.File == nil && policy.Approval.Root == v.ws.Root:
		// Another branch or worktree may simply predate the file. One that was
		// never committed can only have been removed.
		if committed, err := v.ws.Repo.EverCommitted(ctx, config.FileName); err != nil || committed {
			return "", err
		}
		return deleted, nil
	case policy.Approval == nil && policy.File != nil && index >= 0 && !change.files[index].Added:
		raw, err := v.tree.objects.ReadFile(ctx, change.base.commit, config.FileName)
		if err != nil {
			return "", err
		}
		if old, err := config.Parse(raw); err == nil && config.Digest(old.Checks) != config.Digest(policy.Checks) {
			return "This change edits the checks in " + config.FileName + ", and nobody has approved them.", nil
		}
	}
	return "", nil
}
