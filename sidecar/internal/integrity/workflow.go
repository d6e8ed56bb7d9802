package integrity

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// workflowScripts lists a CI file's steps. A step that uses an action reads as a command of that name.
func workflowScripts(s *source) []script {
	root := parseYAML(s.content)
	start := script{shell: shellOptions{errexit: true, pipefail: !strings.Contains(s.path, ".github/")}}
	if triggers := fieldOf(root, "on"); triggers.Value == "workflow_dispatch" || len(triggers.Content) > 0 && len(triggers.Content) <= 2 &&
		triggers.Content[0].Value == "workflow_dispatch" && (triggers.Kind == yaml.MappingNode || len(triggers.Content) == 1) {
		start.disabled = true
	}
	return stepsOf(root, start)
}

func fieldOf(node *yaml.Node, name string) *yaml.Node {
	for i := 1; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i-1].Value == name {
			return node.Content[i]
		}
	}
	return &yaml.Node{}
}

// stepsOf hands what a job says about itself down to its steps.
func stepsOf(node *yaml.Node, outer script) []script {
	var scripts []script
	if node.Kind == yaml.MappingNode {
		outer = inherit(node, outer)
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 0 || !oneOf(node.Content[i-1].Value, "run", "script", "command", "uses") || child.Kind == yaml.MappingNode {
			scripts = append(scripts, stepsOf(child, outer)...)
			continue
		}
		for _, text := range yamlSettings(nil, child) {
			step := outer
			step.name, step.text, step.line = "ci", withoutExpressions(text.value), text.line
			if node.Content[i-1].Value == "uses" {
				action, _, _ := strings.Cut(text.value, "@")
				step.text = strings.TrimSuffix(action, "-action")
			}
			if child.Style == yaml.LiteralStyle {
				step.line++
			}
			scripts = append(scripts, step)
		}
	}
	return scripts
}

func inherit(node *yaml.Node, outer script) script {
	value := func(name string) string { return strings.ToLower(strings.Trim(fieldOf(node, name).Value, "${} ")) }
	for _, name := range []string{"continue-on-error", "allow_failure", "continueOnError"} {
		if value(name) == "true" {
			outer.excuse = name + " is set"
		}
	}
	if condition := value("if"); condition == "false" || strings.HasPrefix(condition, "false &&") || strings.HasSuffix(condition, "&& false") || value("when") == "never" {
		outer.disabled = true
	}
	if value("shell") != "" || fieldOf(fieldOf(fieldOf(node, "defaults"), "run"), "shell").Value != "" {
		outer.shell.pipefail = true
	}
	return outer
}

// withoutExpressions replaces ${{ ... }}, which is not shell, by a plain word.
func withoutExpressions(text string) string {
	for {
		before, rest, found := strings.Cut(text, "${{")
		_, after, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return text
		}
		text = before + "EXPRESSION" + after
	}
}
