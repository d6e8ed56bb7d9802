package llm

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// ollama speaks Ollama's own protocol, the only one that can size the context window.
type ollama struct {
	endpoint
	model string
}

func newOllama(settings Settings) (Model, error) {
	base, err := parseBase(ollamaBase(cmp.Or(settings.URL, os.Getenv("OLLAMA_HOST"))))
	if err != nil {
		return nil, err
	}
	key, err := requiredKey(settings.KeyEnv)
	if err != nil {
		return nil, err
	}
	return ollama{endpoint{base.JoinPath("api", "chat"), key}, settings.Model}, nil
}

// ollamaBase completes an address in which scheme, host, port and path are all optional.
func ollamaBase(address string) string {
	address = strings.Trim(address, "\"' \t\r\n")
	if address == "ollama.com" {
		address = "https://ollama.com"
	}
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme, rest = "http", address
	}
	authority, path, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = strings.Trim(authority, "[]")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = "11434"
		if hasScheme {
			port = map[string]string{"http": "80", "https": "443"}[scheme]
		}
	}
	// The variable is also where the server listens, and Windows cannot dial "everywhere".
	switch host {
	case "", "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	return scheme + "://" + net.JoinHostPort(host, port) + "/" + path
}

// contextWindow errs on the large side, and moves in steps because each new
// size makes Ollama load the model again.
func contextWindow(prompt Prompt) int {
	const bytesPerToken, step = 2, 8192
	needed := (len(prompt.System)+len(prompt.User))/bytesPerToken + prompt.MaxTokens
	return (needed/step + 1) * step
}

func (o ollama) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	window := contextWindow(prompt)
	options := map[string]int{"num_ctx": window, "temperature": 0}
	if prompt.MaxTokens > 0 {
		options["num_predict"] = prompt.MaxTokens
	}
	request := map[string]any{
		"model": o.model, "messages": messages(prompt), "options": options, "stream": false,
		"truncate": false, "shift": false, // an error, rather than a prompt cut in silence
	}
	var response struct {
		Model           string
		Message         message
		DoneReason      string `json:"done_reason"`
		PromptEvalCount int    `json:"prompt_eval_count"`
		EvalCount       int    `json:"eval_count"`
	}
	if err := o.post(ctx, request, &response); err != nil {
		return Reply{}, err
	}
	if response.PromptEvalCount >= window { // older servers ignore "truncate"
		return Reply{}, fmt.Errorf("%s cut the prompt to %d tokens: lower critic.token_budget", o.url.Host, window)
	}
	if response.Message.Content == "" {
		return Reply{}, fmt.Errorf("%s sent no text (finish reason %q)", o.url.Host, o.quote(response.DoneReason))
	}
	return Reply{
		Text: response.Message.Content, Model: cmp.Or(response.Model, o.model),
		InputTokens: response.PromptEvalCount, OutputTokens: response.EvalCount,
	}, nil
}
