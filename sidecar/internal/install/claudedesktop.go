package install

func claudeDesktop(m machine) host {
	dir := m.appData("Claude")
	return host{
		name: "claude-desktop", title: "Claude Desktop", signs: []string{dir},
		servers: []serverFile{{config: strictJSON(dir, "claude_desktop_config.json"), key: "mcpServers"}},
		reload:  "Quit Claude Desktop and open it again.",
		limit:   "Its chat has no hooks and no working folder: name the repository, and ask it to verify.",
	}
}
