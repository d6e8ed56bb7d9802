package hook

import (
	"os"
	"time"

	"loopllm/sidecar/internal/turn"
)

func gemini() dialect {
	return dialect{
		name: "gemini", timeout: time.Minute,
		events: map[string]turn.Kind{"SessionStart": turn.Start, "BeforeAgent": turn.Prompt, "AfterAgent": turn.Stop},
		speaks: func(p payload) bool {
			return p.EventName == "BeforeAgent" || p.EventName == "AfterAgent" || p.SessionID != "" && p.SessionID == os.Getenv("GEMINI_SESSION_ID")
		},
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			event.Said, event.Cumulative, event.Echoes = words(p.PromptResponse), true, true
			return event
		},
		write: writeClaudeStyle,
	}
}
