package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/detect"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Policy is what a repository's checks are, and who vouches for them.
type Policy struct {
	// Checks are the approved ones, else the file's, else those detected.
	Checks []schema.Check
	Source schema.CheckSource
	// Env is the part of their environment that is approved with them, as NAME=value.
	Env []string
	// Approval and File are nil if there is none.
	Approval *project.Approval
	File     *schema.Config
	// FileError says why the file cannot be read.
	FileError error
	Notes     []string

	root string
}

// CurrentEnv is this process's value of each variable that picks a runner or its tests.
func CurrentEnv() []string {
	env := []string{"PATH", "GOFLAGS", "MAVEN_ARGS", "MOCHA_OPTIONS", "NODE_OPTIONS", "PYTEST_ADDOPTS", "PYTEST_PLUGINS"}
	for i, name := range env {
		env[i] += "=" + os.Getenv(name)
	}
	return env
}

// environ is the environment that checks start from.
func (p Policy) environ() []string {
	env := git.Environ()
	for _, approved := range p.Env {
		name, value, _ := strings.Cut(approved, "=")
		if env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }); value != "" {
			env = append(env, approved)
		}
	}
	return env
}

// ReadPolicy finds a repository's checks. It runs none of its code.
func ReadPolicy(ctx context.Context, place workspace.Place) (Policy, error) {
	if err := place.NeedRepo(); err != nil {
		return Policy{}, err
	}
	file, err := loadFile(place.Root)
	return policyFor(ctx, place, file, err)
}

func policyFor(ctx context.Context, place workspace.Place, file *schema.Config, fileErr error) (Policy, error) {
	policy := Policy{Env: CurrentEnv(), File: file, FileError: fileErr, root: place.Root}
	var err error
	if policy.Approval, err = place.Home.Approval(place.Repo.CommonDir); err != nil {
		return Policy{}, err
	}
	// Approved checks keep running whatever becomes of the file.
	if policy.FileError != nil && policy.Approval == nil {
		return Policy{}, policy.FileError
	}
	switch {
	case policy.Approval != nil:
		policy.Source, policy.Checks, policy.Env = schema.SourceApproved, policy.Approval.Checks, policy.Approval.Env
	case policy.File != nil:
		policy.Source, policy.Checks = schema.SourceFile, policy.File.Checks
	default:
		policy.Source = schema.SourceDetected
		policy.Checks, policy.Notes, err = Detect(ctx, place)
	}
	return policy, err
}

func loadFile(root string) (*schema.Config, error) {
	file, err := config.Load(root)
	if err == nil && file != nil && len(file.Rules) > 0 {
		err = validateRules(root, file.Rules)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Detect proposes checks from the repository's files.
func Detect(ctx context.Context, place workspace.Place) ([]schema.Check, []string, error) {
	files, err := place.Repo.Files(ctx)
	if err != nil {
		return nil, nil, err
	}
	checks, notes := detectIn(detect.Project{Root: place.Root, Files: files})
	return checks, notes, nil
}

func detectIn(seen detect.Project) ([]schema.Check, []string) {
	seen.Path = os.Getenv("PATH")
	checks, notes := detect.Checks(seen)
	return config.Normalise(checks), notes
}

// FileChanged reports whether the file's checks or rules differ from the approved ones.
func (p Policy) FileChanged() bool {
	return p.Approval != nil && p.File != nil && config.DigestWithRules(p.File.Checks, p.File.Rules) != p.digest()
}

// digest identifies the checks and rules in force.
func (p Policy) digest() string {
	if p.Approval == nil {
		return config.DigestWithRules(p.Checks, nil)
	}
	return config.DigestWithRules(p.Checks, p.Approval.Rules)
}

// Report describes the policy.
func (p Policy) Report() schema.ConfigReport {
	report := schema.ConfigReport{
		File: filepath.Join(p.root, config.FileName), Source: p.Source, Approved: p.Approval != nil,
		Changed: p.FileChanged(), Env: p.Env, Checks: append([]schema.Check{}, p.Checks...), Notes: p.Notes,
	}
	if p.Approval != nil {
		report.ApprovedAt, report.Rules = store.Timestamp(p.Approval.At), p.Approval.Rules
	}
	return report
}

// ApprovedChecks names the checks that may run for an agent.
func ApprovedChecks(ws *workspace.Workspace) ([]string, error) {
	if ws.Repo == nil {
		return []string{}, nil
	}
	approval, err := ws.Home.Approval(ws.Repo.CommonDir)
	if approval == nil {
		return []string{}, err
	}
	return checkNames(approval.Checks), err
}

func checkNames(checks []schema.Check) []string {
	names := make([]string, len(checks))
	for i, each := range checks {
		names[i] = each.Name
	}
	return names
}
