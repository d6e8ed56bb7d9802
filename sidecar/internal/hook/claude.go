package hook

import (
	"os"
	"time"

	"loopllm/sidecar/internal/turn"
)

func claudeCode() dialect {
	return dialect{
		name: "claude-code", timeout: 10 * time.Minute,
		events: map[string]turn.Kind{"UserPromptSubmit": turn.Prompt, "Stop": turn.Stop},
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			// Its cwd follows the agent's cd.
			event.Folders = append(event.Folders, os.Getenv("CLAUDE_PROJECT_DIR"))
			return event
		},
		write: writeClaudeStyle,
	}
}

func readClaudeStyle(p payload, kind turn.Kind) turn.Event {
	return turn.Event{
		Kind: kind, Conversation: p.SessionID, Folders: []string{p.Cwd}, Model: p.Model, Prompt: p.Prompt,
		Said: func() string { return p.LastMessage }, Continued: p.StopHookActive,
	}
}

func writeClaudeStyle(p payload, kind turn.Kind, reply turn.Reply) response {
	written := response{Reason: reply.Block, SystemMessage: reply.Notice}
	if reply.Block != "" {
		written.Decision = "block"
	}
	if kind == turn.Prompt && reply.Context != "" {
		written.Specific = &specific{EventName: p.EventName, Context: reply.Context}
	}
	return written
}
