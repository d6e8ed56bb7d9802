package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
)

// settleRules spells the levels one way.
func settleRules(rules map[string]schema.Severity, document *yaml.Node) error {
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		level := schema.Severity(strings.ToLower(string(rules[rule])))
		if level != schema.Off && level != schema.Advisory && level != schema.Review {
			return lineError(ruleNode(document, rule), fmt.Sprintf("the level of %s must be off, advisory or review, not %q", rule, rules[rule]))
		}
		rules[rule] = level
	}
	return nil
}

func ruleNode(document *yaml.Node, rule string) *yaml.Node {
	if rules := field(document.Content[0], "rules"); rules != nil {
		return cmp.Or(field(rules, rule), rules)
	}
	return document
}

// RuleError is an error about a rule that the repository's config names, with its line.
func RuleError(root, rule, problem string) error {
	raw, err := read(root)
	if err != nil {
		return err
	}
	_, document, err := parse(raw)
	if err != nil {
		return err
	}
	return lineError(ruleNode(document, rule), problem)
}

func validateChecks(checks []schema.Check, document *yaml.Node) error {
	nodes := checkNodes(document)
	if len(nodes) != len(checks) {
		return lineError(document, "write checks as a key of the file itself")
	}
	names := map[string]bool{}
	for i, check := range checks {
		key, problem := checkProblem(check)
		if problem == "" && names[check.Name] {
			key, problem = "name", fmt.Sprintf("two checks are named %q", check.Name)
		}
		names[check.Name] = true
		if problem == "" {
			continue
		}
		if node := field(nodes[i], key); node != nil {
			return lineError(node, problem)
		}
		return lineError(nodes[i], problem)
	}
	return nil
}

func globProblem(pattern string) string {
	if !doublestar.ValidatePattern(pattern) || strings.HasPrefix(pattern, "!") || !filepath.IsLocal(pattern) {
		return fmt.Sprintf("%q is not a glob inside the repository; negation is not supported", pattern)
	}
	return ""
}

func checkProblem(check schema.Check) (key, problem string) {
	if _, err := Timeout(check); err != nil {
		return "timeout", err.Error()
	}
	for _, pattern := range check.Paths {
		if problem := globProblem(pattern); problem != "" {
			return "paths", problem
		}
	}
	for name := range check.Env {
		if name == "" || strings.Contains(name, "=") {
			return "env", fmt.Sprintf("%q is not a variable name", name)
		}
	}
	switch {
	case strings.TrimSpace(check.Name) == "":
		return "name", "a check needs a name"
	case check.Run == "":
		return "run", fmt.Sprintf("check %q needs a command under run", check.Name)
	case check.Kind != schema.KindTest && check.Kind != schema.KindCommand:
		return "kind", fmt.Sprintf("kind must be test or command, not %q", check.Kind)
	case check.Dir != "" && !filepath.IsLocal(check.Dir):
		return "dir", fmt.Sprintf("dir %q must be a relative path inside the repository", check.Dir)
	case !doublestar.ValidatePattern(check.Report):
		return "report", fmt.Sprintf("report %q is not a valid glob", check.Report)
	}
	return "", ""
}
