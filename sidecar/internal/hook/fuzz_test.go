package hook

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/turn"
)

func FuzzPayload(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name": "Stop", "session_id": "a", "cwd": "/a", "background_tasks": [{"type": "subagent"}]}`,
		`{"cursor_version": "1", "hook_event_name": "stop", "workspace_roots": ["/c:/a"], "status": "completed", "loop_count": 1}`,
		`{"conversationId": "a", "workspacePaths": ["file:///a"], "invocationNum": 0, "executionNum": 1, "fullyIdle": true}`,
		`{"agent_action_name": "post_cascade_response", "trajectory_id": "a", "tool_info": {"response": "### Planner Response\n\nDone."}}`,
		`{"timestamp": 1, "sessionId": "a", "stopReason": "end_turn", "transcriptPath": "~/a"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := readPayload(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, configured := range dialects() {
			host := dialectOf(p, configured.name)
			event := host.eventOf(p, "")
			if _, err := json.Marshal(host.write(p, event.Kind, turn.Reply{Block: "a", Notice: "b", Context: "c"})); err != nil {
				t.Fatal(err)
			}
			if event.Conversation == "" || len(event.Folders) == 0 || event.Kind == turn.Stop && event.Said == nil {
				t.Fatalf("%s: %+v cannot be judged", host.name, event)
			}
		}
	})
}

func FuzzTranscript(f *testing.F) {
	for _, format := range formats() {
		rows := slices.DeleteFunc(slices.Concat(format.midTurn, format.final, format.aside), func(row string) bool { return len(row) > 1000 })
		f.Add(strings.ReplaceAll(strings.Join(rows, "\n"), "%q", `"Done."`))
	}
	f.Fuzz(func(t *testing.T, tail string) {
		for name, format := range formats() {
			words, pending := finalWords([]byte(tail), format.read)
			// A host may be in the middle of writing its next row.
			if torn, tornPending := finalWords([]byte(tail+"\n"+`{"type":"us`), format.read); torn != words || tornPending != pending {
				t.Fatalf("%s: %q, %t became %q, %t", name, words, pending, torn, tornPending)
			}
		}
	})
}
