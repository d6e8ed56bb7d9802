package hook

func codex() dialect {
	host := claudeCode()
	host.name, host.read = "codex", readClaudeStyle
	host.speaks = func(p payload) bool { return p.TurnID != "" }
	return host
}
