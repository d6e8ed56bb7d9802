package schema

// ToolList is the output of `loopllm tools --json`.
type ToolList struct {
	Tools []ListedTool `json:"tools" jsonschema:"By toolset, or for a search the best match first."`
}

// ListedTool is one MCP tool.
type ListedTool struct {
	Name        string   `json:"name"`
	Toolset     string   `json:"toolset"`
	Default     bool     `json:"default" jsonschema:"It is served without --toolsets."`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters"`
}
