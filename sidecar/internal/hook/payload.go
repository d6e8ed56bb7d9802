package hook

import "encoding/json"

// payload holds the fields that we read of any host's.
type payload struct {
	// Claude Code's, which most hosts follow.
	EventName       string                  `json:"hook_event_name"`
	SessionID       string                  `json:"session_id"`
	AgentID         string                  `json:"agent_id"`
	Cwd             string                  `json:"cwd"`
	Model           string                  `json:"model"`
	PermissionMode  string                  `json:"permission_mode"`
	Source          string                  `json:"source"`
	Prompt          string                  `json:"prompt"`
	StopHookActive  bool                    `json:"stop_hook_active"`
	LastMessage     string                  `json:"last_assistant_message"`
	TranscriptPath  string                  `json:"transcript_path"`
	BackgroundTasks []struct{ Type string } `json:"background_tasks"`

	// Codex's.
	TurnID string `json:"turn_id"`
	// Gemini's.
	PromptResponse string `json:"prompt_response"`

	// Copilot's and VS Code's. The timestamp is a number or a text.
	Timestamp       *json.RawMessage `json:"timestamp"`
	StopReason      string           `json:"stop_reason"`
	CamelEventName  string           `json:"hookEventName"`
	CamelSessionID  string           `json:"sessionId"`
	CamelAgentID    string           `json:"agentId"`
	CamelStopReason string           `json:"stopReason"`
	// CamelTranscriptPath is Antigravity's too.
	CamelTranscriptPath string `json:"transcriptPath"`

	// Cursor's.
	CursorVersion  string   `json:"cursor_version"`
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Text           string   `json:"text"`
	Status         string   `json:"status"`
	LoopCount      int      `json:"loop_count"`

	// Antigravity's. It may leave out a field whose value is zero.
	CamelConversationID string   `json:"conversationId"`
	WorkspacePaths      []string `json:"workspacePaths"`
	CamelModelName      string   `json:"modelName"`
	InvocationNum       *int     `json:"invocationNum"`
	InitialNumSteps     *int     `json:"initialNumSteps"`
	LastUserInput       string   `json:"lastUserInput"`
	ExecutionNum        *int     `json:"executionNum"`
	TerminationReason   string   `json:"terminationReason"`
	FullyIdle           *bool    `json:"fullyIdle"`
	FinalModelOutput    string   `json:"finalModelOutput"`

	// Cascade's.
	ActionName   string `json:"agent_action_name"`
	TrajectoryID string `json:"trajectory_id"`
	ModelName    string `json:"model_name"`
	ToolInfo     struct {
		UserPrompt string `json:"user_prompt"`
		Response   string `json:"response"`
	} `json:"tool_info"`
}

// response holds the fields that we write to any host. Each sets only those that it knows.
type response struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`

	// Copilot's.
	Context string `json:"additionalContext,omitempty"`
	// Cursor's.
	Continue bool   `json:"continue,omitempty"`
	Followup string `json:"followup_message,omitempty"`
	// Antigravity's.
	InjectSteps []injectedStep `json:"injectSteps,omitempty"`
}

type specific struct {
	EventName string `json:"hookEventName"`
	Context   string `json:"additionalContext,omitempty"`
	// VS Code's.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

type injectedStep struct {
	EphemeralMessage string `json:"ephemeralMessage"`
}
