// Package process runs a shell command and leaves nothing of it running.
package process

import (
	"context"
	"io"
	"os"
	"time"
)

// Command is a shell command line and where it runs.
type Command struct {
	Line string
	Dir  string
	Env  []string
	// Output takes stdout and stderr, interleaved. Stdin is empty.
	Output io.Writer
}

// drain is how long to wait for a daemon that kept the output open.
const drain = 2 * time.Second

// Run returns the command's exit code. When ctx ends first, it kills the whole
// process tree and returns the context's error.
func Run(ctx context.Context, command Command) (int, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	tree, err := start(command, writer)
	writer.Close()
	if err != nil {
		return 0, err
	}

	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(command.Output, reader)
		if err != nil && !os.IsTimeout(err) {
			_, _ = io.Copy(io.Discard, reader) // a full pipe would hang the command
			copied <- err
		}
		close(copied)
	}()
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
	_ = reader.SetReadDeadline(time.Now().Add(drain)) // on Windows the job has ended every writer
	if err := <-copied; err != nil {
		return 0, err
	}
	return exitCode(tree.shell.ProcessState), interrupted
}
