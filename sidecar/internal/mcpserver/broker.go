package mcpserver

import (
	"context"
	"io"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/verify"
)

const brokerInstructions = "This server gives bounded access to repositories that the user has registered. Call repository_list, then workspace_open, " +
	"and pass its workspace_token to every other tool. The code mode needs a write_grant from the user. " +
	"To review, open the review mode, read every page of git_diff and the code around it, and call submit_review once."

// maxBrokerBodyBytes is the limit of Repo MCP's contract.
const maxBrokerBodyBytes = 256 << 10

// ServeBroker speaks MCP on a pair of streams, with the broker's tools and no others.
func ServeBroker(ctx context.Context, b *broker.Broker, in io.Reader, out io.Writer, options Options) error {
	s, protocol := newBrokerServer(ctx, b, options)
	defer s.background.Close()
	return runOnStreams(ctx, protocol, in, out)
}

// ServeBrokerHTTP is ServeBroker for any number of clients that have the bearer token. It keeps no sessions.
func ServeBrokerHTTP(ctx context.Context, b *broker.Broker, listener net.Listener, token string, options Options) error {
	s, protocol := newBrokerServer(ctx, b, options)
	defer s.background.Close()
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol },
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}))
	return loopback.Serve(ctx, listener, loopback.Guard{Token: token, MaxBodyBytes: maxBrokerBodyBytes}.Wrap(routes))
}

func newBrokerServer(ctx context.Context, b *broker.Broker, options Options) (*server, *mcp.Server) {
	s := &server{Options: options, tools: brokerTools(b), background: verify.NewBackground(ctx)}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "loopllm-broker", Title: "PromptLoop broker", Version: schema.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, Instructions: brokerInstructions})
	for _, each := range s.tools {
		protocol.AddTool(each.definition, s.handler(each))
	}
	return s, protocol
}

// unprefixed gives a tool Repo MCP's name.
func unprefixed[In, Out any](name string, access access, description string, run func(context.Context, *call, In) (Out, error)) tool {
	defined := define(name, access, description, run)
	defined.definition.Name = name
	return defined
}

// direct is for a tool that needs nothing but its arguments.
func direct[In, Out any](name string, access access, description string, run func(context.Context, In) (Out, error)) tool {
	return unprefixed(name, access, description, func(ctx context.Context, _ *call, args In) (Out, error) { return run(ctx, args) })
}

// No tool takes a root, a policy or a command, and none grants, commits or changes a phase.
func brokerTools(b *broker.Broker) []tool {
	return []tool{
		direct("service_info", reads, "Describe this service, and count its repositories and tasks.",
			func(ctx context.Context, _ schema.BrokerNoArgs) (schema.BrokerInfo, error) { return b.Info(ctx) }),
		direct("repository_list", reads, "List the repositories that the user has registered, with their tasks and phases.",
			func(ctx context.Context, _ schema.BrokerNoArgs) (schema.BrokerCatalog, error) { return b.List(ctx) }),
		direct("workspace_open", writes, "Get a workspace_token for one task. inspect reads the working tree. review reads a frozen snapshot and can "+
			"submit a review, in the review phase. code reads and writes, in the coding phase, and needs a write_grant from the user.", b.OpenWorkspace),
		direct("workspace_close", writes, "End a workspace. Its token stops working, and the task goes on.", b.CloseWorkspace),
		direct("repo_info", reads, "Describe the workspace: its branch, task, changed files, instructions, policy and limits.", b.RepoInfo),
		direct("list_files", reads, "List the files that this workspace may read, but for those that git ignores.", b.ListFiles),
		direct("search", reads, "Find the lines that hold a literal text, 50 on a page.", b.Search),
		direct("read", reads, "Read a page of a UTF-8 file, with the hash that a change of it needs.", b.Read),
		direct("git_diff", reads, "Show the unified diff from a base, new files included. In review it is the change to judge.", b.Diff),
		direct("edit", writes, "Replace a text that occurs once in a file.", b.Edit).destructive(),
		direct("create_file", writes, "Create a text file and its folders. It never overwrites one.", b.CreateFile),
		direct("delete_file", writes, "Delete a file.", b.DeleteFile).destructive(),
		direct("rename_file", writes, "Move a file to a path where one may be created. It never overwrites one.", b.RenameFile).destructive(),
		unprefixed("run_tests", writes, "Run the approved checks that the policy names, and return the verdict. "+
			"Say that work is done only when status is verified. If still_running is true, call again.", runTests(b)),
		unprefixed("submit_review", writes, "Record this workspace's one verdict on the frozen tree. A no-ship fails the change until it is mended "+
			"or a person overrules it. A ship passes nothing by itself.",
			func(ctx context.Context, c *call, args schema.BrokerSubmitArgs) (schema.BrokerSubmitted, error) {
				return b.SubmitReview(ctx, args, c.host())
			}),
	}
}

func runTests(b *broker.Broker) func(context.Context, *call, schema.BrokerTestArgs) (schema.BrokerTested, error) {
	return func(ctx context.Context, c *call, args schema.BrokerTestArgs) (schema.BrokerTested, error) {
		request, done := c.verifyRequest(ctx, "")
		defer done()
		request.Critic = c.Critic.Current() // never the client's own model, by sampling
		tested, err := b.RunTests(ctx, args, request)
		tested.Verdict = fit(tested.Verdict, func(verdict *schema.Verdict, room room) { room.verdict(verdict) })
		return tested, err
	}
}
