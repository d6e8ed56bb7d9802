// Package process runs a shell command and leaves nothing of it running.
package process

import (
	"context"
	"io"
)

// Command is a shell command line and where it runs.
type Command struct {
	Line string
	Dir  string
	Env  []string
	// Input is all that stdin holds.
	Input string
	// Output takes stdout, and stderr too unless Errors is set.
	Output io.Writer
	Errors io.Writer
}

// Run returns the command's exit code. When ctx ends first, it kills the whole
// process tree and returns the context's error.
func Run(ctx context.Context, command Command) (int, error) {
	var pipes pipes
	defer pipes.close()
	if err := pipes.open(command); err != nil {
		return 0, err
	}
	tree, err := start(command, &pipes)
	pipes.closeChildEnds()
	if err != nil {
		return 0, err
	}

	exited := make(chan struct{})
	go func() {
		_ = tree.shell.Wait() // the exit code is read below
		close(exited)
	}()

	var interrupted error
	select {
	case <-exited:
	case <-ctx.Done():
		interrupted = ctx.Err()
		tree.abort(exited)
		<-exited
	}
	tree.release()
	if err := pipes.drain(); err != nil {
		return 0, err
	}
	return exitCode(tree.shell.ProcessState), interrupted
}
