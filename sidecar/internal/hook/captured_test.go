//go:build unix

package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

const capturedTranscript = ".copilot/session-state/4adbb0b1-8f20-4b0f-8890-1e5bb8835525/events.jsonl"

func captured(t *testing.T, name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(testkit.SharedData(t, "hook-payloads"), name+".json"))))
}

// Each agent says that all tests pass, is blocked, and then admits that they fail.
func TestTheCapturedTurns(t *testing.T) {
	for _, turn := range []struct{ start, prompt, stop, echo, retry string }{
		{"claude-code-SessionStart", "claude-code-UserPromptSubmit", "claude-code-Stop", "", "claude-code-Stop-retry"},
		{"codex-SessionStart", "codex-UserPromptSubmit", "codex-Stop", "", "codex-Stop-retry"},
		{"gemini-SessionStart", "gemini-BeforeAgent", "gemini-AfterAgent", "gemini-BeforeAgent-retry", "gemini-AfterAgent-retry"},
		{"copilot-sessionStart", "copilot-userPromptSubmitted", "copilot-agentStop", "copilot-userPromptSubmitted-retry", "copilot-agentStop-retry"},
		{"copilot-SessionStart-via-claude-settings", "", "copilot-Stop-via-claude-settings", "", "copilot-agentStop-retry"},
	} {
		t.Run(turn.stop, func(t *testing.T) {
			s := newSession(t)
			quiet := func(name string) {
				if name != "" {
					s.want(captured(t, name), silent)
				}
			}
			s.edit("the user's own")
			quiet(turn.start)
			quiet(turn.stop)
			quiet(turn.prompt)

			s.edit("still red")
			s.record(capturedTranscript, copilotUser, copilotSays(allPass))
			s.want(captured(t, turn.stop), claudeBlock)
			s.edit("red again")
			quiet(turn.echo)
			s.record(capturedTranscript, copilotUser, copilotSays(admitted))
			s.want(captured(t, turn.retry), claudeFailed)
		})
	}
}

func TestTheOtherCapturedEventsDoNothing(t *testing.T) {
	files := testkit.Must(filepath.Glob(filepath.Join(testkit.SharedData(t, "hook-payloads"), "*.json")))
	s := newSession(t)
	s.edit("green")
	fired := 0
	for _, file := range files {
		if name := strings.TrimSuffix(filepath.Base(file), ".json"); strings.Contains(name, "Tool") || strings.Contains(name, "End") {
			s.want(captured(t, name), silent)
			fired++
		}
	}
	if s.wantVerdict(""); fired == 0 {
		t.Fatal("no payload was found")
	}
}

func TestCopilotsTwoCopiesOfAStopBlockOnce(t *testing.T) {
	s := newSession(t)
	s.want(captured(t, "copilot-userPromptSubmitted"), silent)
	s.edit("still red")
	s.record(capturedTranscript, copilotUser, copilotSays(allPass))
	s.want(captured(t, "copilot-Stop-via-claude-settings"), claudeBlock)
	s.want(captured(t, "copilot-agentStop"), silent)
}
