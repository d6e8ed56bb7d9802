package refine

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
)

// mock is unknown to the llm package, so that it can never be a critic.
type mock struct{}

const mockLabel = "[mock dry run]"

func dryRun() Models { return Models{writer: mock{}, via: string(schema.ProviderMock)} }

func (mock) Complete(_ context.Context, prompt llm.Prompt) (llm.Reply, error) {
	if prompt.System == writeInstructions {
		return llm.Reply{Text: mockLabel + " This is placeholder text. No model was asked, and it does not answer the prompt."}, nil
	}
	return llm.Reply{Text: `[{"id": 1, "title": "` + mockLabel + ` First placeholder part"},
		{"id": 2, "title": "` + mockLabel + ` Second placeholder part", "dependencies": [1]}]`}, nil
}
