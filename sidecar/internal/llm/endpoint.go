package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"loopllm/sidecar/internal/plain"
)

// endpoint is a URL that takes and gives JSON. Its errors name the host alone,
// since a path or query may hold a credential.
type endpoint struct {
	url *url.URL
	key string
}

func parseBase(base string) (*url.URL, error) {
	parsed, err := url.Parse(base)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the provider's address is not an http or https URL")
	}
	if parsed.User != nil {
		return nil, errors.New("the provider's URL must not hold a user or password: set critic.key_env")
	}
	return parsed, nil
}

// requiredKey reads a key from the named variable. No name means no key.
func requiredKey(variable string) (string, error) {
	key := strings.TrimSpace(os.Getenv(variable))
	if variable != "" && key == "" {
		return "", fmt.Errorf("the provider needs a key, and %s is not set", variable)
	}
	return key, nil
}

// refusal is an answer whose status is not 200.
type refusal struct {
	host, detail string
	status       int
	retryAfter   string
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s answered %d %s: %s", r.host, r.status, http.StatusText(r.status), r.detail), ": ")
}

const (
	maxAttempts = 3
	maxWait     = 30 * time.Second
	firstWait   = 500 * time.Millisecond
)

// wait says how long to hold off, if another attempt could succeed.
func (r *refusal) wait(attempt int) (time.Duration, bool) {
	switch r.status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		return 0, false
	}
	wait := firstWait << (attempt - 1)
	if seconds, err := strconv.ParseUint(r.retryAfter, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(r.retryAfter); err == nil {
		wait = time.Until(date)
	}
	return wait, attempt < maxAttempts && wait <= maxWait
}

func (e endpoint) post(ctx context.Context, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		err := e.send(ctx, http.MethodPost, body, response)
		var refused *refusal
		if !errors.As(err, &refused) {
			return err
		}
		wait, again := refused.wait(attempt)
		if deadline, limited := ctx.Deadline(); !again || limited && time.Until(deadline) < wait {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (e endpoint) send(ctx context.Context, method string, body []byte, response any) error {
	request, err := http.NewRequestWithContext(ctx, method, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return e.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	// Neither the key nor the user's code may follow a redirect.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
	if err != nil {
		return e.unreachable(err)
	}
	defer answer.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(answer.Body, MaxReplyBytes+1))
	switch {
	case err != nil:
		return e.unreachable(err)
	case answer.StatusCode/100 == 3:
		return &refusal{host: e.url.Host, status: answer.StatusCode, detail: "redirects are not followed; give the final URL"}
	case answer.StatusCode != http.StatusOK:
		return &refusal{host: e.url.Host, status: answer.StatusCode, detail: e.explain(raw), retryAfter: answer.Header.Get("Retry-After")}
	case len(raw) > MaxReplyBytes:
		return fmt.Errorf("%s sent more than %d MiB", e.url.Host, MaxReplyBytes>>20)
	case json.Unmarshal(raw, response) != nil:
		return fmt.Errorf("%s did not send the expected JSON: %s", e.url.Host, e.quote(string(raw)))
	case errorMessage(raw) != "": // OpenRouter reports a failure during generation with status 200
		return fmt.Errorf("%s reported an error: %s", e.url.Host, e.explain(raw))
	}
	return nil
}

func (e endpoint) unreachable(err error) error {
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	return fmt.Errorf("no answer from %s: %s", e.url.Host, e.quote(err.Error()))
}

func (e endpoint) explain(body []byte) string {
	if message := errorMessage(body); message != "" {
		return e.quote(message)
	}
	return e.quote(string(body))
}

// errorMessage reads Ollama's {"error": "…"} and OpenAI's {"error": {"message": "…"}}.
func errorMessage(body []byte) string {
	var envelope struct{ Error any }
	_ = json.Unmarshal(body, &envelope) // any other body has no message
	if fields, ok := envelope.Error.(map[string]any); ok {
		envelope.Error = fields["message"]
	}
	message, _ := envelope.Error.(string)
	return message
}

// quote makes a server's words fit for an error. Some repeat the key they refuse.
func (e endpoint) quote(text string) string {
	for _, private := range []string{e.key, e.url.RawQuery} {
		if private != "" {
			text = strings.ReplaceAll(text, private, "[REDACTED]")
		}
	}
	return oneLine(text)
}

func oneLine(text string) string { return plain.Line(text, 300) }
