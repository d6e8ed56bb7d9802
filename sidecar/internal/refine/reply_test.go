package refine

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/testkit"
)

func TestAReplyThatTheServerCutOffIsKnown(t *testing.T) {
	for provider, answer := range map[string]string{
		llm.ProviderOpenAI: `{"choices": [{"message": {"content": "It began"}, "finish_reason": %q}]}`,
		llm.ProviderOllama: `{"message": {"content": "It began"}, "done_reason": %q, "eval_count": 2}`,
	} {
		for reason, want := range map[string]bool{"length": true, "stop": false} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, answer, reason) }))
			t.Cleanup(server.Close)
			models := Models{writer: testkit.Must(llm.New(llm.Settings{Provider: provider, URL: server.URL, Model: "m"}))}
			if _, cutOff, err := models.draft(t.Context(), brief{}.firstPrompt()); err != nil || cutOff != want {
				t.Errorf("%s, %s: got %v, %v", provider, reason, cutOff, err)
			}
		}
	}
}

// wordy answers with that many bytes.
type wordy int

func (w wordy) Complete(context.Context, llm.Prompt) (llm.Reply, error) {
	return llm.Reply{Text: strings.Repeat("x", int(w))}, nil
}

func TestAHostsReplyHasTheSameLimitOfSize(t *testing.T) {
	for size, fits := range map[wordy]bool{1 << 20: true, 1<<20 + 1: false} {
		if _, err := (Models{writer: size, via: viaHost, timeout: time.Minute}).Complete(t.Context(), llm.Prompt{}); (err == nil) != fits {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}
