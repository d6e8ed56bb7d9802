package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const (
	openAIBase     = "https://api.openai.com/v1"
	openRouterBase = "https://openrouter.ai/api/v1"
)

// chat speaks OpenAI's chat completions protocol.
type chat struct {
	endpoint
	model string
}

func newOpenRouter(settings Settings) (Model, error) {
	settings.URL = cmp.Or(settings.URL, openRouterBase)
	settings.KeyEnv = cmp.Or(settings.KeyEnv, "OPENROUTER_API_KEY")
	return newOpenAI(settings)
}

func newOpenAI(settings Settings) (Model, error) {
	if isURL(settings.Provider) {
		settings.URL = settings.Provider
	}
	base, err := parseBase(cmp.Or(settings.URL, os.Getenv("OPENAI_BASE_URL"), openAIBase))
	if err != nil {
		return nil, err
	}
	key, err := requiredKey(cmp.Or(settings.KeyEnv, customaryKeyVariable(base)))
	if err != nil {
		return nil, err
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions") + "/chat/completions"
	return chat{endpoint{base, key}, settings.Model}, nil
}

// customaryKeyVariable names the key that is meant for a server, if any.
// OPENAI_API_KEY belongs to OPENAI_BASE_URL when that is set.
func customaryKeyVariable(server *url.URL) string {
	serves := func(base string) bool {
		parsed, err := url.Parse(base)
		return err == nil && parsed.Scheme == server.Scheme && strings.EqualFold(parsed.Host, server.Host)
	}
	switch own := os.Getenv("OPENAI_BASE_URL"); {
	case own == "" && serves(openAIBase), serves(own) && os.Getenv("OPENAI_API_KEY") != "":
		return "OPENAI_API_KEY"
	case serves(openRouterBase):
		return "OPENROUTER_API_KEY"
	}
	return ""
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func messages(prompt Prompt) []message {
	if prompt.System == "" {
		return []message{{"user", prompt.User}}
	}
	return []message{{"system", prompt.System}, {"user", prompt.User}}
}

type chatRequest struct {
	Model               string    `json:"model"`
	Messages            []message `json:"messages"`
	Temperature         *float64  `json:"temperature,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
}

type chatResponse struct {
	Model   string
	Choices []struct {
		Message      message
		FinishReason string `json:"finish_reason"`
		Error        struct{ Message string }
	}
	Usage struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
	}
}

func (c chat) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	request := chatRequest{Model: c.model, Messages: messages(prompt), Temperature: new(float64), MaxTokens: prompt.MaxTokens}
	var response chatResponse
	err := c.post(ctx, request, &response)
	if wantsReasoningParameters(err) {
		request.Temperature, request.MaxTokens, request.MaxCompletionTokens = nil, 0, prompt.MaxTokens
		err = c.post(ctx, request, &response)
	}
	if err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, fmt.Errorf("%s sent no choices", c.url.Host)
	}
	choice := response.Choices[0]
	if choice.Error.Message != "" {
		return Reply{}, fmt.Errorf("%s reported an error: %s", c.url.Host, c.quote(choice.Error.Message))
	}
	if choice.Message.Content == "" {
		return Reply{}, fmt.Errorf("%s sent no text (finish reason %q)", c.url.Host, c.quote(choice.FinishReason))
	}
	return Reply{
		Text: choice.Message.Content, Model: cmp.Or(response.Model, c.model), CutOff: choice.FinishReason == "length",
		InputTokens: response.Usage.PromptTokens, OutputTokens: response.Usage.CompletionTokens,
	}, nil
}

// wantsReasoningParameters knows the refusal of models that take neither
// max_tokens nor a temperature. Many other servers know only those two.
func wantsReasoningParameters(err error) bool {
	var refused *refusal
	return errors.As(err, &refused) && refused.status == http.StatusBadRequest &&
		(strings.Contains(refused.detail, "max_completion_tokens") || strings.Contains(refused.detail, "temperature"))
}
