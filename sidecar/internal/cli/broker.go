package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/audit"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/mcpserver"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) brokerCommand() *cobra.Command {
	cmd := commandGroup("broker", "Give other MCP clients bounded access to your checkouts, to review or to code",
		a.brokerReviewCommand(), a.brokerServeCommand(), a.brokerTokenCommand(), a.brokerServiceCommand(),
		a.brokerRepositoryCommand(), a.brokerTaskCommand(), commandGroup("workspace", "Let a client write", a.brokerGrantCommand()))
	cmd.Example = "  loopllm broker review"
	return cmd
}

// commandGroup refuses a subcommand that it does not have, which cobra would answer with help and exit code 0.
func commandGroup(name, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
			return fmt.Errorf("name a subcommand; see `%s --help`", cmd.CommandPath())
		}
		return cmd.Help()
	}}
	cmd.AddCommand(members...)
	return cmd
}

func (a *app) withBroker(run func(context.Context, *workspace.Finder, *broker.Broker) error) func(*cobra.Command, []string) error {
	return a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
		b, err := broker.Open(ctx, finder)
		if err != nil {
			return err
		}
		defer b.Close()
		return run(ctx, finder, b)
	})
}

// operatorCommand runs one of the broker's use cases and prints its result.
func operatorCommand[T any](a *app, use, short string, run func(context.Context, *broker.Broker) (T, error), forPerson func(T)) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs,
		RunE: a.withBroker(func(ctx context.Context, _ *workspace.Finder, b *broker.Broker) error {
			result, err := run(ctx, b)
			if err != nil {
				return err
			}
			return show(a, result, forPerson)
		}),
	}
}

func brokerPortFlag(cmd *cobra.Command, port *int) {
	cmd.Flags().IntVar(port, "port", broker.DefaultPort, "the broker's `PORT` on 127.0.0.1")
}

func (a *app) brokerServeCommand() *cobra.Command {
	var options mcpserver.Options
	var critic criticFlags
	var port int
	var stdio bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the broker's tools over MCP, on loopback HTTP or on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: a.withBroker(func(ctx context.Context, finder *workspace.Finder, b *broker.Broker) (err error) {
			if options.Wait <= 0 {
				return errors.New("--wait must be positive")
			} else if options.Critic, err = critic.load(finder); err != nil {
				return err
			} else if stdio {
				return mcpserver.ServeBroker(ctx, b, a.stdin, a.out.file, options)
			}
			listener, err := loopback.Listen(ctx, port)
			if err != nil {
				return err
			}
			defer listener.Close()
			access, err := broker.Access(finder, listener.Addr().(*net.TCPAddr).Port)
			if err != nil {
				return err
			}
			token := access.Token
			access.Token = "" // this output may go to a log
			if err := show(a, access, func(access schema.BrokerAccess) {
				a.out.printf("Listening on %s\nThe bearer token is in %s\n", access.URL, inline(access.TokenFile))
			}); err != nil {
				return err
			}
			return mcpserver.ServeBrokerHTTP(ctx, b, listener, token, options)
		}),
	}
	brokerPortFlag(cmd, &port)
	cmd.Flags().BoolVar(&stdio, "stdio", false, "serve one client on stdin and stdout")
	cmd.Flags().DurationVar(&options.Wait, "wait", mcpserver.DefaultWait, `how long run_tests waits for the checks before it answers "still running"`)
	cmd.MarkFlagsMutuallyExclusive("port", "stdio")
	critic.addTo(cmd)
	return cmd
}

func (a *app) brokerTokenCommand() *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print the bearer token that HTTP clients need",
		Args:  cobra.NoArgs,
		RunE: a.withFinder(func(_ context.Context, finder *workspace.Finder) error {
			access, err := broker.Access(finder, port)
			if err != nil {
				return err
			}
			return show(a, access, func(access schema.BrokerAccess) { a.out.printf("%s\n", access.Token) })
		}),
	}
	brokerPortFlag(cmd, &port)
	return cmd
}

func (a *app) brokerReviewCommand() *cobra.Command {
	var since string
	var port int
	cmd := operatorCommand(a, "review", "Freeze this checkout for a review, and print what to paste into the reviewing client",
		func(ctx context.Context, b *broker.Broker) (schema.BrokerHandoff, error) {
			program, err := install.ThisBinary()
			if err != nil {
				return schema.BrokerHandoff{}, err
			}
			return b.Handoff(ctx, ".", since, program, port)
		}, a.out.handoff)
	cmd.Flags().StringVar(&since, "since", "", "review the change since the merge-base with `REV` (default: the default branch)")
	brokerPortFlag(cmd, &port)
	return cmd
}

func (s *screen) handoff(handoff schema.BrokerHandoff) {
	s.brokerTask(handoff.BrokerTask)
	s.printf("Changed files to review: %d\n", handoff.ChangedFiles)
	if len(handoff.Withheld) > 0 {
		s.printf("%s Changed, and hidden from the reviewer: %s\n", s.paint(yellow, "!"), inline(plain.Some(handoff.Withheld)))
	}
	config, _ := json.Marshal(map[string]map[string]schema.BrokerLaunch{"mcpServers": {"loopllm-broker": handoff.Stdio}}) // strings cannot fail
	s.printf("\n%s\n\n%s\n\n", s.paint(bold, "Add this MCP server to the reviewing client, once:"), inline(string(config)))
	s.printf("Or run `loopllm broker serve`, and use %s with the bearer token from `loopllm broker token`.\n", handoff.HTTP.URL)
	s.printf("\n%s\n\n%s\n", s.paint(bold, "Then paste this into a new conversation:"), block(handoff.Prompt))
}

func (s *screen) treeReview(review schema.TreeReview) {
	mark := s.paint(dim, "·")
	if verify.IsOpenVeto(review) {
		mark = s.paint(red, "✗")
	}
	s.printf("%s %s\n", mark, inline(audit.DescribeReview(review)))
	for _, each := range review.Findings {
		s.printf("    %s\n", inline(verify.DescribeReviewerFinding(each)))
	}
}
