package preflight

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/plain"
)

func policy(_ context.Context, r *review) (schema.ReviewSection, error) {
	inForce, source, found, err := r.choosePolicy()
	if err != nil {
		return schema.ReviewSection{}, err
	} else if reflect.ValueOf(inForce).IsZero() {
		return schema.ReviewSection{Status: schema.ReviewSkipped, Reason: "No policy is set in " + config.FileName + ".", Findings: found}, nil
	}
	issues, err := r.issues()
	if err != nil {
		return schema.ReviewSection{}, err
	}
	result, broken := &schema.PolicyResult{Source: source}, 0
	for _, rule := range []struct {
		name string
		mode schema.PolicyMode
		ruling
		fix string
	}{
		{"guarded_paths", inForce.GuardedPaths.Mode, guardedPaths(inForce.GuardedPaths, r.changed), "Leave the guarded paths alone, or ask a maintainer to make that part of the change."},
		{"size", inForce.Size.Mode, sizeLimit(inForce.Size, r.changed), "Split the change so that each part is within the size limit."},
		{"linked_issue", inForce.LinkedIssue, linkedIssue(issues), "Refer to the issue in a commit or the body, as in \"Closes #N\"."},
	} {
		ruled := schema.RuleResult{Rule: rule.name, Mode: cmp.Or(rule.mode, schema.ModeOff), Status: schema.ReviewPass, Reason: rule.reason}
		if ruled.Mode == schema.ModeOff {
			ruled.Status, ruled.Reason = schema.ReviewSkipped, "It is off."
		} else if rule.broken {
			severity := map[schema.PolicyMode]schema.ReviewSeverity{schema.ModeAdvisory: schema.ReviewWarning, schema.ModeBlocking: schema.ReviewFailure}[ruled.Mode]
			ruled.Status, broken = schema.ReviewStatus(severity), broken+1
			found.add(severity, rule.name, "", rule.reason, rule.fix)
		}
		result.Rules = append(result.Rules, ruled)
	}
	return schema.ReviewSection{Reason: fmt.Sprintf("%s broken, by the policy of %s.", plain.Count(broken, "rule"), source), Findings: found, Policy: result}, nil
}

// choosePolicy prefers the base's, so that a branch can give itself rules but not relax any.
func (r *review) choosePolicy() (inForce schema.PullPolicy, source string, found findings, err error) {
	rules, err := r.rules()
	if err != nil {
		return inForce, "", nil, err
	}
	own, ownErr := config.Load(r.ws.Root)
	own = cmp.Or(own, &schema.Config{})
	base, baseErr := config.Parse(rules.config)
	if baseErr != nil && ownErr == nil {
		found.add(schema.ReviewWarning, "base_unreadable", config.FileName, "The base's policy cannot be read: "+baseErr.Error(), "Mend "+config.FileName+" on "+r.base.Name+".")
	}
	if baseErr != nil || reflect.ValueOf(base.Policy).IsZero() {
		return own.Policy, "the working tree", found, ownErr
	}
	for _, f := range r.changed {
		if f.OldPath == config.FileName && !reflect.DeepEqual(own.Policy, base.Policy) {
			found.add(schema.ReviewNote, "policy_changed", config.FileName, "This branch's policy differs, and counts only once it is merged.", "")
		}
	}
	return base.Policy, r.base.Name, found, nil
}

type ruling struct {
	broken bool
	reason string
}

func guardedPaths(rule schema.GuardedPaths, files []*changeset.File) ruling {
	var touched []string
	for _, f := range files {
		// Moving a file out of a guarded folder touches it too.
		for _, path := range []string{f.OldPath, f.Path} {
			if path != "" && check.ClaimsAny(schema.Check{Paths: rule.Paths}, []string{path}) {
				touched = append(touched, path)
				break
			}
		}
	}
	if len(touched) == 0 {
		return ruling{reason: "The change touches no guarded path."}
	}
	return ruling{true, "The change touches guarded paths: " + plain.Some(touched) + "."}
}

func sizeLimit(rule schema.SizeLimit, files []*changeset.File) (result ruling) {
	count, lines := 0, 0
	for _, f := range files {
		if f.Kind != changeset.Lock {
			count, lines = count+1, lines+f.Added+f.Removed
		}
	}
	var parts []string
	for _, each := range []struct {
		has, limit int
		noun       string
	}{{count, rule.MaxFiles, "file"}, {lines, rule.MaxLines, "line"}} {
		if each.limit > 0 {
			result.broken = result.broken || each.has > each.limit
			parts = append(parts, fmt.Sprintf("%s (the limit is %d)", plain.Count(each.has, each.noun), each.limit))
		}
	}
	result.reason = "The change has " + strings.Join(parts, " and ") + "."
	return result
}

func linkedIssue(issues []string) ruling {
	if len(issues) == 0 {
		return ruling{true, "No commit, title or body refers to an issue."}
	}
	return ruling{reason: "It refers to " + plain.Some(issues) + "."}
}
