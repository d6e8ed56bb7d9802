package hook

import (
	"cmp"
	"maps"
	"runtime"
	"strings"
	"time"

	"loopllm/sidecar/internal/turn"
)

// cursor also runs Claude Code's hooks, with its own payloads. No response of ours can show
// its user a line, or give its agent context.
func cursor() dialect {
	events := map[string]turn.Kind{"sessionStart": turn.Start, "beforeSubmitPrompt": turn.Prompt, "afterAgentResponse": turn.Response, "stop": turn.Stop}
	maps.Copy(events, claudeEvents())
	return dialect{
		// It documents no default time-out.
		name: "cursor", timeout: 30 * time.Second, events: events,
		speaks: func(p payload) bool { return p.CursorVersion != "" || p.WorkspaceRoots != nil },
		read:   readCursor,
		write: func(_ payload, kind turn.Kind, reply turn.Reply) response {
			return response{Continue: kind == turn.Prompt, Followup: reply.Block}
		},
	}
}

func readCursor(p payload, kind turn.Kind) turn.Event {
	event := turn.Event{
		Kind: kind, Conversation: cmp.Or(p.ConversationID, p.SessionID), Model: p.Model, Prompt: p.Prompt,
		Said: words(p.Text), Continued: p.LoopCount > 0,
	}
	for _, root := range p.WorkspaceRoots {
		event.Folders = append(event.Folders, cursorFolder(root, runtime.GOOS))
	}
	switch {
	case kind != turn.Stop:
	case p.Status == "aborted" || p.Status == "error":
		// A follow-up would restart what the user or a fault has just ended.
		event.Kind = ""
	default:
		// The response hook may fire after this one, and Claude Code's settings have none.
		transcript := wordsOrTranscript("", p.TranscriptPath, claudeRow)
		event.Said = func(since time.Time) (string, bool) {
			said, _ := transcript(since)
			return said, said == ""
		}
	}
	return event
}

// cursorFolder turns the path of a URI, such as /c:/src, into one of the system's.
func cursorFolder(root, system string) string {
	if system == "windows" && strings.Index(root, ":") == 2 {
		return strings.TrimPrefix(root, "/")
	}
	return root
}
