package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"loopllm/sidecar/internal/turn"
)

// dialect is how one host speaks to its hooks.
type dialect struct {
	name string
	// speaks knows the host by its payload, since some run the hooks in another's config.
	speaks func(payload) bool
	// timeout is the host's default.
	timeout time.Duration
	events  map[string]turn.Kind
	// unnamed, if set, knows an event by its fields.
	unnamed func(payload) turn.Kind
	// read leaves the kind empty for an event that is none of our business.
	read  func(payload, turn.Kind) turn.Event
	write func(payload, turn.Kind, turn.Reply) response
	// announce, if set, shows the user a notice ahead of the response.
	announce func(*json.Encoder, string) error
}

// dialects lists those with the surest signs first.
func dialects() []dialect {
	return []dialect{cursor(), antigravity(), cascade(), gemini(), codex(), copilot(), vscode(), devin(), claudeCode()}
}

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

// eventOf believes the name in the payload before the flag, and the flag before a guess.
func (d dialect) eventOf(p payload, flagged turn.Kind) turn.Event {
	kind := flagged
	if name := cmp.Or(p.EventName, p.CamelEventName, p.ActionName); name != "" {
		kind = d.events[name]
	} else if kind == "" && d.unnamed != nil {
		kind = d.unnamed(p)
	}
	// A sub-agent's work is judged when its parent stops, and compaction comes in the middle of a turn.
	if p.AgentID != "" || p.CamelAgentID != "" || kind == turn.Start && p.Source == "compact" {
		kind = ""
	}
	event := d.read(p, kind)
	// With neither an id nor a transcript, a host has one conversation in each working tree.
	event.Conversation = cmp.Or(event.Conversation, p.TranscriptPath, p.CamelTranscriptPath, d.name)
	if cmp.Or(event.Folders...) == "" {
		event.Folders = []string{"."}
	}
	return event
}
