package schema

// Collected is the output of `loopllm gc --json`.
type Collected struct {
	Applied bool      `json:"applied" jsonschema:"False for a plan."`
	Items   []Garbage `json:"items"`
	Skipped []string  `json:"skipped" jsonschema:"What was left alone because it could not be read or removed."`
}

// Garbage is all of one kind that is no longer needed.
type Garbage struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	Bytes int64  `json:"bytes"`
}
