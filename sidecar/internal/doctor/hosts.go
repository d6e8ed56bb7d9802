package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/plain"
)

func (v *visit) hosts(ctx context.Context, setups []install.Setup) {
	if !slices.ContainsFunc(setups, func(setup install.Setup) bool { return setup.Installed }) {
		v.fail("hosts", "No agent host is set up.", "Run `loopllm install-mcp`.")
	}
	for _, setup := range setups {
		for _, fault := range setup.Faults {
			v.fail(setup.Name+" config", fault.Problem, fault.Fix)
		}
		if setup.Extension {
			v.ok(setup.Name+" extension", "It is installed, and brings its own server.")
		} else if len(setup.Servers) == 0 && len(setup.Faults) == 0 {
			v.warn(setup.Name+" server", setup.Title+" is here, but has no entry for loopllm.", reinstall(setup, false, ""))
		}
		for _, server := range setup.Servers {
			v.server(ctx, setup, server)
		}
		if len(setup.Hooks) > 0 && (setup.Installed || setup.Extension || setup.Hooks[0].Program != "") {
			v.hooks(setup)
		}
	}
}

// reinstall is the command that rewrites a host's entries.
func reinstall(setup install.Setup, committed bool, flags string) string {
	// Naming Claude Code would write the project's file, and naming the extension's host a second server.
	if setup.Name != "claude-code" && !setup.Extension || committed {
		flags = " --ide " + setup.Name + flags
	}
	return "Run `loopllm install-mcp" + flags + "`."
}

func (v *visit) server(ctx context.Context, setup install.Setup, server install.Server) {
	name, where := setup.Name+" server", fmt.Sprintf("%q in %s", server.Name, server.Path)
	flags := ""
	if !server.Plain {
		flags = " --force"
	}
	fix := reinstall(setup, server.Committed, flags)
	if server.Name != "loopllm" {
		fix = "Take that entry out. " + reinstall(setup, server.Committed, "")
	}
	switch {
	case server.Python:
		v.fail(name, where+" starts the Python loopllm, which runs no checks.", fix)
	case server.Disabled:
		v.fail(name, where+" is switched off.", "Switch it on in "+setup.Title+".")
	case server.Committed && !server.Plain:
		v.warn(name, where+" was not started: it comes with the repository, and is not what install-mcp writes.", "Read the entry. To replace it: "+fix)
	case server.Command[0] == "":
		v.warn(name, where+" has no command to start.", fix)
	default:
		v.greet(ctx, name, where, server, fix)
	}
}

func (v *visit) greet(ctx context.Context, name, where string, server install.Server, fix string) {
	if _, err := exec.LookPath(server.Command[0]); err != nil {
		if server.Committed {
			fix = "Put loopllm on PATH."
		}
		v.fail(name, where+" starts "+server.Command[0]+", which is missing or not executable.", fix)
		return
	}
	switch answer := v.ask(ctx, server); {
	case answer.err != nil:
		v.fail(name, where+" fails the MCP handshake: "+answer.err.Error(), "Mend the command, or have the entry written anew. "+fix)
	case !slices.ContainsFunc(answer.Tools, func(tool string) bool { return strings.HasPrefix(tool, "loopllm_") }):
		v.fail(name, where+" answers, but has none of our tools.", fix)
	case answer.Version != schema.Version:
		v.warn(name, fmt.Sprintf("%s is version %q, and this is %s.", where, answer.Version, schema.Version), fix)
	default:
		v.ok(name, where+" answers the MCP handshake with "+plain.Count(len(answer.Tools), "tool"))
	}
}

func (v *visit) hooks(setup install.Setup) {
	name, fix := setup.Name+" hooks", reinstall(setup, false, "")
	var absent, times []string
	fired := false
	for _, hook := range setup.Hooks {
		if hook.Program == "" {
			absent = append(absent, hook.Event)
		} else if _, err := exec.LookPath(os.ExpandEnv(hook.Program)); err != nil && !strings.HasPrefix(hook.Program, "~") {
			v.fail(name, fmt.Sprintf("The %s hook in %s runs %s, which is missing or not executable.", hook.Event, hook.Path, hook.Program), fix)
			return
		}
		at := v.lastFired(setup, hook.Event)
		times, fired = append(times, hook.Event+" "+cmp.Or(at, "never")), fired || at != ""
	}
	path := setup.Hooks[0].Path
	switch {
	case len(absent) == len(setup.Hooks):
		v.warn(name, "None are installed, so work is verified only when the agent asks.", fix)
	case len(absent) > 0:
		v.fail(name, path+" lacks the "+strings.Join(absent, " and ")+" hook.", fix)
	case fired:
		v.ok(name, "Last fired here: "+strings.Join(times, ", "))
	case v.watched:
		v.warn(name, "They are in "+path+", and have never fired in this working tree.", cmp.Or(setup.ApproveHooks, setup.Reload)+" Then send it a prompt here.")
	default:
		v.ok(name, "In "+path)
	}
}

func (v *visit) lastFired(setup install.Setup, event string) string {
	for _, each := range v.consultations {
		if each.Via == event+" hook" && (each.Host == setup.Name || each.Host == setup.HookHost) {
			at, _ := time.Parse(time.RFC3339, each.At) // the store wrote it
			return at.Local().Format("2006-01-02 15:04")
		}
	}
	return ""
}
