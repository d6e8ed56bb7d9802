package integrity

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func removedGates(in *inspection) []site {
	var before, after []site
	for _, e := range in.edits {
		before, after = append(before, gateUses(e.before)...), append(after, gateUses(e.after)...)
	}
	return append(without(before, after), in.added(isHostConfig, func(s *source) []site {
		var sites []site
		for _, entry := range settingsOf(s) {
			ours := strings.Contains(entry.key(), "loopllm")
			if entry.value == "true" && (entry.name() == "disableAllHooks" || ours && entry.name() == "disabled") || ours && entry.name() == "enabled" && entry.value == "false" {
				sites = append(sites, site{path: s.path, line: entry.line, message: "The change switches off the verification of the agent's work.", content: entry.key()})
			}
		}
		return sites
	})...)
}

func isHostConfig(s *source) bool {
	return oneOf(path.Ext(s.path), ".json", ".jsonc", ".toml", ".yml", ".yaml") &&
		(syntax.InFolder(s.path, ".claude", ".codex", ".gemini", ".cursor", ".agents", ".devin", ".windsurf", ".vscode") || strings.HasPrefix(s.path, ".github/hooks/") ||
			oneOf(path.Base(s.path), ".mcp.json", "opencode.json", ".pre-commit-config.yaml", "lefthook.yml"))
}

// gateUses lists the places where a file runs loopllm. Their kind survives a change of flags or of the program's path.
func gateUses(s *source) []site {
	const message = "The change stops loopllm from verifying work here."
	if !strings.Contains(string(s.content), "loopllm") {
		return nil
	}
	var uses []site
	runsGate := func(c command) bool {
		return doesWork(c) && strings.Contains(c.String(), "loopllm") && !slices.Contains(c.words, "install")
	}
	if isHostConfig(s) {
		for _, entry := range settingsOf(s) {
			commands := commandsOf(script{text: entry.value})
			if oneOf(entry.name(), "command", "bash", "entry", "run", "args") && slices.ContainsFunc(commands, func(c command) bool { return runsGate(c) && c.mask == "" }) {
				uses = append(uses, site{path: s.path, line: entry.line, message: message, content: entry.key() + " " + entry.value, kind: entry.key()})
			}
		}
	}
	for _, step := range scriptsOf(s) {
		for _, c := range commandsOf(step) {
			isGate := slices.ContainsFunc(c.words, func(word string) bool { return oneOf(word, "audit-gate", "verify", "review-pr") }) || len(c.words) == 1
			if !step.disabled && runsGate(c) && isGate {
				uses = append(uses, site{path: s.path, line: c.line, message: message, content: c.String(), kind: "script"})
			}
		}
	}
	return uses
}
