package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// pipes connects a command's streams. With os/exec's own, waiting for the
// shell would also wait for every child that inherited one.
type pipes struct {
	stdin, stdout, stderr *os.File // the command's ends
	ours                  []*os.File
	copies                []chan error
}

func (p *pipes) open(command Command) (err error) {
	if command.Input != "" {
		if p.stdin, err = p.feed(command.Input); err != nil {
			return err
		}
	}
	if p.stdout, err = p.capture(command.Output); err != nil {
		return err
	}
	p.stderr = p.stdout
	if command.Errors != nil {
		p.stderr, err = p.capture(command.Errors)
	}
	return err
}

func (p *pipes) feed(input string) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.ours = append(p.ours, writer)
	go func() {
		_, _ = writer.WriteString(input) // a command need not read it
		writer.Close()
	}()
	return reader, nil
}

func (p *pipes) capture(output io.Writer) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	copied := make(chan error, 1)
	p.ours, p.copies = append(p.ours, reader), append(p.copies, copied)
	go func() {
		_, err := io.Copy(output, reader)
		if err != nil && !os.IsTimeout(err) {
			_, _ = io.Copy(io.Discard, reader) // a full pipe would hang the command
			copied <- err
		}
		close(copied)
	}()
	return writer, nil
}

func (p *pipes) attach(shell *exec.Cmd) {
	shell.Stdout, shell.Stderr = p.stdout, p.stderr
	if p.stdin != nil {
		shell.Stdin = p.stdin
	}
}

// drainLimit is how long to wait for a daemon that kept the output open.
const drainLimit = 2 * time.Second

// drain waits for the rest of the output.
func (p *pipes) drain() error {
	for _, end := range p.ours {
		_ = end.SetReadDeadline(time.Now().Add(drainLimit)) // on Windows the job has ended every writer
	}
	var err error
	for _, copied := range p.copies {
		err = errors.Join(err, <-copied)
	}
	return err
}

// closeChildEnds may run twice: closing a nil or closed file is harmless.
func (p *pipes) closeChildEnds() {
	p.stdin.Close()
	p.stdout.Close()
	p.stderr.Close()
}

func (p *pipes) close() {
	p.closeChildEnds()
	for _, end := range p.ours {
		end.Close()
	}
}
