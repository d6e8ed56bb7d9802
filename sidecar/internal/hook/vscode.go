package hook

import (
	"time"

	"loopllm/sidecar/internal/turn"
)

// vscode is its Local agent, which runs Copilot's hooks and Claude Code's under the latter's event names.
func vscode() dialect {
	return dialect{
		name: "vscode", timeout: 30 * time.Second, events: claudeEvents(),
		speaks: func(p payload) bool { return p.Timestamp != nil && p.PermissionMode == "" },
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			event.Said = wordsOrTranscript(p.LastMessage, p.TranscriptPath, copilotRow)
			return event
		},
		write: func(p payload, kind turn.Kind, reply turn.Reply) response {
			// It reads only the nested decision. The outer one stays for a host that we mistook for it.
			written := writeClaudeStyle(p, kind, reply)
			if reply.Block != "" {
				written.Specific = &specific{EventName: "Stop", Decision: written.Decision, Reason: written.Reason}
			}
			return written
		},
	}
}
