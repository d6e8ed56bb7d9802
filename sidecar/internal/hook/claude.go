package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"loopllm/sidecar/internal/turn"
)

func claudeCode() dialect {
	return dialect{
		name: "claude-code", timeout: 10 * time.Minute, events: claudeEvents(),
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			// Its cwd follows the agent's cd.
			event.Folders = append(event.Folders, os.Getenv("CLAUDE_PROJECT_DIR"))
			event.Said = wordsOrTranscript(p.LastMessage, p.TranscriptPath, claudeRow)
			// A shell in the background may be a server that never ends.
			event.Waiting = slices.ContainsFunc(p.BackgroundTasks, func(task struct{ Type string }) bool {
				return task.Type == "subagent" || task.Type == "workflow"
			})
			return event
		},
		write: writeClaudeStyle,
	}
}

func claudeEvents() map[string]turn.Kind {
	return map[string]turn.Kind{"SessionStart": turn.Start, "UserPromptSubmit": turn.Prompt, "Stop": turn.Stop}
}

func readClaudeStyle(p payload, kind turn.Kind) turn.Event {
	return turn.Event{
		Kind: kind, Conversation: cmp.Or(p.SessionID, p.CamelSessionID), Folders: []string{p.Cwd}, Model: p.Model, Prompt: p.Prompt,
		Said: words(p.LastMessage), Continued: p.StopHookActive,
	}
}

func writeClaudeStyle(p payload, kind turn.Kind, reply turn.Reply) response {
	written := response{Reason: reply.Block, SystemMessage: reply.Notice}
	if reply.Block != "" {
		written.Decision = "block"
	}
	if kind == turn.Prompt && reply.Context != "" {
		written.Specific = &specific{EventName: cmp.Or(p.EventName, "UserPromptSubmit"), Context: reply.Context}
	}
	return written
}

// claudeRow reads Claude Code's transcript, and Cursor's, which calls the type a role.
func claudeRow(line []byte) (string, rowKind) {
	var row struct {
		Type, Role  string
		IsSidechain bool
		Message     struct{ Content []struct{ Type, Text string } }
	}
	_ = json.Unmarshal(line, &row) // a user's content may be a plain text; a torn row stays empty
	switch speaker := cmp.Or(row.Role, row.Type); {
	case row.IsSidechain || speaker != "user" && speaker != "assistant":
		return "", aside
	case speaker == "user":
		return "", midTurn
	}
	var texts []string
	for _, block := range row.Message.Content {
		switch block.Type {
		case "tool_use":
			return "", midTurn
		case "text":
			texts = append(texts, block.Text)
		}
	}
	if texts == nil {
		return "", midTurn
	}
	return strings.Join(texts, "\n"), final
}
