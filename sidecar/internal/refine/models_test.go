package refine

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// No model is called here: only the choice is looked at.
func TestAnAgentPicksOnlyWhatTheUserSetUp(t *testing.T) {
	const command = "critic: {command: my-model, model: own}"
	for _, c := range []struct {
		config, flag, variable, provider, model string
		writer, critic, problem                 string
	}{
		{config: command, writer: "command own", critic: "command own"},
		{config: command, model: "org/other:7b", writer: "command org/other:7b", critic: "command own"},
		{config: command, variable: "OLLAMA_HOST", provider: "ollama", model: "m", writer: "ollama m", critic: "command own"},
		{config: command, provider: "mock", writer: "mock", critic: "command own"},
		{config: command, provider: "none", critic: "command own"},
		{config: command, provider: "agent", critic: "command own"},
		{variable: "OPENROUTER_API_KEY", provider: "openrouter", model: "m", writer: "openrouter m", critic: "openrouter m"},
		{provider: "mock", writer: "mock"},
		{flag: "mock", writer: "mock"},
		{config: command, flag: "mock", writer: "mock", critic: "command own"},
		{config: command, flag: "mock", provider: "command", writer: "command own", critic: "command own"},
		{variable: "OPENAI_API_KEY"},
		{config: command, model: "m --flag", problem: "a model's name"},
		{config: command, model: "-m", problem: "a model's name"},
		{variable: "OPENAI_API_KEY", provider: "http://127.0.0.1:1/v1", model: "m", problem: "not set up"},
		{config: "critic: {provider: none}", variable: "OPENAI_API_KEY", provider: "openai", model: "m", problem: "not set up"},
		{provider: "ollama", model: "m", problem: "not set up"},
		{provider: "command", problem: "not set up"},
		{provider: "editor", model: "m", problem: "not set up"},
	} {
		for _, name := range strings.Fields("OLLAMA_HOST OPENAI_API_KEY OPENAI_BASE_URL OPENROUTER_API_KEY LOOPLLM_PROVIDER LOOPLLM_MODEL LOOPLLM_CRITIC LOOPLLM_CRITIC_COMMAND") {
			t.Setenv(name, map[string]string{c.variable: "set"}[name])
		}
		finder := workspace.NewFinderAt(testkit.NewFolder(t, testkit.Files{"config.yml": c.config}).Dir)
		users, err := verify.LoadCritic(finder, c.flag, "")
		if err != nil {
			t.Fatal(err)
		}
		models, err := ForAgent(finder, users, schema.ChosenModel{Provider: schema.ProviderName(c.provider), Model: c.model}, Host{})
		if (err != nil) != (c.problem != "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v: %v", c, err)
		}
		var writer, critic string
		if models.AtHand() {
			writer = strings.TrimSpace(models.via + " " + models.name)
		}
		if settings, model := models.critic.Provider(); model != nil {
			critic = settings.Provider + " " + settings.Model
		}
		if writer != c.writer || critic != c.critic {
			t.Errorf("%+v: %q writes and %q judges", c, writer, critic)
		}
	}
}
