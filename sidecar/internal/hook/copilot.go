package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"time"

	"loopllm/sidecar/internal/turn"
)

// copilot is the CLI, and VS Code's Copilot harness. To its own hooks it speaks camelCase
// and names no event; to those in Claude Code's settings, snake_case.
func copilot() dialect {
	return dialect{
		name: "copilot", timeout: 30 * time.Second, events: claudeEvents(),
		speaks: func(p payload) bool {
			if p.EventName == "" {
				return p.CamelSessionID != "" && p.CamelEventName == ""
			}
			// Whatever the CLI starts inherits its variable, so a stop must show more.
			return p.Timestamp != nil && (p.StopReason != "" || p.EventName != "Stop" && inCopilotCLI())
		},
		unnamed: func(p payload) turn.Kind {
			switch {
			case p.CamelStopReason != "":
				return turn.Stop
			case p.Prompt != "":
				return turn.Prompt
			case p.Source != "":
				return turn.Start
			}
			return ""
		},
		read: func(p payload, kind turn.Kind) turn.Event {
			event := readClaudeStyle(p, kind)
			event.Folders = append(event.Folders, os.Getenv("COPILOT_PROJECT_DIR"))
			event.Said = wordsOrTranscript(p.LastMessage, cmp.Or(p.CamelTranscriptPath, p.TranscriptPath), copilotRow)
			event.Echoes = true
			return event
		},
		write: func(p payload, kind turn.Kind, reply turn.Reply) response {
			written := writeClaudeStyle(p, kind, reply)
			if written.Specific != nil {
				written.Context, written.Specific = reply.Context, nil
			}
			return written
		},
		announce: announceInCopilot,
	}
}

func inCopilotCLI() bool { return os.Getenv("COPILOT_CLI") != "" }

// announceInCopilot writes a progress line, since the CLI drops systemMessage. Only the CLI takes such lines out of the response.
func announceInCopilot(lines *json.Encoder, notice string) error {
	if notice == "" || !inCopilotCLI() {
		return nil
	}
	return lines.Encode(map[string]string{"type": "progress", "message": notice})
}

// copilotRow reads the CLI's transcript and VS Code's.
func copilotRow(line []byte) (string, rowKind) {
	var row struct {
		Type, AgentID string
		Data          struct {
			Content, HookType, ParentToolCallID string
			ToolRequests                        []struct {
				Name      string
				Arguments struct{ Summary string }
			}
		}
	}
	_ = json.Unmarshal(line, &row) // the fields' types vary with the row's; a torn row stays empty
	switch {
	case row.AgentID != "" || row.Data.ParentToolCallID != "":
		return "", aside
	case row.Type == "user.message" || row.Type == "assistant.turn_start" || row.Data.HookType == "userPromptSubmitted":
		return "", midTurn
	case row.Type != "assistant.message":
		return "", aside
	}
	said := row.Data.Content
	for _, call := range row.Data.ToolRequests {
		// In autopilot, this call ends the turn.
		if call.Name != "task_complete" {
			return "", midTurn
		}
		said = strings.TrimSpace(said + "\n" + call.Arguments.Summary)
	}
	return said, final
}
