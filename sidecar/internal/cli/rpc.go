package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loopllm/sidecar/internal/rpcserver"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) rpcCommand() *cobra.Command {
	var listMethods bool
	cmd := &cobra.Command{
		Use:   "rpc",
		Short: "Serve the editor extension over JSON-RPC on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
			if listMethods {
				return a.printJSON(rpcserver.Protocol())
			}
			return rpcserver.Serve(ctx, a.stdin, a.out.file, a.errOut.file, finder)
		}),
	}
	cmd.Flags().BoolVar(&listMethods, "methods", false, "list the methods and their types")
	return cmd
}
