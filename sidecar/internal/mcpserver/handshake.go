package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/doctor"
)

// Handshake greets a server as a host would, and lists its tools. It calls none.
func Handshake(ctx context.Context, from io.ReadCloser, to io.WriteCloser) (doctor.Greeting, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "loopllm-doctor", Version: schema.Version}, nil)
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: from, Writer: to}, nil)
	if err != nil {
		return doctor.Greeting{}, err
	}
	defer session.Close()
	var greeting doctor.Greeting
	if info := session.InitializeResult().ServerInfo; info != nil {
		greeting.Version = info.Version
	}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return greeting, err
		}
		greeting.Tools = append(greeting.Tools, tool.Name)
	}
	return greeting, nil
}
