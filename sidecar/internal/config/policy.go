package config

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
)

// settlePolicy gives each rule that the file sets a mode, and spells modes and paths one way.
func settlePolicy(policy *schema.PullPolicy, document *yaml.Node) error {
	guarded, size := &policy.GuardedPaths, &policy.Size
	for _, rule := range []struct {
		name        string
		mode        *schema.PolicyMode
		hasSettings bool
		needs       string
	}{
		{"guarded_paths", &guarded.Mode, len(guarded.Paths) > 0, "paths"},
		{"size", &size.Mode, size.MaxFiles != 0 || size.MaxLines != 0, "max_files or max_lines"},
		{"linked_issue", &policy.LinkedIssue, policy.LinkedIssue != "", ""},
	} {
		if *rule.mode == "" && !rule.hasSettings {
			continue
		}
		switch mode := cmp.Or(schema.PolicyMode(strings.ToLower(string(*rule.mode))), schema.ModeAdvisory); {
		case mode != schema.ModeOff && mode != schema.ModeAdvisory && mode != schema.ModeBlocking:
			return policyError(document, rule.name, fmt.Sprintf("the mode of %s must be off, advisory or blocking, not %q", rule.name, *rule.mode))
		case mode != schema.ModeOff && !rule.hasSettings:
			return policyError(document, rule.name, rule.name+" needs "+rule.needs)
		default:
			*rule.mode = mode
		}
	}
	if size.MaxFiles < 0 || size.MaxLines < 0 {
		return policyError(document, "size", "max_files and max_lines cannot be negative")
	}
	for i, pattern := range guarded.Paths {
		guarded.Paths[i] = cleanGlob(pattern)
		if problem := globProblem(guarded.Paths[i]); problem != "" {
			return policyError(document, "guarded_paths", problem)
		}
	}
	return nil
}

func policyError(document *yaml.Node, rule, problem string) error {
	policy := cmp.Or(field(document.Content[0], "policy"), document.Content[0])
	return lineError(cmp.Or(field(policy, rule), policy), problem)
}
