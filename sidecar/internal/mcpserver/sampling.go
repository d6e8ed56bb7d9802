package mcpserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/verify"
)

// critic is the user's, or the host's own model if it lends it.
func (c *call) critic() verify.Critic {
	capabilities, client := c.request.ClientCapabilities(), c.request.ClientInfo()
	// Copilot CLI declares sampling, and never answers it when headless.
	if capabilities == nil || capabilities.Sampling == nil || client != nil && strings.Contains(strings.ToLower(client.Name), "copilot") {
		return c.Critic.Current()
	}
	return c.Critic.Current().OrAgent(hostModel{c})
}

// hostModel is the client's model, reached by MCP sampling.
type hostModel struct{ *call }

// sampleNeeded makes the call answer with a request for a sample. The client
// then calls again with it.
type sampleNeeded struct {
	id     string
	params *mcp.CreateMessageWithToolsParams
}

func (sampleNeeded) Error() string { return verify.ErrAskCaller.Error() }

func (sampleNeeded) Unwrap() error { return verify.ErrAskCaller }

func (h hostModel) Complete(ctx context.Context, prompt llm.Prompt) (llm.Reply, error) {
	params := &mcp.CreateMessageWithToolsParams{
		SystemPrompt: prompt.System, MaxTokens: int64(prompt.MaxTokens),
		Messages: []*mcp.SamplingMessageV2{{Role: "user", Content: []mcp.Content{&mcp.TextContent{Text: prompt.User}}}},
	}
	sample, err := h.sample(ctx, params, fmt.Sprintf("critic-%.8x", sha256.Sum256([]byte(prompt.User))))
	if err != nil {
		return llm.Reply{}, err
	}
	reply := llm.Reply{Model: sample.Model, CutOff: sample.StopReason == "maxTokens"}
	for _, content := range sample.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			reply.Text += text.Text
		}
	}
	if len(reply.Text) > llm.MaxReplyBytes {
		return llm.Reply{}, errors.New("the host's model gave a reply of over 1 MiB")
	}
	return reply, nil
}

// sample names a request by its prompt, so that an answer about one tree cannot serve another.
func (h hostModel) sample(ctx context.Context, params *mcp.CreateMessageWithToolsParams, id string) (*mcp.CreateMessageWithToolsResult, error) {
	if h.request.ProtocolVersion() < statelessRevision {
		return h.request.Session.CreateMessageWithTools(ctx, params)
	}
	_, askedBefore := h.awaited.LoadAndDelete(id)
	if sample, answered := h.request.Params.InputResponses[id].(*mcp.CreateMessageWithToolsResult); answered {
		return sample, nil
	}
	// A client that refuses fails the whole call. Asking again would trap the agent.
	if askedBefore {
		return nil, errors.New("the host did not answer the request for its model")
	}
	return nil, sampleNeeded{id: id, params: params}
}

// inputRequests is what to ask the client for, if err calls for that.
func (c *call) inputRequests(err error) mcp.InputRequestMap {
	requests := mcp.InputRequestMap{}
	if needed, ok := errors.AsType[sampleNeeded](err); ok {
		requests[needed.id] = needed.params
		c.awaited.Store(needed.id, true)
	}
	if needed, ok := errors.AsType[formNeeded](err); ok {
		requests[needed.id] = needed.params
	}
	// The next call starts from the top, with only this round's answers.
	if _, usedRoots := c.request.Params.InputResponses[rootsRequest]; errors.Is(err, errNeedRoots) || usedRoots && len(requests) > 0 {
		requests[rootsRequest] = &mcp.ListRootsParams{}
	}
	return requests
}
