package llm

import (
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"OPENAI_", "OPENROUTER_", "OLLAMA_", "LOOPLLM_CRITIC", "LOOPLLM_PROVIDER", "LOOPLLM_MODEL"} {
			if strings.HasPrefix(name, prefix) {
				os.Unsetenv(name)
			}
		}
	}
	os.Exit(testkit.Main(m))
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	home := testkit.NewFolder(t, testkit.Files{
		"config.yml": "\ufeffcritic:\r\n  provider: openai\r\n  model: a\r\n  url: http://llm.invalid\r\n  key_env: MY_KEY\r\n  timeout: 9s\r\n",
	}).Dir
	want := Settings{Provider: "openai", Model: "a", URL: "http://llm.invalid", KeyEnv: "MY_KEY", Timeout: 9 * time.Second, TokenBudget: DefaultTokenBudget, home: home}
	expect := func(provider, model string) {
		t.Helper()
		if got, err := LoadSettings(home, provider, model); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	expect("", "")
	t.Setenv("LOOPLLM_MODEL", "b")
	t.Setenv("LOOPLLM_CRITIC_REQUIRED", "1")
	t.Setenv("LOOPLLM_CRITIC_TIMEOUT", "1m")
	want.Model, want.Required, want.Timeout = "b", true, time.Minute
	expect("openai", "")
	want.Provider, want.Model, want.URL, want.KeyEnv = "https://other.invalid", "c", "", ""
	expect("https://other.invalid", "c")
	t.Setenv(InsideCriticVariable, "1")
	want.Provider = ProviderNone
	expect("ollama", "c")
}

func TestTheDefaultIsTheAgent(t *testing.T) {
	for _, files := range []testkit.Files{nil, {"config.yml": ""}, {"config.yml": "critic:\n"}} {
		settings, err := LoadSettings(testkit.NewFolder(t, files).Dir, "", "")
		model, newErr := New(settings)
		if err != nil || newErr != nil || model != nil || settings.Provider != ProviderAgent {
			t.Errorf("%v: %+v, %v, %v", files, settings, err, newErr)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for line, want := range map[string]string{
		"colour: a": "line 2: unknown key colour", "timeout: soon": "such as 90s", "token_budget: 5": "at least", "provider: olama": `unknown provider "olama"`,
		"url: http://a.invalid": "need critic.provider", "{provider: openai, key_env: sk-abc}": "not the key itself",
		"provider: ollama": "needs a model", "provider: command": "critic.command", "{provider: openrouter, model: a}": "OPENROUTER_API_KEY is not set",
		"{provider: 'https://u:p@a.invalid', model: a}": "user or password",
	} {
		settings, err := LoadSettings(testkit.NewFolder(t, testkit.Files{"config.yml": "critic:\n  " + line}).Dir, "", "")
		if err == nil {
			_, err = New(settings)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestOllamaAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"": "http://127.0.0.1:11434/", ":9": "http://127.0.0.1:9/", "0.0.0.0": "http://127.0.0.1:11434/", `" box:9 "`: "http://box:9/",
		"http://box": "http://box:80/", "https://box/llm": "https://box:443/llm", "::1": "http://[::1]:11434/", "[::]:9": "http://[::1]:9/", "box:99999": "http://box:11434/",
	} {
		if got := ollamaBase(address); got != want {
			t.Errorf("%q: got %s, want %s", address, got, want)
		}
	}
}

func TestCustomaryKeysStayWithTheirHosts(t *testing.T) {
	for address, want := range map[string]string{
		openAIBase: "OPENAI_API_KEY", openRouterBase: "OPENROUTER_API_KEY", "http://api.openai.com": "", "https://api.openai.com.invalid": "",
	} {
		if server, _ := url.Parse(address); customaryKeyVariable(server) != want {
			t.Errorf("%s: want %q", address, want)
		}
	}
}
