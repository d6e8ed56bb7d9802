package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const completion = `{"model":"m-1","choices":[{"message":{"role":"assistant","content":"hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":7,"completion_tokens":2}}`

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func ask(t *testing.T, settings Settings, user string) (Reply, error) {
	t.Helper()
	settings.Model = "m"
	model, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return model.Complete(t.Context(), Prompt{System: "rules", User: user, MaxTokens: 50})
}

func TestChatCompletionsAndWhoGetsWhichKey(t *testing.T) {
	var authorization atomic.Value
	handler := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		want := `{"model":"m","messages":[{"role":"system","content":"rules"},{"role":"user","content":"q"}],"temperature":0,"max_tokens":50}`
		if r.URL.Path != "/v1/chat/completions" || string(body) != want {
			t.Errorf("%s: %s", r.URL, body)
		}
		authorization.Store(r.Header.Get("Authorization"))
		fmt.Fprint(w, completion)
	}
	own, other := serve(t, handler)+"/v1", serve(t, handler)+"/v1/"
	t.Setenv("OPENAI_BASE_URL", own)
	t.Setenv("OPENAI_API_KEY", "first")
	t.Setenv("OPENROUTER_API_KEY", "second")
	t.Setenv("MY_KEY", "third")
	for settings, want := range map[Settings]string{
		{Provider: "openai"}: "Bearer first", {Provider: "openrouter", URL: other}: "Bearer second", {Provider: other, KeyEnv: "MY_KEY"}: "Bearer third",
		{Provider: other + "chat/completions"}: "", {Provider: "openai", URL: other}: "",
	} {
		reply, err := ask(t, settings, "q")
		if err != nil || reply != (Reply{"hi", "m-1", 7, 2, false}) || authorization.Load() != want {
			t.Errorf("%+v: %+v, %v, sent %q", settings, reply, err, authorization.Load())
		}
	}
}

func TestAReasoningModelIsAskedAgainInItsOwnTerms(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.HasSuffix(string(body), `}],"max_completion_tokens":50}`) {
			http.Error(w, `{"error":{"message":"Use 'max_completion_tokens' instead."}}`, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, completion)
	})
	if reply, err := ask(t, Settings{Provider: address}, "q"); err != nil || reply.Text != "hi" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestOllamaGetsAWindowThatHoldsThePrompt(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Stream, Truncate *bool
			Messages         []message
			Options          map[string]int
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.URL.Path != "/api/chat" || *request.Stream || *request.Truncate {
			t.Errorf("%s: %+v, %v", r.URL, request, err)
		}
		tokens := min(strings.Count(request.Messages[1].Content, "x"), request.Options["num_ctx"])
		fmt.Fprintf(w, `{"model":"m:8b","message":{"role":"assistant","content":"hi"},"done":true,"prompt_eval_count":%d,"eval_count":2}`, tokens)
	})
	t.Setenv("OLLAMA_HOST", strings.TrimPrefix(address, "http://"))
	if reply, err := ask(t, Settings{Provider: "ollama"}, strings.Repeat("x  ", 20_000)); err != nil || reply != (Reply{"hi", "m:8b", 20_000, 2, false}) {
		t.Errorf("%+v, %v", reply, err)
	}
	if _, err := ask(t, Settings{Provider: "ollama"}, strings.Repeat("x", 20_000)); err == nil || !strings.Contains(err.Error(), "cut the prompt") {
		t.Errorf("got %v", err)
	}
}

func TestBadAnswers(t *testing.T) {
	const key = "not-a-real-key"
	t.Setenv("MY_KEY", key)
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for _, c := range []struct {
		status                 int
		retryAfter, body, want string
		calls                  int32
	}{
		{429, "0", `{"error":{"message":"slow down"}}`, "429 Too Many Requests: slow down", 3},
		{429, "3600", "", "429", 1},
		{503, "Mon, 02 Jan 2006 15:04:05 GMT", "", "503", 3},
		{500, "", `{"error":"out of memory"}`, "500 Internal Server Error: out of memory", 1},
		{401, "", `{"error":{"message":"bad key ` + key + `"}}`, "bad key [REDACTED]", 1},
		{307, "", "", "redirects are not followed", 1},
		{200, "", "<html>\x1b[2J", "expected JSON: <html> [2J", 1},
		{200, "", `{"error":{"code":502,"message":"upstream died"}}`, "upstream died", 1},
		{200, "", "{}", "sent no", 1},
		{200, "", strings.Repeat(" ", 2<<20), "more than 1 MiB", 1},
	} {
		for _, provider := range []string{"openai", "ollama"} {
			var calls atomic.Int32
			address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				calls.Add(1)
				w.Header().Set("Retry-After", c.retryAfter)
				w.Header().Set("Location", elsewhere)
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			})
			_, err := ask(t, Settings{Provider: provider, URL: address, KeyEnv: "MY_KEY"}, "q")
			if err == nil || !strings.Contains(err.Error(), c.want) || calls.Load() != c.calls {
				t.Errorf("%s, %s: %v after %d calls", provider, c.want, err, calls.Load())
			}
		}
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	var calls atomic.Int32
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		fmt.Fprint(w, completion)
	})
	started := time.Now()
	if reply, err := ask(t, Settings{Provider: address}, "q"); err != nil || reply.Text != "hi" || time.Since(started) < time.Second {
		t.Errorf("%+v, %v after %s", reply, err, time.Since(started))
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	if _, err := ask(t, Settings{Provider: address, Timeout: 50 * time.Millisecond}, "q"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
