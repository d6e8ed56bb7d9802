package llm

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// ollama speaks Ollama's own protocol, the only one that can size the context window.
type ollama struct {
	endpoint
	model string
}

func newOllama(settings Settings) (Model, error) {
	chat, err := ollamaEndpoint(settings, "chat")
	if err != nil {
		return nil, err
	}
	return ollama{chat, settings.Model}, nil
}

func ollamaEndpoint(settings Settings, name string) (endpoint, error) {
	base, err := parseBase(ollamaBase(cmp.Or(settings.URL, os.Getenv("OLLAMA_HOST"))))
	if err != nil {
		return endpoint{}, err
	}
	key, err := requiredKey(settings.KeyEnv)
	return endpoint{base.JoinPath("api", name), key}, err
}

// OllamaModels lists the models that an Ollama has. It waits two seconds at most.
func OllamaModels(ctx context.Context, settings Settings) ([]string, error) {
	tags, err := ollamaEndpoint(settings, "tags")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var listed struct{ Models []struct{ Name string } }
	err = tags.send(ctx, http.MethodGet, nil, &listed)
	names := make([]string, len(listed.Models))
	for i, model := range listed.Models {
		names[i] = model.Name
	}
	return names, err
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
		Text: response.Message.Content, Model: cmp.Or(response.Model, o.model), CutOff: response.DoneReason == "length",
		InputTokens: response.PromptEvalCount, OutputTokens: response.EvalCount,
	}, nil
}
