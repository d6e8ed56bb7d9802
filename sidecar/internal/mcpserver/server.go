// Package mcpserver serves PromptLoop's tools to an agent over MCP.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// DefaultWait is under the shortest time-out that hosts are known to have, 60 seconds.
const DefaultWait = 50 * time.Second

// Options set a server up.
type Options struct {
	Finder *workspace.Finder
	Critic verify.Critic
	// Workspace, if set, overrides what the host says the workspace is.
	Workspace string
	// Toolsets is a comma-separated list of ToolsetNames.
	Toolsets string
	// Wait is how long a call waits for the checks before it answers "still running".
	Wait time.Duration
}

type server struct {
	Options
	tools      []tool
	background *verify.Background
	plans      *plan.Engine
	// awaited holds the ids of the samples and forms that the client has been asked for.
	awaited       sync.Map
	lastConsulted atomic.Pointer[consultation]
	known         atomic.Pointer[known]
}

const instructions = "PromptLoop verifies your work by running the project's own checks. For a coding task, call loopllm_loop_start first, " +
	"loopllm_loop_step after each attempt, and loopllm_loop_end when it says stop. For a single verdict, call loopllm_verify. " +
	"Say that work is done only when status is verified; otherwise tell the user what remains."

// Serve speaks MCP until the client leaves or ctx ends, and then kills the checks it started.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	tools, err := selectTools(options.Toolsets)
	if err != nil {
		return err
	}
	s := &server{Options: options, tools: tools, background: verify.NewBackground(ctx), plans: plan.New(options.Finder)}
	defer s.plans.Close()
	defer s.background.Close()
	settings := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	if s.serves("loopllm_loop_start") {
		settings.Instructions = instructions
	}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "loopllm", Title: "PromptLoop", Version: schema.Version}, settings)
	for _, each := range tools {
		protocol.AddTool(each.definition, s.handler(each))
	}
	return runOnStreams(ctx, protocol, in, out)
}

func runOnStreams(ctx context.Context, protocol *mcp.Server, in io.Reader, out io.Writer) error {
	err := protocol.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keepOpen{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		err = fmt.Errorf("the session has ended; each message must be JSON of at most %d MiB: %w", mcp.DefaultMaxLineLength>>20, err)
	}
	return err
}

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }
