package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/httpapi"
	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/mcpserver"
	"loopllm/sidecar/internal/workspace"
)

const tokenVariable = "LOOPLLM_TOKEN"

func restTokenFile(place workspace.Place) string {
	return loopback.TokenFile(string(place.Home), "rest")
}

func (a *app) serveCommand() *cobra.Command {
	options := httpapi.Options{Transfer: 30 * time.Second}
	var host string
	var port int
	var critic criticFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve loops, plans and prompt scores over HTTP",
		Long: "Serve loops, plans and prompt scores over HTTP. /openapi.json describes the routes.\n" +
			"Those that use the store or run checks want a bearer token: " + tokenVariable + ", else the file that `loopllm paths` names.",
		Args: cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) (err error) {
			if options.Wait <= 0 {
				return errors.New("--wait must be positive")
			}
			if options.Critic, err = critic.load(finder); err != nil {
				return err
			}
			serving := schema.Serving{Root: place.Root}
			if options.Token, serving.TokenFile, err = restToken(place); err != nil {
				return err
			}
			listener, err := loopback.ListenOn(ctx, host, port)
			if err != nil {
				return err
			}
			defer listener.Close()
			serving.URL, serving.Exposed = "http://"+listener.Addr().String(), loopback.IsExposed(listener)
			if serving.Exposed {
				a.errOut.printf("%s Other machines can connect, so every route wants the token. Nothing is encrypted: whoever sees the token "+
					"can run your approved checks, and read and write the state of all your projects.\n", a.errOut.paint(yellow, "!"))
			}
			if err := show(a, serving, a.out.serving); err != nil {
				return err
			}
			options.Finder, options.Root = finder, place.Root
			return httpapi.Serve(ctx, listener, options)
		}),
	}
	cmd.Flags().StringVar(&host, "host", "127.0.0.1", "listen on `ADDRESS`; any but loopback opens the server to the network, unencrypted")
	cmd.Flags().IntVar(&port, "port", 8765, "listen on `PORT`; 0 takes any that is free")
	cmd.Flags().DurationVar(&options.Wait, "wait", mcpserver.DefaultWait, `how long a call waits for the checks before it answers "still running"`)
	critic.addTo(cmd)
	return cmd
}

// restToken names no file if the token came from the environment.
func restToken(place workspace.Place) (token, file string, err error) {
	if token = os.Getenv(tokenVariable); token == "" {
		token, err = loopback.LoadToken(restTokenFile(place))
		return token, restTokenFile(place), err
	}
	if token, err = loopback.ParseToken(token); err != nil {
		return "", "", fmt.Errorf("%s %w", tokenVariable, err)
	}
	// The checks inherit the environment, and may print it into their logs.
	return token, "", os.Unsetenv(tokenVariable)
}

func (s *screen) serving(serving schema.Serving) {
	s.printf("Listening on %s for %s\n", serving.URL, inline(serving.Root))
	if serving.TokenFile == "" {
		s.printf("The token is that of %s.\n", tokenVariable)
	} else {
		s.printf("The token is in %s\n", inline(serving.TokenFile))
	}
}
