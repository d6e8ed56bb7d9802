package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/broker/daemon"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) brokerServiceCommand() *cobra.Command {
	port := broker.DefaultPort
	command := func(use, short string, act func(*workspace.Finder, daemon.Service) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: a.withFinder(func(_ context.Context, finder *workspace.Finder) error {
			program, err := install.ThisBinary()
			if err != nil {
				return err
			}
			service, err := daemon.New(string(finder.Home()), program, "broker", "serve", "--port", strconv.Itoa(port))
			if err != nil {
				return err
			} else if err := act(finder, service); err != nil {
				return err
			}
			status, err := service.Status()
			if err != nil {
				return err
			}
			return show(a, status, a.out.brokerService)
		})}
	}
	installing := command("install", "Have the broker start at each login", func(finder *workspace.Finder, service daemon.Service) error {
		if port < 1 || port > 65535 {
			return fmt.Errorf("the port %d is not between 1 and 65535", port)
		}
		// This also makes the state folder, in which launchd opens its logs.
		if _, err := broker.Access(finder, port); err != nil {
			return err
		}
		return service.Install()
	})
	brokerPortFlag(installing, &port)
	return commandGroup("service", "Run the broker as your user's service, under systemd or launchd", installing,
		command("start", "Start the service now", func(_ *workspace.Finder, service daemon.Service) error { return service.Start() }),
		command("status", "Say whether the service is installed and running", func(*workspace.Finder, daemon.Service) error { return nil }),
		command("uninstall", "Stop and remove the service", func(_ *workspace.Finder, service daemon.Service) error { return service.Uninstall() }))
}

func (s *screen) brokerService(status schema.BrokerService) {
	switch {
	case status.Running:
		s.printf("%s is running. `loopllm broker token` prints the token for its clients.\n", status.Name)
	case status.Installed:
		s.printf("%s is installed and not running. `loopllm broker service start` starts it.\n", status.Name)
	default:
		s.printf("%s is not installed.\n", status.Name)
	}
}
