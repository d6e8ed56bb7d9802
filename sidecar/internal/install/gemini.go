package install

import "path/filepath"

func gemini(m machine) host {
	// The variable stands for the home folder, not for .gemini.
	dir := filepath.Join(folder("GEMINI_CLI_HOME", m.home), ".gemini")
	settings := lenientJSON(dir, "settings.json")
	return host{
		name: "gemini", title: "Gemini CLI", signs: []string{dir},
		// Its policies split a tool's name at the first underscore after the prefix.
		servers: []serverFile{{config: settings, key: "mcpServers", notInName: "_", extras: func(entry *server, _ launch) {
			// Without this, a headless run hides our tools from the model.
			entry.Trust = true
		}}},
		hooks: &hookFile{
			config: settings, host: "gemini", shell: m.shell(powerShell),
			key: "hooks", grouped: true, prompt: "BeforeAgent", stop: "AfterAgent", limit: handler{Timeout: stopSeconds * 1000},
			offSwitch: []string{"hooksConfig", "enabled"}, off: "false",
		},
		userRules:    []rulesFile{userRules(filepath.Join(dir, "GEMINI.md"), "")},
		projectRules: []rulesFile{projectRules(m.inProject("GEMINI.md"), "")},
		reload:       "Start a new Gemini CLI session, in a folder that it trusts.",
	}
}
