package install

import "path/filepath"

func antigravity(m machine) host {
	dir := m.inHome(".gemini", "config")
	h := host{
		name: "antigravity", title: "Antigravity", signs: []string{dir, m.appData("Antigravity")},
		servers: []serverFile{{config: strictJSON(dir, "mcp_config.json"), key: "mcpServers"}},
		hooks: &hookFile{
			config: strictJSON(dir, "hooks.json"), host: "antigravity", shell: m.shell(cmdExe),
			// Each top-level key names a set of hooks. No event marks a turn: this one precedes each model call.
			key: "loopllm", prompt: "PreInvocation", stop: "Stop", limit: handler{Timeout: stopSeconds},
		},
		userRules:    []rulesFile{userRules(m.inHome(".gemini", "GEMINI.md"), "")},
		projectRules: []rulesFile{projectRules(m.inProject("AGENTS.md"), "")},
		reload:       "Restart Antigravity.",
	}
	// Before they shared one, the editor and the CLI each had a file.
	for _, name := range []string{"antigravity", "antigravity-cli"} {
		older := strictJSON(m.inHome(".gemini", name), "mcp_config.json")
		h.signs = append(h.signs, filepath.Dir(older.path))
		if exists(older.path) {
			h.servers = append(h.servers, serverFile{config: older, key: "mcpServers"})
		}
	}
	return h
}
