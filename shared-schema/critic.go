package schema

// CDVMode says which channels judged: the checks (A) alone, or the critic (B) too.
type CDVMode string

// The modes of a verdict.
const (
	ChannelAOnly CDVMode = "channel_a_only"
	BothChannels CDVMode = "full"
)

// Critique is what the critic, Channel B, made of a change.
type Critique struct {
	Model        string   `json:"model"`
	Score        float64  `json:"score"`
	Veto         bool     `json:"veto"`
	Deficiencies []string `json:"deficiencies"`
	Feedback     string   `json:"feedback"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	// TokensEstimated is set when the provider does not count them.
	TokensEstimated bool     `json:"tokens_estimated,omitempty"`
	DurationMS      int64    `json:"duration_ms"`
	LeftOut         []string `json:"left_out,omitempty" jsonschema:"What the critic was not shown, and why."`
}
