package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"loopllm/sidecar/internal/mcpserver"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) mcpServerCommand() *cobra.Command {
	var options mcpserver.Options
	var critic criticFlags
	cmd := &cobra.Command{
		Use:   "mcp-server",
		Short: "Serve the agent's tools over MCP on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
			if options.Wait <= 0 {
				return errors.New("--wait must be positive")
			}
			// Unlike a verdict's command it takes mock, for its refinement tools.
			var err error
			if options.Critic, err = verify.LoadCritic(finder, critic.provider, critic.model); err != nil {
				return err
			}
			options.Finder, options.Toolsets = finder, cmp.Or(options.Toolsets, os.Getenv("LOOPLLM_TOOLSETS"))
			return mcpserver.Serve(ctx, a.stdin, a.out.file, options)
		}),
	}
	cmd.Flags().StringVar(&options.Workspace, "workspace", "", "work in `DIR` (default: where the host says it is, else here)")
	cmd.Flags().DurationVar(&options.Wait, "wait", mcpserver.DefaultWait, `how long a call waits for the checks before it answers "still running"`)
	cmd.Flags().StringVar(&options.Toolsets, "toolsets", "",
		"serve these comma-separated `NAMES`: "+strings.Join(mcpserver.ToolsetNames(), ", ")+" (default: LOOPLLM_TOOLSETS, else default)")
	critic.addTo(cmd)
	return cmd
}
