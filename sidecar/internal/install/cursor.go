package install

func cursor(m machine) host {
	dir := m.inHome(".cursor")
	return host{
		name: "cursor", title: "Cursor", signs: []string{dir},
		servers: []serverFile{{config: lenientJSON(dir, "mcp.json"), key: "mcpServers"}},
		hooks: &hookFile{
			config: lenientJSON(dir, "hooks.json"), host: "cursor", shell: m.shell(powerShell), key: "hooks", versioned: true,
			// Its stop event lacks the agent's last words.
			prompt: "beforeSubmitPrompt", response: "afterAgentResponse", stop: "stop", limit: handler{Timeout: stopSeconds},
		},
		// A user's rules are kept in Cursor's settings, not in a file.
		projectRules: []rulesFile{projectRules(m.inProject(".cursor", "rules", "loopllm.mdc"), "---\ndescription: Verify work with PromptLoop\nalwaysApply: true\n---\n")},
		reload:       "Restart Cursor, and see that the server is switched on in its MCP settings.",
	}
}
