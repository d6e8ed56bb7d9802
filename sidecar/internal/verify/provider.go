package verify

import "loopllm/sidecar/internal/llm"

// Provider is the critic's settings and model, for work that is done on the same provider. The model may be nil.
func (c Critic) Provider() (llm.Settings, llm.Model) { return c.settings, c.model }
