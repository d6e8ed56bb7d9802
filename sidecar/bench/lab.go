package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/shell"
)

// lab is the programs under test and the scratch folder that holds all their state.
type lab struct {
	binary string
	// servers has the command line of our MCP server, then the peer's if there is one.
	servers [][]string
	scratch string
	// sizes are the projects that the sweep visits. Each is built once.
	sizes    []size
	projects map[size]*project
	// plain is a small repository without a history, and peer the sweep's Python server.
	plain *repository
	peer  *client
}

func openLab(binary, peer string) (*lab, error) {
	peerWords, err := shell.Fields(peer, nil)
	if err != nil {
		return nil, fmt.Errorf("-peer: %w", err)
	}
	l := &lab{sizes: []size{smallProject(), largeProject()}, projects: map[size]*project{}}
	if l.binary, err = locate(binary); err != nil {
		return nil, err
	}
	l.servers = [][]string{{l.binary, "mcp-server"}}
	if len(peerWords) > 0 {
		if peerWords[0], err = locate(peerWords[0]); err != nil {
			return nil, err
		}
		l.servers = append(l.servers, peerWords)
	}
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	if l.scratch, err = os.MkdirTemp(temp, "loopllm-bench-"); err != nil {
		return nil, err
	}
	return l, l.isolate()
}

func (l *lab) close() error {
	if l.peer != nil {
		l.peer.close()
	}
	return os.RemoveAll(l.scratch)
}

func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// isolate replaces this process's own environment, because an in-process
// snapshot hands that to git.
func (l *lab) isolate() error {
	path := os.Getenv("PATH")
	os.Clearenv()
	return errors.Join(
		os.Setenv("PATH", path), os.Setenv("HOME", l.scratch), os.Setenv("TMPDIR", l.scratch), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"),
		os.WriteFile(filepath.Join(l.scratch, ".gitconfig"), []byte("[user]\nname = bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n"), 0o600),
	)
}

func (l *lab) newFolder() (string, error) { return os.MkdirTemp(l.scratch, "") }

// loopllm runs one of our commands and decodes its answer.
func (l *lab) loopllm(ctx context.Context, dir string, answer any, args ...string) (finished, error) {
	done, err := l.runLoopllm(ctx, dir, args...)
	if err != nil {
		return done, err
	}
	return done, json.Unmarshal([]byte(done.stdout), answer)
}

// runLoopllm takes any exit code that goes with an answer, which the caller checks.
func (l *lab) runLoopllm(ctx context.Context, dir string, args ...string) (finished, error) {
	done, err := execute(command(ctx, dir, l.binary, append(args, "--json")...))
	if slices.Contains([]int{1, 3, 4}, done.state.ExitCode()) {
		err = nil
	}
	return done, err
}
