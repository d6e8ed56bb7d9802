package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/arguments"
	"loopllm/sidecar/internal/workspace"
)

// tool is one row of the table. The SDK's typed helper is not used, because it
// derives and resolves every schema at start-up and checks each result again.
type tool struct {
	definition *mcp.Tool
	run        func(context.Context, *call) ([]byte, error)
	isDefault  bool
	isArray    bool
}

// call is one request to a tool.
type call struct {
	*server
	request *mcp.CallToolRequest
}

type access bool

const (
	reads  access = true
	writes access = false
)

func define[In, Out any](name string, access access, description string, run func(context.Context, *call, In) (Out, error)) tool {
	input, decode := schema.Of[In](), arguments.Decoder[In]()
	return tool{
		definition: &mcp.Tool{
			Name: "loopllm_" + name, Description: description, InputSchema: input, OutputSchema: schema.Of[Out](),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: bool(access), DestructiveHint: new(false), OpenWorldHint: new(false)},
		},
		run: func(ctx context.Context, c *call) ([]byte, error) {
			args, err := decode(c.request.Params.Arguments)
			if err != nil {
				return nil, fmt.Errorf("invalid arguments: %.500s", err.Error())
			}
			result, err := run(ctx, c, args)
			if err != nil {
				return nil, err
			}
			return encode(result)
		},
	}
}

// byDefault puts the tool in the default list, which must stay within 20 tools and 9 KB.
func (t tool) byDefault() tool {
	t.isDefault = true
	return t
}

// destructive tells the host that the tool deletes something.
func (t tool) destructive() tool {
	t.definition.Annotations.DestructiveHint = new(true)
	return t
}

// asArray is for a tool that answers with a bare array. Structured content must
// be an object, so its type has the one field "result", and the text is that field alone.
func (t tool) asArray() tool {
	t.isArray = true
	return t
}

func (t tool) text(result []byte) string {
	if t.isArray {
		return string(result[len(`{"result":`) : len(result)-len(`}`)])
	}
	return string(result)
}

// alwaysLoaded asks Claude Code to show the tool up front and not behind a search.
func (t tool) alwaysLoaded() tool {
	t.definition.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
	return t.byDefault()
}

func encode[Out any](result Out) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // failure messages are full of < and >
	err := encoder.Encode(result)
	return bytes.TrimSpace(text.Bytes()), err
}

// handler sends a result both ways, since each host shows the model only one.
func (s *server) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := &mcp.CallToolResult{}
		c := &call{server: s, request: request}
		text, err := t.run(ctx, c)
		switch requests := c.inputRequests(err); {
		case len(requests) > 0:
			result.InputRequests = requests
		case err != nil:
			result.SetError(workspace.Explain(err))
		default:
			result.Content, result.StructuredContent = []mcp.Content{&mcp.TextContent{Text: t.text(text)}}, json.RawMessage(text)
		}
		return result, nil
	}
}
