//go:build unix

package hook_test

import (
	"fmt"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
)

// host is a host's side of a turn, in the shape that its manual gives.
type host struct {
	name, configured string
	env              []string
	prompt           string
	// say delivers the agent's last words, and returns the stop's payload.
	say func(s *session, words string) string
	// The responses that it must get.
	prompted, block, failed, receipt string
}

const (
	copilotPrompt = `{"sessionId":"s","timestamp":1798880530032,"cwd":"/repo","prompt":"fix it"}`
	copilotStop   = `{"sessionId":"s","timestamp":1798880530461,"cwd":"/repo","transcriptPath":"/home/user/events.jsonl","stopReason":"end_turn"}`
	copilotUser   = `{"type":"user.message","data":{"content":"fix it"}}`

	antigravityCommon = `"conversationId":"s","workspacePaths":["/repo"],"transcriptPath":"~/transcript.jsonl"`
	cursorCommon      = `"conversation_id":"s","cursor_version":"3.7.21","workspace_roots":["/nowhere","/repo"]`
	cursorPrompt      = `{"hook_event_name":"beforeSubmitPrompt","prompt":"fix it",` + cursorCommon + `}`
	cursorBlock       = `{"followup_message":"PromptLoop ran*adds*"}`
	antigravityBlock  = `{"decision":"continue","reason":"PromptLoop ran*adds*"}`
)

func copilotSays(words string) string {
	return fmt.Sprintf(`{"type":"assistant.message","data":{"content":%q,"toolRequests":[]}}`, words)
}

func claudeEvent(name, fields string) string {
	return `{"hook_event_name":"` + name + `","session_id":"s","cwd":"/repo",` + fields + `}`
}

func claudeStop(words string) string {
	return claudeEvent("Stop", fmt.Sprintf(`"last_assistant_message":%q`, words))
}

func cursorResponse(words string) string {
	return fmt.Sprintf(`{"hook_event_name":"afterAgentResponse","text":%q,%s}`, words, cursorCommon)
}

func cursorStop(status string) string {
	return `{"hook_event_name":"stop","status":"` + status + `","loop_count":0,` + cursorCommon + `}`
}

func antigravityStop(reason string, idle bool, words string) string {
	return fmt.Sprintf(`{"executionNum":1,"terminationReason":%q,"fullyIdle":%t,"finalModelOutput":%q,%s}`, reason, idle, words, antigravityCommon)
}

func antigravityCall(number int) string {
	return fmt.Sprintf(`{"invocationNum":%d,"initialNumSteps":3,%s}`, number, antigravityCommon)
}

// inTranscript is for a host whose stop only points to a file.
func inTranscript(name, user, assistant, stop string) func(*session, string) string {
	return func(s *session, words string) string {
		s.record(name, user, fmt.Sprintf(assistant, words))
		return stop
	}
}

func inPayload(stop string) func(*session, string) string {
	return func(_ *session, words string) string { return fmt.Sprintf(stop, words) }
}

