package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const answerTimeout = time.Minute

type object = map[string]any

// client speaks bare JSON-RPC to an MCP server, so that no SDK's cost is in the figures.
type client struct {
	server   *exec.Cmd
	launched time.Time
	stdin    io.WriteCloser
	stdout   *bufio.Reader
	stderr   string
	lastID   int
}

// connect starts a server and shakes hands with it.
func connect(ctx context.Context, argv []string, dir, home string) (*client, error) {
	c := &client{server: command(ctx, dir, argv[0], argv[1:]...), stderr: filepath.Join(home, "stderr")}
	stderr, err := os.Create(c.stderr)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	c.server.Env, c.server.Stderr = append(os.Environ(), "HOME="+home), stderr
	if c.stdin, err = c.server.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := c.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.stdout, c.launched = bufio.NewReaderSize(stdout, 64<<10), time.Now()
	if err := c.server.Start(); err != nil {
		return nil, err
	}
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	if _, err = c.request("initialize", hello, &struct{}{}); err == nil {
		_, err = io.WriteString(c.stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *client) close() {
	c.kill()
	_ = c.server.Wait() // it reports the kill
}

func (c *client) kill() { _ = c.server.Process.Kill() }

// exchange is when a request was sent and when its answer had been read, before any decoding.
type exchange struct{ sent, answered time.Time }

func (c *client) request(method string, params object, result any) (exchange, error) {
	c.lastID++
	message, err := json.Marshal(object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	if err != nil {
		return exchange{}, err
	}
	defer time.AfterFunc(answerTimeout, c.kill).Stop()
	times := exchange{sent: time.Now()}
	if _, err := c.stdin.Write(append(message, '\n')); err != nil {
		return times, c.failure(method, err)
	}
	for {
		line, err := c.stdout.ReadBytes('\n')
		times.answered = time.Now()
		if err != nil {
			return times, c.failure(method, err)
		}
		var reply struct {
			ID     int
			Result json.RawMessage
		}
		// The Python tool logs to stdout, between its messages.
		if json.Unmarshal(line, &reply) != nil || reply.ID != c.lastID {
			continue
		}
		if reply.Result == nil {
			return times, c.failure(method, errors.New(string(line)))
		}
		return times, json.Unmarshal(reply.Result, result)
	}
}

func (c *client) failure(method string, cause error) error {
	log, _ := os.ReadFile(c.stderr) // the cause is worth reporting without it
	return fmt.Errorf("%s: %s: %w\n%s", c.server, method, cause, log[max(0, len(log)-500):])
}

// call calls a tool and decodes its text, the form in which both servers answer.
func (c *client) call(tool string, arguments object, answer any) (reading, error) {
	return c.callExactly("loopllm_"+tool, arguments, answer)
}

func (c *client) callExactly(tool string, arguments object, answer any) (reading, error) {
	var result struct {
		IsError bool
		Content []struct{ Text string }
	}
	times, err := c.request("tools/call", object{"name": tool, "arguments": arguments}, &result)
	if err != nil {
		return nil, err
	}
	// The Python tool reports a failure as an ordinary result.
	var refusal struct{ Error string }
	if result.IsError || len(result.Content) == 0 || json.Unmarshal([]byte(result.Content[0].Text), &refusal) == nil && refusal.Error != "" {
		return nil, c.failure(tool, fmt.Errorf("%+v", result))
	}
	return took(times.answered.Sub(times.sent)), json.Unmarshal([]byte(result.Content[0].Text), answer)
}
