package verify

import (
	"cmp"
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/syntax"
)

// Terms replace the user's approval and waivers, for a gate that trusts only its base.
type Terms struct {
	Config  schema.Config
	Waivers map[string]*schema.Waiver
}

// readPolicy is ReadPolicy for the commit and the terms of the request, if it has any.
func (v *verification) readPolicy(ctx context.Context) (Policy, error) {
	file, fileErr := loadFile(v.ws.Root)
	if v.commit != "" {
		files, err := v.tree.objects.ReadFiles(ctx, v.commit, config.FileName)
		if err != nil {
			return Policy{}, err
		}
		// A commit may predate a config that is not committed yet.
		if text, has := files[config.FileName]; has {
			file, fileErr = config.Parse(text)
		}
	}
	terms := v.request.Terms
	if terms == nil {
		return policyFor(ctx, v.ws.Place, file, fileErr)
	}
	return Policy{
		Checks: terms.Config.Checks, Source: schema.SourceApproved, Env: CurrentEnv(), File: file, FileError: fileErr, root: v.ws.Root,
		Approval: &project.Approval{Checks: terms.Config.Checks, Rules: terms.Config.Rules, Signers: terms.Config.Signers},
	}, nil
}

// standIn is a commit that is judged in place of the working tree.
type standIn struct {
	// working is the working tree's snapshot, which scratch checkouts copy from.
	working string
	// sameCode means that the commit's code is all in the working tree, so what was built there fits it.
	sameCode bool
}

// subject takes the snapshot that is to be judged.
func (v *verification) subject(ctx context.Context) (snapshot, error) {
	working, err := v.tree.snapshot(ctx)
	if err != nil || v.commit == "" {
		return working, err
	}
	tree, err := v.tree.objects.Overlay(ctx, v.commit, v.commit, git.Overlay{Remove: []string{git.AuditFile}})
	// A gate's checkout is fresh, and was prepared for its tests.
	if err != nil || v.request.Terms != nil && tree == working.Tree {
		return working, err
	}
	differences, err := v.tree.objects.Diff(ctx, tree, working.Tree)
	sameCode := !slices.ContainsFunc(differences, func(file git.Change) bool { return !file.Added && syntax.RoleOf(file.Path) == syntax.Code })
	return snapshot{Snapshot: git.Snapshot{Tree: tree}, standIn: &standIn{working: working.Tree, sameCode: sameCode}}, err
}

// head is the commit that the change ends in, or "" before the first.
func (v *verification) head(ctx context.Context) (string, error) {
	if v.commit != "" {
		return v.commit, nil
	}
	return v.ws.Repo.Head(ctx)
}

func (v *verification) mergeBase(ctx context.Context, commit string) (string, error) {
	return v.ws.Repo.MergeBase(ctx, commit, cmp.Or(v.commit, "HEAD"))
}
