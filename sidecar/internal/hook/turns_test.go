//go:build unix

package hook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// meanwhile does something while the next hook is running.
func (s *session) meanwhile(act func()) {
	done := make(chan struct{})
	time.AfterFunc(400*time.Millisecond, func() { act(); close(done) })
	s.t.Cleanup(func() { <-done })
}

// age dates a transcript back, as the seconds between real messages do.
func (s *session) age(name string) {
	earlier := time.Now().Add(-time.Second)
	testkit.Must(0, os.Chtimes(s.outside.Path(name), earlier, earlier))
}

func TestAStopWaitsForALateTranscript(t *testing.T) {
	s := newSession(t)
	s.record("events.jsonl", copilotUser, copilotSays("An earlier turn's answer."))
	s.age("events.jsonl")
	s.want(copilotPrompt, silent)
	s.edit("still red")
	s.meanwhile(func() { s.record("events.jsonl", copilotUser, copilotSays(allPass)) })
	s.want(copilotStop, claudeBlock)
}

func TestTheWordsBeforeABlockAreNotHeardAgain(t *testing.T) {
	s := newSession(t)
	s.want(copilotPrompt, silent)
	s.edit("still red")
	s.record("events.jsonl", copilotUser, copilotSays(allPass))
	s.want(copilotStop, claudeBlock)
	s.edit("red again")
	s.want(copilotStop, claudeFailed)
}

func TestWithoutLastWordsATurnIsJudgedByWhatItBroke(t *testing.T) {
	s := newSession(t)
	s.edit("green")
	s.want(claudeEvent("UserPromptSubmit", `"turn_id":"t"`), silent)
	s.edit("red")
	s.want(claudeEvent("Stop", `"turn_id":"t","last_assistant_message":null,"transcript_path":null`), `{"decision":"block","reason":"*passed before this turn*"}`)
}

func TestCursorsStopWaitsForItsResponseHook(t *testing.T) {
	s := newSession(t)
	s.fire(cursorPrompt)
	s.edit("still red")
	s.meanwhile(func() { s.fire(cursorResponse(allPass)) })
	s.want(cursorStop("completed"), cursorBlock)
}

func TestARunThatWasCutShortIsNeverSentBack(t *testing.T) {
	s := newSession(t)
	s.fire(cursorPrompt)
	s.edit("still red")
	s.fire(cursorResponse(allPass))
	for _, stop := range []string{
		cursorStop("aborted"), cursorStop("error"),
		antigravityStop("error", true, allPass), antigravityStop("USER_CANCELED", true, allPass), antigravityStop("max_steps_exceeded", true, allPass),
	} {
		s.want(stop, silent)
	}
	s.wantVerdict("")
	s.want(cursorStop("completed"), cursorBlock)
}

func TestAntigravitysModelCallsRestartNoTurn(t *testing.T) {
	for name, afterBlock := range map[string]int{"counting from zero again": 0, "counting on": 7} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.want(antigravityCall(0), silent)
			for attempt, response := range []string{antigravityBlock, antigravityBlock, antigravityBlock, silent} {
				s.edit(fmt.Sprint("red ", attempt))
				s.want(antigravityCall(1), silent)
				s.want(antigravityStop("NO_TOOL_CALL", true, allPass), response)
				s.want(antigravityCall(afterBlock), silent)
			}
		})
	}
}

func TestOnlyAClaimIsJudgedWhileWorkGoesOn(t *testing.T) {
	s := newSession(t)
	s.fire(antigravityCall(0))
	s.edit("half done")
	s.want(antigravityStop("NO_TOOL_CALL", false, "Waiting for the build."), silent)
	s.wantVerdict("")
	s.fire(antigravityCall(0))
	s.want(antigravityStop("NO_TOOL_CALL", false, allPass), antigravityBlock)
}

func TestABackgroundAgentsEditsAreTheAgents(t *testing.T) {
	s := newSession(t)
	s.fire(claudeEvent("UserPromptSubmit", `"prompt":"fix it"`))
	s.want(claudeEvent("Stop", `"last_assistant_message":"It is under way.","background_tasks":[{"type":"subagent","status":"running"}]`), silent)
	s.edit("still red")
	s.fire(claudeEvent("UserPromptSubmit", `"prompt":"<task-notification>"`))
	s.want(claudeStop(allPass), claudeBlock)
}

func TestNothingRestartsATurnInProgress(t *testing.T) {
	prompt, start := claudeEvent("UserPromptSubmit", `"prompt":"fix it"`), claudeEvent("SessionStart", `"source":"startup"`)
	for name, events := range map[string][2]string{
		"compaction":                 {prompt, claudeEvent("SessionStart", `"source":"compact"`)},
		"compaction, with no prompt": {start, claudeEvent("SessionStart", `"source":"compact"`)},
		"a late start":               {prompt, start},
		"a sub-agent's prompt":       {prompt, claudeEvent("UserPromptSubmit", `"turn_id":"t","agent_id":"a","prompt":"look"`)},
		"a sub-agent's stop":         {prompt, claudeEvent("SubagentStop", `"last_assistant_message":"It fails."`)},
		"a sub-agent's stop, in Copilot": {
			prompt, `{"sessionId":"a","agentId":"a","parentAgentId":"s","timestamp":1,"cwd":"/repo","stopReason":"end_turn"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.flags = []string{"--event", "stop"} // the payload's own name counts for more
			s.edit("green")
			s.want(events[0], silent)
			s.edit("red again")
			s.want(events[1], silent)
			s.wantVerdict("")
			s.want(claudeStop("Tidied up."), `{"decision":"block","reason":"*passed before this turn*"}`)
		})
	}
}

func TestALateVerdictReachesEachAgentThatTakesContext(t *testing.T) {
	const notice, context = `"systemMessage":"PromptLoop, on the last turn*"`, `"PromptLoop has finished*adds*"`
	for name, each := range map[string][2]string{
		"codex":       {claudeEvent("UserPromptSubmit", `"turn_id":"t"`), `{` + notice + `,"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":` + context + `}}`},
		"gemini":      {claudeEvent("BeforeAgent", `"prompt":"next"`), `{` + notice + `,"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":` + context + `}}`},
		"copilot":     {copilotPrompt, `{` + notice + `,"additionalContext":` + context + `}`},
		"antigravity": {antigravityCall(0), `{"injectSteps":[{"ephemeralMessage":` + context + `}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.Write(testkit.Files{".loopllm.yml": s.Read(".loopllm.yml") + "hook_wait: 0.001\n"})
			s.fire(each[0])
			s.edit("still red")
			s.outside.Write(testkit.Files{"hold": ""})
			response := s.fire(claudeStop("Edited."))
			if s.outside.Remove("hold"); !strings.Contains(response, "not verified yet") {
				t.Fatalf("got %s", response)
			}
			testkit.Eventually(t, "the verdict is in", func() bool { return s.verdict() == schema.Failed })
			testkit.Eventually(t, "it is reported", func() bool {
				got := s.fire(each[0])
				if got != silent && !matches(got, each[1]) {
					t.Fatalf("got %s", got)
				}
				return got != silent
			})
		})
	}
}
