package install

import (
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/document"
)

// serverFile lists a host's MCP servers under a key.
type serverFile struct {
	config
	key string
	// extras adds what this host needs besides the command.
	extras func(*server, launch)
	// notInName holds characters that this host does not take in a server's name.
	notInName string
}

// server has the fields of every host's entry.
type server struct {
	Type        string   `json:"type,omitempty"`
	Command     string   `json:"command"`
	Args        []string `json:"args"`
	Tools       []string `json:"tools,omitempty"`
	Trust       bool     `json:"trust,omitempty"`
	Forward     []string `json:"env_vars,omitempty"`
	Approval    string   `json:"default_tools_approval_mode,omitempty"`
	ToolTimeout int      `json:"tool_timeout_sec,omitempty"`
}

func stdio(entry *server, _ launch) { entry.Type = "stdio" }

func (f serverFile) value(l launch) document.Value {
	entry := server{Command: l.binary, Args: append([]string{"mcp-server"}, l.criticFlags()...)}
	if f.committed {
		entry.Command = program
	}
	if f.extras != nil {
		f.extras(&entry, l)
	}
	return document.ValueOf(entry)
}

func (f serverFile) entry(name string, l launch) entry {
	e := entry{
		config: f.config, holds: holdsServer, label: fmt.Sprintf("the server %q", name),
		slot: document.Slot{Path: []string{f.key, name}}, value: f.value(l),
		shaped: func(value document.Value) bool {
			written := launchOf(commandOf(value))
			return l.isOurs(written.binary) && hasFolder(written.binary) != f.committed && value.Equal(f.value(written))
		},
	}
	if strings.ContainsAny(name, f.notInName) {
		e.refusal = fmt.Errorf("this host does not take %q in a server's name; choose another --name", f.notInName)
	}
	return e
}

func commandOf(value document.Value) []string {
	var entry server
	value.Into(&entry)
	return append([]string{entry.Command}, entry.Args...)
}

// isPythonTool is true of a command that starts the server of the Python loopllm.
func isPythonTool(command []string) bool {
	return slices.ContainsFunc(command, func(word string) bool {
		return programName(word) == "loopllm-mcp" || word == "loopllm.mcp_server"
	})
}
