package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const viaHost = "mcp_sampling"

// Models is who writes and who judges. Its zero value has neither.
type Models struct {
	writer    llm.Model
	critic    verify.Critic
	via, name string
	timeout   time.Duration
}

// Host is the calling agent's model in its two roles. It is zero if the host lends none.
type Host struct{ Writer, Critic llm.Model }

// ErrNoModel tells a person how to set a model up.
var ErrNoModel = errors.New("no model is set up. Pass --provider ollama, openai or openrouter with --model NAME, " +
	"or set critic.provider and critic.model in ~/.loopllm/config.yml. --provider mock makes an offline dry run")

// ForPerson takes the user's own flags, which may name any provider.
func ForPerson(finder *workspace.Finder, provider, model string) (Models, error) {
	critic, err := verify.LoadCritic(finder, provider, model)
	if settings, _ := critic.Provider(); settings.DryRun {
		return dryRun(), nil
	}
	models := modelsOf(critic, Host{})
	if err == nil && !models.AtHand() {
		err = ErrNoModel
	}
	return models, err
}

// ForAgent lets an agent pick the writer among the providers that the user has
// set up. It cannot replace or switch off the user's critic.
func ForAgent(finder *workspace.Finder, users verify.Critic, asked schema.ChosenModel, host Host) (Models, error) {
	own, _ := users.Provider()
	provider := cmp.Or(string(asked.Provider), own.Provider)
	var models Models
	switch {
	case asked.Provider == schema.ProviderMock, asked.Provider == "" && own.DryRun:
		models = dryRun()
	case provider == llm.ProviderAgent && own.Provider == provider:
		models = modelsOf(users, host)
	case provider == llm.ProviderAgent, provider == llm.ProviderNone: // the agent writes
	case !setUp(provider, own):
		return Models{}, fmt.Errorf("the user has not set up the provider %.40q; leave provider out to use their choice", provider)
	case !isModelName(asked.Model):
		return Models{}, errors.New("model must be a model's name: letters, digits and . _ : / @ + -")
	default:
		if provider == own.Provider {
			asked.Model = cmp.Or(asked.Model, own.Model)
		}
		chosen, err := verify.LoadCritic(finder, provider, asked.Model)
		if err != nil {
			return Models{}, err
		}
		models = modelsOf(chosen, Host{})
	}
	// Its choice also judges, but only where the user has no critic at hand.
	if judge := modelsOf(users, host); judge.AtHand() || !models.judges() {
		models.critic = judge.critic
	}
	return models, nil
}

// setUp is true of a provider whose address, key or command is the user's own doing.
func setUp(provider string, own llm.Settings) bool {
	var sign string
	switch provider {
	case own.Provider:
		return true
	case llm.ProviderOllama:
		sign = os.Getenv("OLLAMA_HOST")
	case llm.ProviderOpenRouter:
		sign = os.Getenv("OPENROUTER_API_KEY")
	case llm.ProviderOpenAI:
		sign = os.Getenv("OPENAI_API_KEY") + os.Getenv("OPENAI_BASE_URL")
	case llm.ProviderCommand:
		sign = own.Command
	}
	return sign != "" && own.Provider != llm.ProviderNone
}

// isModelName keeps a name from becoming a flag or a command where the user's command line uses it.
func isModelName(name string) bool {
	const longest = 200
	return len(name) <= longest && !strings.HasPrefix(name, "-") && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._:/@+-", r)
	})
}

func modelsOf(critic verify.Critic, host Host) Models {
	settings, writer := critic.Provider()
	models := Models{writer: writer, critic: critic, via: settings.Provider, name: settings.Model, timeout: settings.Timeout}
	switch {
	case settings.Provider == llm.ProviderAgent:
		models.writer, models.critic, models.via = host.Writer, critic.OrAgent(host.Critic), viaHost
	case strings.Contains(settings.Provider, "://"):
		models.via = llm.ProviderOpenAI // an address may hold a credential
	}
	return models
}

// AtHand reports whether there is a model to write with.
func (m Models) AtHand() bool { return m.writer != nil }

// UsesHost reports whether the host's model writes or judges.
func (m Models) UsesHost() bool {
	settings, model := m.critic.Provider()
	return model != nil && settings.Provider == llm.ProviderAgent
}

// IsDryRun reports whether the text is the mock's.
func (m Models) IsDryRun() bool { return m.via == string(schema.ProviderMock) }

func (m Models) judges() bool {
	_, model := m.critic.Provider()
	return model != nil
}

func (m Models) executed() schema.Executed {
	if m.IsDryRun() {
		return schema.Executed{Mode: schema.ModeDry, Via: m.via}
	}
	return schema.Executed{Mode: schema.ModeModel, Via: m.via}
}

// Complete asks the writer. A host's model gets the limits of time and size that the others have built in.
func (m Models) Complete(ctx context.Context, prompt llm.Prompt) (llm.Reply, error) {
	if m.via != viaHost {
		return m.writer.Complete(ctx, prompt)
	}
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	reply, err := m.writer.Complete(ctx, prompt)
	if len(reply.Text) > llm.MaxReplyBytes {
		return llm.Reply{}, fmt.Errorf("the host sent more than %d MiB", llm.MaxReplyBytes>>20)
	}
	return reply, err
}

// draft is the text of the writer's reply, and whether a limit of tokens ended it.
func (m Models) draft(ctx context.Context, prompt llm.Prompt) (text string, cutOff bool, err error) {
	reply, err := m.Complete(ctx, prompt)
	if text = strings.ToValidUTF8(withoutThinking(reply.Text), ""); err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("it sent no text")
	}
	return text, reply.CutOff || reply.OutputTokens >= prompt.MaxTokens, err
}
