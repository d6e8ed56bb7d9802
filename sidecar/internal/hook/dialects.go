package hook

import (
	"slices"
	"time"

	"loopllm/sidecar/internal/turn"
)

// payload holds the fields that we read of any host's.
type payload struct {
	EventName      string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	Cwd            string `json:"cwd"`
	Model          string `json:"model"`
	Prompt         string `json:"prompt"`
	StopHookActive bool   `json:"stop_hook_active"`
	LastMessage    string `json:"last_assistant_message"`

	// Codex's.
	TurnID string `json:"turn_id"`
	// Gemini's.
	PromptResponse string `json:"prompt_response"`
}

// dialect is how one host speaks to its hooks.
type dialect struct {
	name string
	// speaks knows the host by its payload, since some run the hooks in another's config.
	speaks func(payload) bool
	// timeout is the host's default.
	timeout time.Duration
	events  map[string]turn.Kind
	read    func(payload, turn.Kind) turn.Event
	write   func(payload, turn.Kind, turn.Reply) response
}

// response holds the fields that we write to any host. Each sets only those that it knows.
type response struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	EventName string `json:"hookEventName"`
	Context   string `json:"additionalContext,omitempty"`
}

func dialects() []dialect { return []dialect{gemini(), codex(), claudeCode()} }

// dialectOf goes by the payload, then by whose config holds the hook. Claude Code's is the common tongue.
func dialectOf(p payload, configured string) dialect {
	all := dialects()
	for _, matches := range []func(dialect) bool{
		func(each dialect) bool { return each.speaks != nil && each.speaks(p) },
		func(each dialect) bool { return each.name == configured },
	} {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i]
		}
	}
	return claudeCode()
}
