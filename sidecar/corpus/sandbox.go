package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const commandTimeout = 5 * time.Minute

// sandbox runs programs in one case's repository, under a home of its own.
type sandbox struct {
	dir string
	env []string
}

type outcome struct {
	stdout, stderr string
	exitCode       int
}

// sharedEnv keeps toolchains and their caches within reach once HOME has moved.
func sharedEnv() ([]string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	goDirs, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(goDirs)), "\n")
	// These would point a case at the caller's own state, or change what its runner does.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"LOOPLLM_", "GIT_", "XDG_", "CLAUDE_PROJECT_DIR=", "CARGO_TARGET_DIR=", "CI="},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(env,
		"GOCACHE="+buildCache, "GOMODCACHE="+moduleCache,
		"RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")),
		"PYENV_ROOT="+cmp.Or(os.Getenv("PYENV_ROOT"), filepath.Join(home, ".pyenv")),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"npm_config_update_notifier=false",
	), nil
}

func newSandbox(scratch string, shared []string) (sandbox, error) {
	home, temp := filepath.Join(scratch, "home"), filepath.Join(scratch, "tmp")
	box := sandbox{
		dir: filepath.Join(scratch, "repo"),
		env: slices.Concat(shared, []string{"HOME=" + home, "USERPROFILE=" + home, "TMPDIR=" + temp}),
	}
	return box, errors.Join(os.Mkdir(home, 0o700), os.Mkdir(temp, 0o700), os.Mkdir(box.dir, 0o755))
}

// run fails only when the program gave no exit code of its own.
func (s sandbox) run(args ...string) (outcome, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, s.env, &stdout, &stderr
	cmd.WaitDelay = 10 * time.Second
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return outcome{}, fmt.Errorf("%q: %w", args, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}, nil
}

// runAll stops at the first command that does not succeed.
func (s sandbox) runAll(commands ...[]string) error {
	for _, args := range commands {
		out, err := s.run(args...)
		if err != nil {
			return err
		}
		if out.exitCode != 0 {
			return out.unexpected(strings.Join(args, " "))
		}
	}
	return nil
}

func (o outcome) unexpected(what string) error {
	return fmt.Errorf("%s ended unexpectedly with exit code %d:\n%s%s", what, o.exitCode, o.stdout, o.stderr)
}
