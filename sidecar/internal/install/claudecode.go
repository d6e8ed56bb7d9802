package install

import (
	"path/filepath"
)

func claudeCode(m machine) host {
	dir := folder("CLAUDE_CONFIG_DIR", m.inHome(".claude"))
	state := strictJSON(folder("CLAUDE_CONFIG_DIR", m.home), ".claude.json")
	shared := strictJSON(m.project, ".mcp.json")
	shared.committed = true
	own := projectRules(m.inProject("CLAUDE.md"), "")
	return host{
		name: "claude-code", title: "Claude Code", signs: []string{dir, state.path},
		servers:        []serverFile{{config: state, key: "mcpServers", extras: stdio}},
		projectServers: &serverFile{config: shared, key: "mcpServers", extras: stdio},
		hooks: &hookFile{
			config: strictJSON(dir, "settings.json"), host: "claude-code", shell: m.shell(gitBash),
			key: "hooks", grouped: true, prompt: "UserPromptSubmit", stop: "Stop", limit: handler{Timeout: stopSeconds},
			offSwitch: []string{"disableAllHooks"}, off: "true",
		},
		userRules: []rulesFile{userRules(filepath.Join(dir, "CLAUDE.md"), "")},
		// It reads AGENTS.md only while there is no CLAUDE.md, so a new one would hide the project's rules.
		projectRules: []rulesFile{own, projectRules(m.inProject(".claude", "CLAUDE.md"), ""), projectRules(m.inProject("AGENTS.md"), ""), own},
		reload:       "Start a new Claude Code session.",
	}
}
