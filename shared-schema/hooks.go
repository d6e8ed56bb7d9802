package schema

// Pause is a time in which a person had a project's hooks switched off.
type Pause struct {
	From   string `json:"from"`
	Until  string `json:"until,omitempty" jsonschema:"Absent while it lasts."`
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`
}

// HookState is the output of `loopllm pause --json` and `resume --json`.
type HookState struct {
	Paused bool   `json:"paused"`
	Pause  *Pause `json:"pause,omitempty" jsonschema:"The pause that lasts, or that has just ended."`
}

// Consultation is the last time that an agent came to us in one way.
type Consultation struct {
	Host string `json:"host"`
	Via  string `json:"via" jsonschema:"A tool's name, or prompt hook, or stop hook."`
	At   string `json:"at"`
}

// Running is a run of the checks that is under way.
type Running struct {
	Since string `json:"since"`
	Doing string `json:"doing"`
}
