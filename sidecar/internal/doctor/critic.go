package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/runner"
)

// critics examines the user's critic, and each other one that a host's entry names.
func (v *visit) critics(ctx context.Context, setups []install.Setup) {
	type flags struct{ provider, model string }
	var choices []flags
	users := map[flags][]install.Setup{}
	for _, setup := range setups {
		for _, server := range setup.Servers {
			choice := flags{server.Provider, server.Model}
			// A repository does not get to pick an address for us to call.
			if server.Committed || server.Python {
				continue
			}
			if users[choice] = append(users[choice], setup); !slices.Contains(choices, choice) {
				choices = append(choices, choice)
			}
		}
	}
	if len(choices) == 0 {
		choices = []flags{{}}
	}
	for _, choice := range choices {
		name := "critic"
		if len(choices) > 1 {
			name += " of " + hostNames(users[choice])
		}
		settings, err := llm.LoadSettings(string(v.Finder.Home()), choice.provider, choice.model)
		if err == nil {
			_, err = llm.New(settings)
		}
		if err != nil {
			v.fail(name, err.Error(), "Correct that setting. The critic's are in "+v.configFile()+".")
		} else {
			v.critic(ctx, name, settings, users[choice])
		}
	}
}

func hostNames(setups []install.Setup) string {
	var names []string
	for _, setup := range setups {
		names = append(names, setup.Name)
	}
	return strings.Join(slices.Compact(names), ", ")
}

func (v *visit) configFile() string { return filepath.Join(string(v.Finder.Home()), "config.yml") }

// critic sends no prompt, which would cost money.
func (v *visit) critic(ctx context.Context, name string, settings llm.Settings, users []install.Setup) {
	switch settings.Provider {
	case llm.ProviderAgent, llm.ProviderNone:
		v.noCritic(name, settings, users)
	case llm.ProviderCommand:
		found, missing := runner.Programs(settings.Command, os.TempDir(), os.Environ())
		if len(missing) > 0 {
			v.fail(name, "Its command needs "+strings.Join(missing, ", ")+", which was not found.", "Install it, or correct critic.command in "+v.configFile()+".")
		} else {
			v.ok(name, "Channel B is on, through "+cmp.Or(strings.Join(found, ", "), "a command"))
		}
	case llm.ProviderOllama:
		v.ollama(ctx, name, settings)
	default:
		v.ok(name, "Channel B is on, with "+settings.Model+". Its server was not called.")
	}
}

func (v *visit) noCritic(name string, settings llm.Settings, users []install.Setup) {
	detail := "Channel B is off: no critic is set, so only the checks and the static rules judge a change."
	if samplers := slices.DeleteFunc(slices.Clone(users), func(setup install.Setup) bool { return !setup.Samples }); len(samplers) > 0 && settings.Provider == llm.ProviderAgent {
		detail = "Channel B is off, except for tool calls in " + hostNames(samplers) + ", which may lend its model."
	}
	fix := "Run `loopllm init` in a terminal, which offers an installed agent CLI or Ollama, or set critic.provider in " + v.configFile() + "."
	switch {
	case settings.Required:
		v.fail(name, detail+" One is required, so nothing can be verified without it.", fix)
	case settings.Provider == llm.ProviderNone:
		v.ok(name, "Channel B is off, as the provider none asks.")
	default:
		v.warn(name, detail, fix)
	}
}

func (v *visit) ollama(ctx context.Context, name string, settings llm.Settings) {
	models, err := llm.OllamaModels(ctx, settings)
	switch {
	case err != nil:
		v.fail(name, err.Error(), "Start Ollama with `ollama serve`, or correct OLLAMA_HOST or critic.url.")
	case !slices.ContainsFunc(models, func(model string) bool {
		return strings.EqualFold(model, settings.Model) || strings.EqualFold(model, settings.Model+":latest")
	}):
		v.fail(name, "Ollama does not have "+settings.Model+".", "Run `ollama pull "+settings.Model+"`.")
	default:
		v.ok(name, "Channel B is on, with "+settings.Model+" in Ollama")
	}
}
