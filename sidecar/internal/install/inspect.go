package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
)

// Setup is what a host's files say about us.
type Setup struct {
	schema.Host
	Servers []Server
	// Hooks lists all that the host should have. HookHost is the name that they report under.
	Hooks    []Hook
	HookHost string
	// Faults keep the host from reading one of its files, or from acting on it.
	Faults []Fault
	// Reload is how the host comes to see a change, and ApproveHooks what else its hooks need.
	Reload, ApproveHooks string
	// Extension means that ours gives the host its server.
	Extension bool
	// Samples means that the host lends its model as a critic.
	Samples bool
}

// Server is an entry that has our name or starts our program.
type Server struct {
	Path, Name      string
	Command         []string
	Env             map[string]string
	Provider, Model string
	// Committed means that it came with the repository.
	Committed bool
	// Plain means that it is just what an install writes.
	Plain            bool
	Python, Disabled bool
}

// Hook is one of ours. Without a Program, it is not installed.
type Hook struct {
	Path, Event, Program string
}

// Fault is something wrong with a file, and what to do.
type Fault struct{ Problem, Fix string }

// Hosts says of every host whether it is on this machine, and whether it has our server.
func Hosts(options Options) ([]schema.Host, error) {
	setups, err := Inspect(options)
	hosts := make([]schema.Host, len(setups))
	for i, setup := range setups {
		hosts[i] = setup.Host
	}
	return hosts, err
}

// Inspect reads every host's files. It runs and writes nothing.
func Inspect(options Options) ([]Setup, error) {
	r, err := newRun(options)
	if err != nil {
		return nil, err
	}
	var setups []Setup
	for _, h := range r.hosts {
		setups = append(setups, r.inspect(h))
	}
	return setups, nil
}

func (r *run) inspect(h host) Setup {
	setup := Setup{
		Host:   schema.Host{Name: h.name, Title: h.title, Present: r.present(h)},
		Reload: h.reload, ApproveHooks: h.approveHooks, Samples: h.samples,
	}
	for _, file := range h.allServers() {
		setup.addServers(h, file, r.launch())
	}
	if h.hooks != nil {
		setup.addHooks(h, r.launch())
	}
	setup.Installed = slices.ContainsFunc(setup.Servers, func(server Server) bool { return !server.Python })
	if setup.Extension = h.name == r.Editor || h.hasExtension(); setup.Extension && !setup.Installed {
		setup.Present, setup.Installed = true, slices.ContainsFunc(setup.Hooks, func(hook Hook) bool { return hook.Program != "" })
	}
	return setup
}

// get notes a file's faults, and returns nothing for one that cannot be read.
func (s *Setup) get(h host, target config, slot document.Slot) document.Value {
	var found *document.Entry
	file, err := document.Read(target.path)
	if err == nil {
		found, err = target.format.Get(file.Text, slot)
	}
	fault := Fault{h.title + " cannot read " + target.path + ".", unreadable(h, target, file)}
	if err != nil {
		fault = Fault{fmt.Sprintf("%s: %v.", target.path, err), "Mend that file, then run `loopllm install-mcp`."}
	}
	if fault.Fix != "" && !slices.Contains(s.Faults, fault) {
		s.Faults = append(s.Faults, fault)
	}
	if found == nil {
		return ""
	}
	return found.Value
}

func (s *Setup) addServers(h host, file serverFile, l launch) {
	var listed map[string]any
	s.get(h, file.config, document.Slot{Path: []string{file.key}}).Into(&listed)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		value := document.ValueOf(listed[name])
		command := commandOf(value)
		if name != program && !isPythonTool(command) && (!l.isOurs(command[0]) || !slices.Contains(command, "mcp-server")) {
			continue
		}
		settings := struct {
			Env               map[string]string
			Enabled, Disabled bool
		}{Enabled: true}
		value.Into(&settings)
		written := launchOf(command)
		s.Servers = append(s.Servers, Server{
			Path: file.path, Name: name, Command: command, Env: settings.Env, Provider: written.provider, Model: written.model,
			Committed: file.committed, Plain: file.entry(name, l).shaped(value),
			Python: isPythonTool(command), Disabled: settings.Disabled || !settings.Enabled,
		})
	}
}

func (s *Setup) addHooks(h host, l launch) {
	file := h.hooks
	s.HookHost = file.host
	for _, e := range file.entries(l) {
		hook := Hook{Path: e.path, Event: e.event}
		words := file.words(s.get(h, e.config, e.slot))
		if at := slices.Index(words, "hook"); at > 0 {
			hook.Program = words[at-1]
		}
		s.Hooks = append(s.Hooks, hook)
	}
	if file.offSwitch != nil && s.get(h, file.config, document.Slot{Path: file.offSwitch}) == file.off {
		setting := strings.Join(file.offSwitch, ".")
		s.Faults = append(s.Faults, Fault{setting + " in " + file.path + " switches every hook off.", "Take " + setting + " out."})
	}
}
