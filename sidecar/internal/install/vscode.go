package install

import "path/filepath"

func vscode(m machine) host {
	dir := m.appData("Code")
	return host{
		name: "vscode", title: "VS Code", signs: []string{dir}, samples: true,
		// The local agent reads the profile's file, and VS Code forwards its servers to the Copilot one.
		servers:      []serverFile{{config: lenientJSON(dir, "User", "mcp.json"), key: "servers", extras: stdio}},
		hooks:        copilotHooks(m),
		userRules:    []rulesFile{userRules(filepath.Join(copilotHome(m), "instructions", "loopllm.instructions.md"), appliesEverywhere)},
		projectRules: copilotProjectRules(m),
		reload:       "Reload the VS Code window, and trust the server when it asks.",
	}
}
