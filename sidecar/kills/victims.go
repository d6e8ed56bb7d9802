//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
)

// serve starts a server and talks to it until that fails.
func (l *lane) serve(life context.Context, command string, talk func(io.ReadCloser, io.WriteCloser) error) error {
	cmd := l.command(l.root, l.binary, command)
	cmd.Stderr = os.Stderr
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return err
	}
	wait, err := l.start(life, command, cmd)
	if err != nil {
		return err
	}
	err = talk(stdout, stdin)
	stdin.Close()
	return errors.Join(err, wait())
}

// agent runs loops over MCP. Its calls outlast the server's life, so that an answer already on its way counts.
func (l *lane) agent(life context.Context) error {
	return l.serve(life, "mcp-server", func(stdout io.ReadCloser, stdin io.WriteCloser) error {
		ctx := context.WithoutCancel(life)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "kills"}, nil).Connect(ctx, &mcp.IOTransport{Reader: stdout, Writer: stdin}, nil)
		for err == nil {
			err = l.loop(func(tool string, args, answer any) error {
				result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "loopllm_" + tool, Arguments: args})
				if err != nil {
					return err
				}
				text := result.Content[0].(*mcp.TextContent).Text
				if result.IsError {
					return fmt.Errorf("%w from %s: %s", errWrong, tool, text)
				}
				return json.Unmarshal([]byte(text), answer)
			})
		}
		return err
	})
}

func (l *lane) loop(call func(tool string, args, answer any) error) error {
	var started schema.LoopStarted
	if err := call("loop_start", schema.LoopStartArgs{Goal: "Fix the adder"}, &started); err != nil {
		return err
	}
	id := started.SessionID
	l.promise(loopKept(id, 0, false))
	if err := l.judged(func() (schema.Verdict, error) {
		var step schema.StepResult
		err := call("loop_step", schema.LoopStepArgs{SessionID: id, StepOutput: "Edited the adder."}, &step)
		return step.Verdict, err
	}); err != nil {
		return err
	}
	l.promise(loopKept(id, 1, false))
	if err := call("loop_end", schema.LoopEndArgs{SessionID: id}, &schema.LoopEnded{}); err != nil {
		return err
	}
	l.promise(loopKept(id, 1, true))
	return nil
}

// editor asks a sidecar for verdicts, while that follows what the other lanes write.
func (l *lane) editor(life context.Context) error {
	return l.serve(life, "rpc", func(stdout io.ReadCloser, stdin io.WriteCloser) error {
		ctx := context.WithoutCancel(life)
		conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
			io.Reader
			io.WriteCloser
		}{stdout, stdin}))
		conn.Go(ctx, func(context.Context, *jsonrpc2.Request) (any, error) { return nil, nil })
		call := func(method string, params, result any) error {
			_, err := conn.Call(ctx, method, params, result)
			if refusal := (*jsonrpc2.Error)(nil); errors.As(err, &refusal) && refusal.Code == requestFailed {
				return fmt.Errorf("%w from %s: %w", errWrong, method, err)
			}
			return err
		}
		err := call("project/open", schema.OpenArgs{Folder: l.root}, nil)
		for err == nil {
			err = l.judged(func() (verdict schema.Verdict, err error) {
				return verdict, call("verify/run", schema.RootArgs{Root: l.root}, &verdict)
			})
		}
		return err
	})
}

const requestFailed jsonrpc2.Code = -32803

// hooks kills the hook, whose worker goes on beside the lane's next victim.
func (l *lane) hooks(life context.Context) (err error) {
	for err == nil {
		err = l.turn(life, func() bool { return false })
	}
	return err
}

// hookWorker kills the process that runs a stop's checks, under a hook that lives to answer.
func (l *lane) hookWorker(life context.Context) (err error) {
	done := make(chan struct{})
	context.AfterFunc(life, func() {
		defer close(done)
		for _, pid := range l.processes("hook --work", l.root+" ") {
			if syscall.Kill(pid, syscall.SIGKILL) == nil {
				l.countKill("hook worker")
			}
		}
	})
	for err == nil && life.Err() == nil {
		err = l.turn(context.WithoutCancel(life), func() bool { return life.Err() != nil })
	}
	<-done
	if err != nil {
		return fmt.Errorf("%w: %w", errWrong, err)
	}
	return nil
}

// turn is a prompt, an edit and a claim of success, as Claude Code reports them.
func (l *lane) turn(life context.Context, workerMayBeDead func() bool) error {
	conversation := rand.Text()
	if _, err := l.fire(life, "UserPromptSubmit", conversation); err != nil {
		return err
	}
	l.promise(turnKept(l.root, conversation))
	want, err := l.edit()
	if err != nil {
		return err
	}
	reply, err := l.fire(life, "Stop", conversation)
	switch {
	case err != nil:
		return err
	case workerMayBeDead() && strings.Contains(reply, "ended without a verdict"):
		return nil
	case want == schema.Verified && strings.Contains(reply, "Receipt"), want == schema.Failed && strings.Contains(reply, `"block"`):
		l.promise(stopKept(l.root, conversation, want))
		return nil
	}
	return fmt.Errorf("%w: want %s, got %s", errWrong, want, reply)
}

func (l *lane) fire(life context.Context, event, conversation string) (string, error) {
	payload, _ := json.Marshal(map[string]string{
		"hook_event_name": event, "session_id": conversation, "cwd": l.root, "prompt": "Fix the adder", "last_assistant_message": "Done, all tests pass.",
	}) // strings cannot fail
	var reply bytes.Buffer
	cmd := l.command(l.root, l.binary, "hook")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(payload), &reply, os.Stderr
	wait, err := l.start(life, "hook", cmd)
	if err == nil {
		err = wait()
	}
	return reply.String(), err
}
