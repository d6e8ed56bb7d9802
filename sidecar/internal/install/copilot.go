package install

import "path/filepath"

func copilot(m machine) host {
	dir := copilotHome(m)
	return host{
		name: "copilot", title: "Copilot CLI", signs: []string{dir},
		servers: []serverFile{{config: lenientJSON(dir, "mcp-config.json"), key: "mcpServers", extras: func(entry *server, _ launch) {
			entry.Type, entry.Tools = "stdio", []string{"*"}
		}}},
		hooks:        copilotHooks(m),
		userRules:    []rulesFile{userRules(filepath.Join(dir, "copilot-instructions.md"), "")},
		projectRules: copilotProjectRules(m),
		reload:       "Start a new Copilot CLI session.",
	}
}

func copilotHome(m machine) string { return folder("COPILOT_HOME", m.inHome(".copilot")) }

// copilotHooks are read by VS Code too.
func copilotHooks(m machine) *hookFile {
	return &hookFile{
		config: lenientJSON(copilotHome(m), "hooks", "loopllm.json"), host: "copilot", shell: m.shell(powerShell),
		key: "hooks", versioned: true, prompt: "userPromptSubmitted", stop: "agentStop", limit: handler{TimeoutSec: stopSeconds},
	}
}

const appliesEverywhere = "---\napplyTo: \"**\"\n---\n"

func copilotProjectRules(m machine) []rulesFile {
	return []rulesFile{projectRules(m.inProject(".github", "instructions", "loopllm.instructions.md"), appliesEverywhere)}
}
