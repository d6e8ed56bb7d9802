package hook

import (
	"encoding/json"
	"strings"
	"time"

	"loopllm/sidecar/internal/turn"
)

// antigravity names no event, and has none for a prompt: PreInvocation precedes each call of the model.
// No response of ours can show its user a line.
func antigravity() dialect {
	return dialect{
		name: "antigravity", timeout: 30 * time.Second,
		events: map[string]turn.Kind{"PreInvocation": turn.Prompt, "Stop": turn.Stop},
		speaks: func(p payload) bool { return p.CamelConversationID != "" || p.WorkspacePaths != nil },
		unnamed: func(p payload) turn.Kind {
			switch {
			case p.TerminationReason != "" || p.ExecutionNum != nil || p.FullyIdle != nil:
				return turn.Stop
			case p.InvocationNum != nil || p.InitialNumSteps != nil:
				return turn.Prompt
			}
			return ""
		},
		read: readAntigravity,
		write: func(_ payload, kind turn.Kind, reply turn.Reply) response {
			switch {
			case reply.Block != "":
				return response{Decision: "continue", Reason: reply.Block}
			case kind == turn.Prompt && reply.Context != "":
				return response{InjectSteps: []injectedStep{{reply.Context}}}
			}
			return response{}
		},
	}
}

func readAntigravity(p payload, kind turn.Kind) turn.Event {
	if kind == turn.Stop && cutShort(p.TerminationReason) {
		kind = ""
	}
	return turn.Event{
		Kind: kind, Conversation: p.CamelConversationID, Folders: p.WorkspacePaths, Model: p.CamelModelName, Prompt: p.LastUserInput,
		Said: wordsOrTranscript(p.FinalModelOutput, p.CamelTranscriptPath, antigravityRow),
		// The count starts again with each prompt, and may after a block.
		Continued: p.InvocationNum != nil && *p.InvocationNum > 0, Echoes: true,
		Waiting: p.FullyIdle != nil && !*p.FullyIdle,
	}
}

// cutShort reports a run that the user, a fault or a limit ended. The reasons' spelling
// differs between its manuals, so one that we do not know counts as the agent's own stop.
func cutShort(reason string) bool {
	for _, sign := range []string{"cancel", "error", "max_"} {
		if strings.Contains(strings.ToLower(reason), sign) {
			return true
		}
	}
	return false
}

func antigravityRow(line []byte) (string, rowKind) {
	var row struct {
		Type, Content string
		ToolCalls     []struct{} `json:"tool_calls"`
	}
	_ = json.Unmarshal(line, &row) // a torn row stays empty
	switch {
	case row.Type == "PLANNER_RESPONSE" && len(row.ToolCalls) == 0:
		return row.Content, final
	case row.Type == "PLANNER_RESPONSE" || row.Type == "USER_INPUT" || row.Type == "SYSTEM_MESSAGE":
		return "", midTurn
	}
	return "", aside
}
