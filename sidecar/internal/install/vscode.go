package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

func vscode(m machine) host {
	dir := m.appData("Code")
	return host{
		name: "vscode", title: "VS Code", signs: []string{dir}, samples: true,
		// The local agent reads the profile's file, and VS Code forwards its servers to the Copilot one.
		servers:      []serverFile{{config: lenientJSON(dir, "User", "mcp.json"), key: "servers", extras: stdio}},
		extensions:   []string{m.inHome(".vscode", "extensions"), m.inHome(".vscode-server", "extensions")},
		hooks:        copilotHooks(m),
		userRules:    []rulesFile{userRules(filepath.Join(copilotHome(m), "instructions", "loopllm.instructions.md"), appliesEverywhere)},
		projectRules: copilotProjectRules(m),
		reload:       "Reload the VS Code window, and trust the server when it asks.",
	}
}

// hasExtension tells ours from the Python tool's, whose name goes on with a word.
func (h host) hasExtension() bool {
	return slices.ContainsFunc(h.extensions, func(folder string) bool {
		found, _ := fs.Glob(os.DirFS(folder), "loopllm.loopllm-[0-9]*") // the pattern is sound
		return len(found) > 0
	})
}
