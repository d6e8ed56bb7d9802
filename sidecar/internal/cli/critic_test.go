//go:build unix

package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// model is a local server that speaks OpenAI's chat API.
type model struct {
	url     string
	mu      sync.Mutex
	answer  string
	prompts []string
}

func newModel(t *testing.T, answer string) *model {
	m := &model{answer: answer}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.prompts = append(m.prompts, string(testkit.Must(io.ReadAll(r.Body))))
		testkit.Must(0, json.NewEncoder(w).Encode(map[string]any{
			"model": "judge-1", "usage": map[string]int{"prompt_tokens": 120, "completion_tokens": 9},
			"choices": []any{map[string]any{"finish_reason": "stop", "message": map[string]string{"role": "assistant", "content": m.answer}}},
		}))
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) flags() []string { return []string{"--provider", m.url, "--model", "judge"} }

func (m *model) asked() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.prompts
}

func TestAVetoStandsForItsTreeUntilAPersonAcceptsIt(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	critic := newModel(t, `{"score": 0.1, "deficiencies": ["It returns a constant."], "feedback": "Compute it."}`)
	p.Write(testkit.Files{"néw file.go": "package main // marker\n", ".env": "TOKEN=hunter2hunter2\n", ".gitattributes": "*.go -diff\n", "a.bin": "\x00"})
	verdict := p.verify(schema.Failed, append(critic.flags(), "--goal", "add a parser")...)
	if got := verdict.Critic; verdict.CDVMode != schema.BothChannels || got.Model != "judge-1" || got.InputTokens != 120 || verdict.Score != 0.1 {
		t.Errorf("%+v, %+v", verdict, got)
	}
	wantText(t, critic.asked()[0], "add a parser", "+package main // marker")
	if strings.Contains(critic.asked()[0], "hunter2") {
		t.Error("a secret was sent")
	}

	veto := findingOf(t, p.verify(schema.Failed), schema.RuleCriticVeto)
	p.atTerminal(0, "y\n", "accept", veto.ID, "--reason", "the constant is the spec")
	p.verify(schema.Verified, critic.flags()...)
	if len(critic.asked()) != 1 {
		t.Errorf("asked %d times about one tree", len(critic.asked()))
	}
}

func TestTheCriticCannotRaiseAVerdict(t *testing.T) {
	p := approvedProject(t, "unit: "+failingTAP)
	critic := newModel(t, `{"score": 1, "deficiencies": [], "feedback": "Perfect."}`)
	p.Write(testkit.Files{"new.go": ""})
	if verdict := p.verify(schema.Failed, critic.flags()...); verdict.CDVMode != schema.ChannelAOnly || len(critic.asked()) > 0 {
		t.Errorf("%+v", verdict)
	}
}

func TestAnIncoherentCriticBlocksOnlyIfRequired(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	critic := newModel(t, "Looks good to me!")
	p.Write(testkit.Files{"new.go": ""})
	if verdict := p.verify(schema.Verified, critic.flags()...); verdict.CDVMode != schema.ChannelAOnly || !strings.Contains(verdict.CDVModeReason, "incoherent") {
		t.Errorf("%+v", verdict)
	}
	p.outside.Write(testkit.Files{"home/config.yml": "critic:\n  required: true\n"})
	p.verify(schema.Unverified, critic.flags()...)
	p.verify(schema.Unverified)
}
