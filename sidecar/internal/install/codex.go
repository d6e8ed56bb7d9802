package install

import (
	"path/filepath"

	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/llm"
)

func codex(m machine) host {
	dir := folder("CODEX_HOME", m.inHome(".codex"))
	return host{
		name: "codex", title: "Codex", signs: []string{dir},
		servers: []serverFile{{
			config: config{path: filepath.Join(dir, "config.toml"), format: document.TOML{}}, key: "mcp_servers", extras: codexExtras,
		}},
		hooks: &hookFile{
			config: strictJSON(dir, "hooks.json"), host: "codex", shell: m.shell(powerShell),
			key: "hooks", grouped: true, prompt: "UserPromptSubmit", stop: "Stop", limit: handler{Timeout: stopSeconds},
		},
		userRules:    []rulesFile{userRules(filepath.Join(dir, "AGENTS.override.md"), ""), userRules(filepath.Join(dir, "AGENTS.md"), "")},
		projectRules: []rulesFile{projectRules(m.inProject("AGENTS.override.md"), ""), projectRules(m.inProject("AGENTS.md"), "")},
		reload:       "Start a new Codex session.",
		approveHooks: "Type /hooks in Codex and approve the loopllm hooks: until then it skips them without a word.",
	}
}

func codexExtras(entry *server, l launch) {
	// Without this, `codex exec` refuses every tool that is not read-only.
	entry.Approval = "approve"
	entry.ToolTimeout = stopSeconds
	// Codex hands a server only the variables that its entry names.
	entry.Forward = append([]string{"LOOPLLM_HOME", llm.InsideCriticVariable}, map[string][]string{
		llm.ProviderOllama: {"OLLAMA_HOST"}, llm.ProviderOpenAI: {"OPENAI_API_KEY", "OPENAI_BASE_URL"}, llm.ProviderOpenRouter: {"OPENROUTER_API_KEY"},
	}[l.provider]...)
}
