package hook

import (
	"os"
	"time"

	"loopllm/sidecar/internal/turn"
)

// devin is the agent of Devin Desktop, which was Windsurf, and of its CLI. It follows Claude Code
// and runs its hooks, but names no folder or transcript. Older versions send no id and no last words.
func devin() dialect {
	const folder = "DEVIN_PROJECT_DIR"
	return dialect{
		// It documents no default time-out.
		name: "windsurf", timeout: 30 * time.Second, events: claudeEvents(),
		speaks: func(p payload) bool { return os.Getenv(folder) != "" && p.TranscriptPath == "" },
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			event.Folders = append(event.Folders, os.Getenv(folder))
			return event
		},
		write: writeClaudeStyle,
	}
}

// cascade is Windsurf's older agent. It runs hooks in the workspace and reads no response, so a verdict is only recorded.
func cascade() dialect {
	return dialect{
		name: "windsurf-cascade", timeout: 30 * time.Second,
		events: map[string]turn.Kind{"pre_user_prompt": turn.Prompt, "post_cascade_response": turn.Stop},
		speaks: func(p payload) bool { return p.ActionName != "" },
		read: func(p payload, kind turn.Kind) turn.Event {
			return turn.Event{
				Kind: kind, Conversation: p.TrajectoryID, Model: p.ModelName, Prompt: p.ToolInfo.UserPrompt,
				Said: words(p.ToolInfo.Response), Unstoppable: true,
			}
		},
		write: func(payload, turn.Kind, turn.Reply) response { return response{} },
	}
}
