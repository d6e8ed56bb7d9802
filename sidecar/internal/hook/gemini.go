package hook

import (
	"time"

	"loopllm/sidecar/internal/turn"
)

func gemini() dialect {
	events := map[string]turn.Kind{"BeforeAgent": turn.Prompt, "AfterAgent": turn.Stop}
	return dialect{
		name: "gemini", timeout: time.Minute, events: events,
		speaks: func(p payload) bool { return events[p.EventName] != "" },
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			event.Said, event.Cumulative, event.Echoes = func() string { return p.PromptResponse }, true, true
			return event
		},
		write: writeClaudeStyle,
	}
}
