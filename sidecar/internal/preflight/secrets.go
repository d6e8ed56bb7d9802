package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/syntax"
)

func secrets(_ context.Context, r *review) (schema.ReviewSection, error) {
	all, err := r.leaks()
	if err != nil {
		return schema.ReviewSection{}, err
	}
	var found findings
	for _, each := range all.found {
		found = append(found, each.finding())
	}
	for _, each := range all.scanner.Scan("", r.givenText()) {
		found.add(leak{Leak: each}.severity(), each.Rule, "", "The title, the body or a planned commit holds what looks like a secret.", "Take the secret out of the text.")
	}
	var unread []string
	for _, f := range r.changed {
		if f.Opaque && f.Path != "" {
			unread = append(unread, f.Path)
		}
		holdsSome := len(f.After.Lines) == 0 && len(f.New) > 0 || secret.IsFile(f.Path) && secret.Redact(string(f.New)) != string(f.New)
		if f.OldPath == "" && f.Kind != changeset.Fixture && secret.IsFile(f.Path) && holdsSome &&
			!slices.ContainsFunc(found, func(other schema.ReviewFinding) bool { return other.Path == f.Path }) {
			found.add(schema.ReviewWarning, "credentials-file", f.Path, "Files of this name hold credentials.", "Keep the file out of git, and commit an example in its place.")
		}
	}
	if len(unread) > 0 {
		found.add(schema.ReviewNote, "not_scanned", "", fmt.Sprintf("Not scanned, being a link, a submodule or over %d MiB: %s.", git.MaxFileBytes>>20, plain.Some(unread)), "")
	}
	commits, err := r.commits()
	if len(commits) == maxCommits {
		found.add(schema.ReviewWarning, "not_scanned", "", fmt.Sprintf("Only the newest %d commits were scanned.", maxCommits), "Scan the older commits with another tool, or name a nearer base.")
	}
	return schema.ReviewSection{Reason: fmt.Sprintf("Scanned %s and %s.", plain.Count(len(r.changed), "file"), plain.Count(len(commits), "commit")), Findings: found}, err
}

// isSample accepts the tests and pages that make keys and passwords up.
func isSample(path string) bool {
	role := syntax.RoleOf(path)
	return role == syntax.Test || role == syntax.TestSupport || role == syntax.Fixture || changeset.IsDocs(path) ||
		changeset.ContainsAny(strings.ToLower(path), "example", "sample")
}

// severity allows for samples, but a vendor's token is one anywhere.
func (l leak) severity() schema.ReviewSeverity {
	role, sample := syntax.RoleOf(l.path), isSample(l.path)
	switch {
	case !l.Certain && (sample || l.Allowed):
		return schema.ReviewNote
	case !l.Certain || l.Allowed || syntax.IsVendored(l.path) || sample && (l.Rule == secret.RuleGeneric || l.Rule == secret.RulePrivateKey && role != syntax.Other):
		return schema.ReviewWarning
	}
	return schema.ReviewFailure
}

func (l leak) finding() schema.ReviewFinding {
	found := schema.ReviewFinding{
		Rule: l.Rule, Severity: l.severity(), Path: l.path, Line: l.Line,
		Fix: "Take the secret out of the files and rewrite the commits that hold it. If it was ever pushed, revoke it.",
	}
	switch {
	case l.path == "":
		found.Line, found.Message = 0, fmt.Sprintf("The message of commit %.10s holds what looks like a secret.", l.commit)
	case !l.inTree:
		found.Message = fmt.Sprintf("Commit %.10s added what looks like a secret. It is gone from this file, but a push would publish it.", l.commit)
	case l.commit != "":
		found.Message = fmt.Sprintf("This looks like a secret, and commit %.10s has it.", l.commit)
	default:
		found.Message, found.Fix = "This looks like a secret. It is not committed yet.", "Take the secret out of the file, and read it from the environment."
	}
	if l.Allowed {
		found.Message += " Its line is marked as allowed."
	}
	return found
}
