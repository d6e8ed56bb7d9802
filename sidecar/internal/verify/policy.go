package verify

import (
	"context"
	"os"
	"path/filepath"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/detect"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Policy is what a repository's checks are, and who vouches for them.
type Policy struct {
	// Checks are the approved ones, else the file's, else those detected.
	Checks []schema.Check
	Source schema.CheckSource
	// Path is the PATH that they run with.
	Path string
	// Approval and File are nil if there is none.
	Approval *project.Approval
	File     *schema.Config
	Notes    []string

	root string
}

// ReadPolicy finds a repository's checks. It runs none of its code.
func ReadPolicy(ctx context.Context, place workspace.Place) (Policy, error) {
	if err := place.NeedRepo(); err != nil {
		return Policy{}, err
	}
	policy := Policy{Path: os.Getenv("PATH"), root: place.Root}
	var err error
	if policy.File, err = config.Load(place.Root); err != nil {
		return Policy{}, err
	}
	if policy.Approval, err = place.Home.Approval(place.Repo.CommonDir); err != nil {
		return Policy{}, err
	}
	switch {
	case policy.Approval != nil:
		policy.Source, policy.Checks, policy.Path = schema.SourceApproved, policy.Approval.Checks, policy.Approval.Path
	case policy.File != nil:
		policy.Source, policy.Checks = schema.SourceFile, policy.File.Checks
	default:
		policy.Source = schema.SourceDetected
		policy.Checks, policy.Notes, err = Detect(ctx, place)
	}
	return policy, err
}

// Detect proposes checks from the repository's files.
func Detect(ctx context.Context, place workspace.Place) ([]schema.Check, []string, error) {
	files, err := place.Repo.Files(ctx)
	if err != nil {
		return nil, nil, err
	}
	checks, notes := detect.Checks(detect.Project{Root: place.Root, Files: files, Path: os.Getenv("PATH")})
	return config.Normalise(checks), notes, nil
}

// FileChanged reports whether the file's checks differ from the approved ones.
func (p Policy) FileChanged() bool {
	return p.Approval != nil && p.File != nil && config.Digest(p.File.Checks) != config.Digest(p.Approval.Checks)
}

// Report describes the policy.
func (p Policy) Report() schema.ConfigReport {
	report := schema.ConfigReport{
		File: filepath.Join(p.root, config.FileName), Source: p.Source, Approved: p.Approval != nil,
		Changed: p.FileChanged(), Path: p.Path, Checks: append([]schema.Check{}, p.Checks...), Notes: p.Notes,
	}
	if p.Approval != nil {
		report.ApprovedAt = store.Timestamp(p.Approval.At)
	}
	return report
}
