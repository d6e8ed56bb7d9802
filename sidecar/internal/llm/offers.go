package llm

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"mvdan.cc/sh/v3/syntax"
)

// Offer is a critic that this machine already has.
type Offer struct {
	Title string
	// Caveat is what could not be switched off.
	Caveat   string
	Settings Settings
	// policy is a file that its command needs.
	policy string
}

// Offers finds agent CLIs and Ollama's models. There are none once the user has made a choice.
func Offers(ctx context.Context, home string) []Offer {
	chosen := Settings{Timeout: DefaultTimeout, TokenBudget: DefaultTokenBudget}
	if chosen.readFile(filepath.Join(home, "config.yml")) != nil || chosen.readEnvironment() != nil || chosen.Provider != "" || chosen.Command != "" {
		return nil
	}
	return append(cliOffers(home), ollamaOffers(ctx)...)
}

// Accept makes it the user's critic.
func (o Offer) Accept(home string) error {
	if o.policy != "" {
		if err := os.MkdirAll(home, 0o700); err != nil {
			return err
		}
		if err := atomic.WriteFile(o.policy, strings.NewReader(geminiPolicy)); err != nil {
			return err
		}
	}
	return SaveCritic(home, o.Settings)
}

// geminiPolicy stands in for a flag that Gemini CLI lacks. One tool stays, so that
// its request has no empty list of functions. A critic's folder has nothing in it to list.
const geminiPolicy = `# Keeps Gemini CLI from using tools while it is PromptLoop's critic.
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "list_directory"
decision = "allow"
priority = 999
`

// cliOffers give each CLI the flags that take its tools and MCP servers away.
func cliOffers(home string) []Offer {
	var offers []Offer
	add := func(program string, offer Offer, arguments string) {
		// By its full path, because an editor's PATH is not a terminal's.
		if path, err := exec.LookPath(program); err == nil {
			offer.Settings = Settings{Provider: ProviderCommand, Command: quoted(path) + " " + arguments}
			offers = append(offers, offer)
		}
	}
	add("claude", Offer{Title: "Claude Code"}, `-p --tools "" --strict-mcp-config --no-session-persistence`)

	codex, arguments := Offer{Title: "Codex"}, "exec --skip-git-repo-check --ephemeral --sandbox read-only -c web_search=disabled"
	for _, feature := range []string{"shell_tool", "multi_agent", "apps", "plugins", "view_image", "goals"} {
		arguments += " -c features." + feature + "=false"
	}
	if codexHasOwnProvider() {
		codex.Caveat = "(its MCP servers stay on: your model provider is in the same file)"
	} else {
		arguments += " --ignore-user-config"
	}
	add("codex", codex, arguments+" -")

	policy := filepath.Join(home, "gemini-critic.toml")
	add("gemini", Offer{Title: "Gemini CLI", policy: policy}, "--skip-trust --extensions none --allowed-mcp-server-names none --policy "+quoted(policy))
	add("copilot", Offer{Title: "Copilot CLI"}, "--silent --available-tools none --disable-builtin-mcps --no-custom-instructions --no-ask-user")
	return offers
}

// codexHasOwnProvider is true if Codex, without its config, would send the diff somewhere else.
func codexHasOwnProvider() bool {
	home, _ := os.UserHomeDir()
	config, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"))
	return bytes.Contains(config, []byte("model_provider")) || bytes.Contains(config, []byte("base_url"))
}

func quoted(path string) string {
	if runtime.GOOS == "windows" {
		return `"` + path + `"`
	}
	word, _ := syntax.Quote(path, syntax.LangPOSIX) // fails only on control characters
	return word
}

// ollamaOffers calls no address unless there is a sign of Ollama.
func ollamaOffers(ctx context.Context) []Offer {
	address := os.Getenv("OLLAMA_HOST")
	if _, err := exec.LookPath("ollama"); err != nil && address == "" {
		return nil
	}
	models, _ := OllamaModels(ctx, Settings{}) // one that is not running has nothing to offer
	models = slices.DeleteFunc(models, func(model string) bool { return strings.Contains(model, "embed") })
	const most = 5
	var offers []Offer
	for _, model := range models[:min(len(models), most)] {
		// The address is saved, because hosts strip the environment.
		offers = append(offers, Offer{Title: model + " in Ollama", Settings: Settings{Provider: ProviderOllama, Model: model, URL: address}})
	}
	return offers
}
