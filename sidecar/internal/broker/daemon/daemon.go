// Package daemon keeps a command running as a user's service, under systemd or launchd.
package daemon

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/kardianos/service"

	schema "loopllm/shared-schema"
)

const name = "loopllm-broker"

// unit replaces the library's, which is wanted by a target that a user's systemd does not have,
// and does not escape its values. Ours come ready-made, as its Dependencies.
const unit = `[Unit]
Description={{Description}}

[Service]
{{range Dependencies}}{{.}}
{{end}}Restart=on-failure
RestartSec=2

[Install]
WantedBy=default.target
`

// Service is the broker's.
type Service struct {
	managed service.Service
}

// New describes the service. It keeps this process's PATH, to find git, and its state folder, where launchd puts the logs.
func New(home, program string, args ...string) (Service, error) {
	manager := map[string]string{"linux": "linux-systemd", "darwin": "darwin-launchd"}[runtime.GOOS]
	systems := service.AvailableSystems()
	i := slices.IndexFunc(systems, func(system service.System) bool { return system.String() == manager })
	if i < 0 {
		return Service{}, errors.New("a service needs systemd or launchd; run `loopllm broker serve`, or have the client start `loopllm broker serve --stdio`")
	}
	env := map[string]string{"PATH": os.Getenv("PATH"), "LOOPLLM_HOME": home}
	managed, err := systems[i].New(nil, &service.Config{
		Name: name, Description: "PromptLoop broker", Executable: program, Arguments: args, EnvVars: env,
		Dependencies: []string{"ExecStart=" + quoted(append([]string{program}, args...)...), "Environment=" + quoted("PATH="+env["PATH"], "LOOPLLM_HOME="+home)},
		Option:       service.KeyValue{"UserService": true, "RunAtLoad": true, "LogDirectory": home, "SystemdScript": unit},
	})
	return Service{managed}, err
}

// quoted spells words as a unit file does.
func quoted(words ...string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`)
	for i, word := range words {
		words[i] = `"` + escaper.Replace(word) + `"`
	}
	return strings.Join(words, " ")
}

// Install has the service start at each login. It replaces an earlier one, and starts it if that was running.
func (s Service) Install() error {
	before, _ := s.Status() // what keeps it from being known fails the next steps too
	if err := s.Uninstall(); err != nil {
		return err
	}
	if err := s.managed.Install(); err != nil {
		return fmt.Errorf("cannot install the user service, which needs %s in this session: %w", s.managed.Platform(), err)
	} else if before.Running {
		return s.Start()
	}
	return nil
}

// Start starts it now.
func (s Service) Start() error {
	if _, err := s.managed.Status(); errors.Is(err, service.ErrNotInstalled) {
		return errors.New("the service is not installed; run `loopllm broker service install`")
	}
	return s.managed.Start()
}

// Uninstall stops and removes it, if it is there.
func (s Service) Uninstall() error {
	status, err := s.managed.Status()
	if errors.Is(err, service.ErrNotInstalled) {
		return nil
	} else if status == service.StatusRunning {
		if err := s.managed.Stop(); err != nil {
			return err
		}
	}
	return s.managed.Uninstall()
}

// Status asks the service manager.
func (s Service) Status() (schema.BrokerService, error) {
	status, err := s.managed.Status()
	report := schema.BrokerService{Name: name, Manager: s.managed.Platform(), Installed: err == nil, Running: status == service.StatusRunning}
	if err != nil && !errors.Is(err, service.ErrNotInstalled) {
		return report, fmt.Errorf("%s: %w", name, err)
	}
	return report, nil
}
