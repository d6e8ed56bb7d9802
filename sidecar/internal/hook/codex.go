package hook

import (
	"path/filepath"
	"strings"
)

// codex fails a hook whose response has a field that it does not know.
func codex() dialect {
	host := claudeCode()
	host.name, host.read = "codex", readClaudeStyle
	host.speaks = func(p payload) bool {
		return p.TurnID != "" || strings.HasPrefix(filepath.Base(p.TranscriptPath), "rollout-")
	}
	return host
}
