package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

func command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	// An interrupt lets loopllm end the checks that it started.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

type finished struct {
	stdout string
	took   time.Duration
	state  *os.ProcessState
}

func execute(cmd *exec.Cmd) (finished, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	err := cmd.Run()
	done := finished{took: time.Since(began), stdout: stdout.String(), state: cmd.ProcessState}
	if err != nil {
		return done, fmt.Errorf("%s: %w\n%s%s", cmd, err, &stdout, &stderr)
	}
	return done, nil
}

// expect turns a wrong answer into an error.
func expect(right bool, wanted string, answer any) error {
	if right {
		return nil
	}
	return fmt.Errorf("wanted %s, got %+v", wanted, answer)
}