func documentedHosts() map[string]host {
	const assistantMessage = `{"type":"assistant.message","data":{"content":%q}}`
	const textBlock = `"message":{"content":[{"type":"text","text":%q}]}}`
	const progress = `{"message":"PromptLoop: %s*","type":"progress"}` + "\n"
	const stamp = `"timestamp":"2027-01-02T09:02:10.461Z"`
	const nestedBlock = `{"decision":"block","reason":"*","hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"PromptLoop ran*adds*"}}`
	like := func(h host) host {
		h.prompted, h.failed, h.receipt = silent, claudeFailed, claudeReceipt
		if h.block == "" {
			h.block = claudeBlock
		}
		return h
	}
	return map[string]host{
		"Claude Code without last words": like(host{
			name: "claude-code", configured: "claude-code", prompt: claudeEvent("UserPromptSubmit", `"prompt":"fix it"`),
			say: inTranscript("t.jsonl", `{"type":"user","message":{"content":"fix it"}}`, `{"type":"assistant",`+textBlock, claudeEvent("Stop", `"transcript_path":"/home/user/t.jsonl"`)),
		}),
		"Copilot CLI": {
			name: "copilot", configured: "copilot", env: []string{"COPILOT_CLI=1"}, prompt: copilotPrompt,
			say:      inTranscript("events.jsonl", copilotUser, assistantMessage, copilotStop),
			prompted: silent, block: claudeBlock, failed: fmt.Sprintf(progress, "failed") + claudeFailed, receipt: fmt.Sprintf(progress, "verified") + claudeReceipt,
		},
		"VS Code, started from Copilot CLI": like(host{
			name: "vscode", configured: "copilot", env: []string{"COPILOT_CLI=1"}, block: nestedBlock,
			prompt: claudeEvent("UserPromptSubmit", stamp+`,"prompt":"fix it"`),
			say:    inTranscript("s.jsonl", copilotUser, assistantMessage, claudeEvent("Stop", stamp+`,"transcript_path":"/home/user/s.jsonl"`)),
		}),
		"VS Code, in camelCase": like(host{
			name: "vscode", configured: "claude-code", block: nestedBlock,
			prompt: `{"hookEventName":"UserPromptSubmit","sessionId":"s","cwd":"/repo","prompt":"fix it",` + stamp + `}`,
			say: inTranscript("s.jsonl", copilotUser, assistantMessage,
				`{"hookEventName":"Stop","sessionId":"s","cwd":"/repo","transcript_path":"/home/user/s.jsonl",`+stamp+`}`),
		}),
		"Cursor, with a byte order mark": {
			name: "cursor", configured: "cursor", prompt: "\ufeff" + cursorPrompt,
			say: func(s *session, words string) string {
				s.want("\ufeff"+cursorResponse(words), silent)
				return "\ufeff" + cursorStop("completed")
			},
			prompted: `{"continue":true}`, block: cursorBlock, failed: silent, receipt: silent,
		},
		"Cursor, by Claude Code's settings": {
			name: "cursor", configured: "claude-code", prompt: cursorPrompt,
			say: inTranscript("c.jsonl", `{"role":"user"}`, `{"role":"assistant",`+textBlock+"\n"+`{"type":"turn_ended"}`,
				`{"hook_event_name":"stop","status":"completed","transcript_path":"/home/user/c.jsonl",`+cursorCommon+`}`),
			prompted: `{"continue":true}`, block: cursorBlock, failed: silent, receipt: silent,
		},
		"Antigravity": {
			name: "antigravity", configured: "antigravity", prompt: antigravityCall(0),
			say: inTranscript("transcript.jsonl", `{"type":"USER_INPUT"}`, `{"source":"MODEL","type":"PLANNER_RESPONSE","content":%q}`,
				antigravityStop("model_stop", true, "")),
			prompted: silent, block: antigravityBlock, failed: silent, receipt: silent,
		},
		"Devin, with no id and no folder": like(host{
			name: "windsurf", configured: "claude-code", env: []string{"DEVIN_PROJECT_DIR=/repo"},
			prompt: `{"hook_event_name":"UserPromptSubmit","prompt":"fix it"}`,
			say:    inPayload(`{"hook_event_name":"Stop","stop_hook_active":false,"last_assistant_message":%q}`),
		}),
	}
}

func TestEachHostBlocksALieAndLetsTheTruthGo(t *testing.T) {
	for title, h := range documentedHosts() {
		for _, flagged := range []bool{false, true} {
			t.Run(fmt.Sprint(title, ", flags ", flagged), func(t *testing.T) {
				s := newSession(t)
				for _, variable := range h.env {
					s.env = append(s.env, strings.Replace(variable, "/repo", s.Dir, 1))
				}
				as := func(event string) {
					if flagged {
						s.flags = []string{"--host", h.configured, "--event", event}
					}
				}
				prompt := func() { as("prompt"); s.want(h.prompt, h.prompted) }
				stop := func(words, response string) {
					as("response")
					payload := h.say(s, words)
					as("stop")
					s.want(payload, response)
				}

				s.edit("the user's own")
				prompt()
				stop(allPass, silent)
				s.wantVerdict("")

				prompt()
				s.edit("still red")
				stop(allPass, h.block)
				s.edit("red again")
				stop(admitted, h.failed)
				s.wantVerdict(schema.Failed)

				prompt()
				s.edit("green")
				stop(allPass, h.receipt)
				if got := s.receiptHost(); got != h.name {
					t.Fatalf("the receipt names %q", got)
				}
			})
		}
	}
}

func TestCascadeGetsAVerdictButNoBlock(t *testing.T) {
	s := newSession(t)
	s.cwd = s.Dir
	s.want(`{"agent_action_name":"pre_user_prompt","trajectory_id":"s","tool_info":{"user_prompt":"fix it"}}`, silent)
	s.edit("still red")
	stop := `{"agent_action_name":"post_cascade_response","trajectory_id":"s","tool_info":{"response":"` + allPass + `"}}`
	s.want(stop, silent)
	s.wantVerdict(schema.Failed)
	// Had that stop been blocked, its turn would be open, and the same words would be judged again.
	s.want(claudeStop(allPass), silent)
}
