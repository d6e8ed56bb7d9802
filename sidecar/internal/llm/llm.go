// Package llm asks a language model one question, through the provider that
// the user set up.
package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Prompt is one question. A MaxTokens of zero leaves the limit to the provider.
type Prompt struct {
	System, User string
	MaxTokens    int
}

// Reply is a model's answer. Token counts are zero when the provider gives none.
type Reply struct {
	Text, Model               string
	InputTokens, OutputTokens int
	// CutOff means that a limit of tokens ended the text, and not the model.
	CutOff bool
}

// Model answers prompts.
type Model interface {
	Complete(ctx context.Context, prompt Prompt) (Reply, error)
}

// The providers. An http or https URL also names one: an OpenAI-compatible server.
const (
	ProviderAgent      = "agent"
	ProviderNone       = "none"
	ProviderOllama     = "ollama"
	ProviderOpenRouter = "openrouter"
	ProviderOpenAI     = "openai"
	ProviderCommand    = "command"
	ProviderEditor     = "editor"
)

// MaxReplyBytes bounds what is read from any provider.
const MaxReplyBytes = 1 << 20

// New returns the model that the settings name. It is nil for "none", and for
// "agent", whose model only the MCP server can reach.
func New(settings Settings) (Model, error) {
	if hasNoModel(settings.Provider) {
		return nil, nil
	}
	build, err := builder(settings.Provider)
	if err != nil {
		return nil, err
	}
	if settings.Model == "" && settings.Provider != ProviderCommand {
		return nil, errors.New("the provider needs a model: pass --model, or set LOOPLLM_MODEL or critic.model")
	}
	model, err := build(settings)
	if err != nil {
		return nil, err
	}
	if settings.Timeout <= 0 {
		settings.Timeout = DefaultTimeout
	}
	return timed{model, settings.Timeout}, nil
}

// CheckProvider is an error for a name that is neither empty nor a provider's.
func CheckProvider(provider string) error {
	if hasNoModel(provider) {
		return nil
	}
	_, err := builder(provider)
	return err
}

func hasNoModel(provider string) bool {
	return provider == "" || provider == ProviderAgent || provider == ProviderNone
}

func builder(provider string) (func(Settings) (Model, error), error) {
	switch {
	case provider == ProviderOllama:
		return newOllama, nil
	case provider == ProviderOpenRouter:
		return newOpenRouter, nil
	case provider == ProviderOpenAI, isURL(provider):
		return newOpenAI, nil
	case provider == ProviderCommand:
		return newCommand, nil
	case provider == ProviderEditor:
		return newEditor, nil
	}
	return nil, fmt.Errorf("unknown provider %q: use agent, none, ollama, openrouter, openai, command, editor or an http(s) URL", provider)
}

func isURL(provider string) bool {
	return strings.HasPrefix(provider, "http://") || strings.HasPrefix(provider, "https://")
}

// timed puts one limit on a whole call, retries included.
type timed struct {
	model Model
	limit time.Duration
}

func (t timed) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	reply, err := t.model.Complete(limited, prompt)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case limited.Err() != nil:
		return Reply{}, fmt.Errorf("timed out after %s: %w", t.limit, limited.Err())
	}
	return Reply{}, err
}
