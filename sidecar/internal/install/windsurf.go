package install

import "path/filepath"

// windsurf has been Devin Desktop since June 2026. Its older agent, Cascade, has a folder of its own.
func windsurf(m machine) host {
	devin, cascade := m.dotConfig("devin"), m.inHome(".codeium", "windsurf")
	h := host{
		name: "windsurf", title: "Windsurf (Devin Desktop)", signs: []string{devin, cascade},
		projectRules: []rulesFile{projectRules(m.inProject("AGENTS.md"), "")},
		reload:       "Restart Windsurf or Devin Desktop.",
	}
	if exists(cascade) {
		h.servers = []serverFile{{config: lenientJSON(cascade, "mcp_config.json"), key: "mcpServers"}}
		h.userRules = []rulesFile{userRules(filepath.Join(cascade, "memories", "global_rules.md"), "")}
		h.limit = "No hook can hold Cascade at the end of a turn, so it is verified only when it calls the tools."
	}
	if exists(devin) || !exists(cascade) {
		h.servers = append(h.servers, serverFile{config: lenientJSON(devin, "mcp_config.json"), key: "mcpServers"})
		h.userRules = append(h.userRules, userRules(filepath.Join(devin, "AGENTS.md"), ""))
		h.hooks = &hookFile{
			config: lenientJSON(devin, "config.json"), host: "windsurf", shell: m.shell(gitBash),
			key: "hooks", grouped: true, prompt: "UserPromptSubmit", stop: "Stop", limit: handler{Timeout: stopSeconds},
		}
	}
	return h
}
