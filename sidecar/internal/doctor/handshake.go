package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
)

// Handshake speaks MCP to a server's stdout and stdin.
type Handshake func(ctx context.Context, from io.ReadCloser, to io.WriteCloser) (Greeting, error)

// Greeting is what a server says of itself.
type Greeting struct {
	Version string
	Tools   []string
}

type answer struct {
	Greeting
	err error
}

// patience is how long Codex, the least patient host, gives a server to start.
const patience = 10 * time.Second

// ask starts each distinct command once.
func (v *visit) ask(ctx context.Context, server install.Server) answer {
	key := fmt.Sprintf("%q %q", server.Command, server.Env)
	if _, asked := v.answers[key]; !asked {
		greeting, err := v.start(ctx, server)
		v.answers[key] = answer{greeting, err}
	}
	return v.answers[key]
}

func (v *visit) start(ctx context.Context, server install.Server) (Greeting, error) {
	// Not in the repository, whose files a launcher such as npx would prefer.
	dir, err := os.MkdirTemp("", "loopllm-doctor-")
	if err != nil {
		return Greeting{}, err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	cmd := exec.CommandContext(ctx, server.Command[0], server.Command[1:]...)
	complaint := &head{}
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, os.Environ(), complaint, time.Second
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	to, errTo := cmd.StdinPipe()
	from, errFrom := cmd.StdoutPipe()
	if err := errors.Join(errTo, errFrom, cmd.Start()); err != nil {
		return Greeting{}, err
	}
	greeting, err := v.Handshake(ctx, from, to)
	late := ctx.Err() != nil
	to.Close()
	defer time.AfterFunc(time.Second, cancel).Stop()
	_ = cmd.Wait() // the handshake has said all that matters

	said := strings.Join(strings.Fields(string(complaint.text)), " ")
	switch {
	case err == nil:
		return greeting, nil
	case late:
		return greeting, fmt.Errorf("no answer within %s", patience)
	case said == "" && cmd.ProcessState.ExitCode() > 0:
		said = fmt.Sprint("it exited with code ", cmd.ProcessState.ExitCode())
	case said == "":
		said = err.Error()
	}
	return greeting, errors.New(plain.Clip(secret.Redact(said), 300))
}

// head keeps the start of a stream.
type head struct{ text []byte }

func (h *head) Write(chunk []byte) (int, error) {
	const kept = 4096
	h.text = append(h.text, chunk[:min(len(chunk), kept-len(h.text))]...)
	return len(chunk), nil
}
