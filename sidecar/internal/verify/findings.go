package verify

import (
	"context"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/git"
)

// policyFindings reports a change to the checks that no person has approved.
func (v *verification) policyFindings(ctx context.Context, change change) ([]schema.Finding, error) {
	message, err := v.policyChange(ctx, change)
	if message == "" {
		return nil, err
	}
	content := message
	if file := v.policy.File; file != nil {
		content += identity(file)
	}
	fix := "Restore " + config.FileName + ", or ask the user to review the change and approve it."
	found := finding.New(schema.RuleChecksChanged, content, config.FileName, 1, message, fix)
	found.Inherited = change.own != nil && !change.own[config.FileName]
	return []schema.Finding{found}, nil
}

func (v *verification) policyChange(ctx context.Context, change change) (string, error) {
	const deleted = config.FileName + " was deleted."
	policy := v.policy
	index := slices.IndexFunc(change.files, func(file git.Change) bool { return file.Path == config.FileName })
	switch {
	case v.request.Terms != nil && index < 0:
		// The base has moved on; the branch has done nothing.
	case policy.FileError != nil:
		return "The approved checks ran, but the file cannot be read: " + policy.FileError.Error(), nil
	case policy.FileChanged():
		return "The checks or rules in " + config.FileName + " differ from the approved ones, which are what ran.", nil
	case index >= 0 && policy.Approval != nil && policy.File != nil && !slices.Equal(policy.File.Signers, policy.Approval.Signers):
		return "This change edits the signers in " + config.FileName + ", and nobody has approved that.", nil
	case index >= 0 && change.files[index].Deleted:
		return deleted, nil
	case policy.Approval != nil && policy.File == nil && policy.Approval.Root == v.ws.Root:
		// Another branch or worktree may simply predate the file. One that was
		// never committed can only have been removed.
		if committed, err := v.ws.Repo.EverCommitted(ctx, config.FileName); err != nil || committed {
			return "", err
		}
		return deleted, nil
	case policy.Source == schema.SourceFile && index >= 0:
		return v.unapprovedEdit(ctx, change.base, change.files[index])
	}
	return "", nil
}

// unapprovedEdit judges a config that this change wrote, in a clone that has approved none.
func (v *verification) unapprovedEdit(ctx context.Context, base base, file git.Change) (string, error) {
	if file.Added {
		runsTests := func(each schema.Check) bool { return each.Kind == schema.KindTest }
		if slices.ContainsFunc(v.policy.Checks, runsTests) {
			return "", nil
		}
		if detected, _, err := Detect(ctx, v.ws.Place); err != nil || !slices.ContainsFunc(detected, runsTests) {
			return "", err
		}
		return "This change adds a " + config.FileName + " that runs none of the project's tests, and nobody has approved it.", nil
	}
	// Mending a file that could not be read weakens nothing.
	if old, err := v.configAt(ctx, base.commit); old == nil || identity(old) == identity(v.policy.File) {
		return "", err
	}
	return "This change edits the checks, rules or signers in " + config.FileName + ", and nobody has approved them.", nil
}

func identity(file *schema.Config) string {
	return config.DigestWithRules(file.Checks, file.Rules) + strings.Join(file.Signers, "\n")
}

// configAt is nil if the commit's config cannot be read.
func (v *verification) configAt(ctx context.Context, commit string) (*schema.Config, error) {
	files, err := v.tree.objects.ReadFiles(ctx, commit, config.FileName)
	if err != nil {
		return nil, err
	}
	if file, problem := config.Parse(files[config.FileName]); problem == nil {
		return file, nil
	}
	return nil, nil
}

func (v *verification) editsOnlySigners(ctx context.Context, found change) (bool, error) {
	file := v.policy.File
	if file == nil || !slices.ContainsFunc(found.files, func(each git.Change) bool { return each.Path == config.FileName && !each.Added }) {
		return false, nil
	}
	old, err := v.configAt(ctx, found.base.commit)
	return old != nil && config.DigestWithRules(old.Checks, old.Rules) == config.DigestWithRules(file.Checks, file.Rules), err
}
