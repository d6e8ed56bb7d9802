package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
)

// editor is a model that an open editor window lends. Each window's sidecar
// listens on a socket in the user's state folder, so that hooks and MCP servers can ask too.
type editor struct{ sockets, model string }

type editorQuestion struct {
	Model  string
	Prompt Prompt
}

type editorAnswer struct{ Text, Problem string }

func editorSockets(home string) string { return filepath.Join(home, "editors") }

func newEditor(settings Settings) (Model, error) {
	return editor{editorSockets(settings.home), settings.Model}, nil
}

func (e editor) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	problem := errors.New("no editor window with the PromptLoop extension is open")
	windows, _ := os.ReadDir(e.sockets) // no folder, no windows
	for _, window := range windows {
		connection, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(e.sockets, window.Name()))
		if err != nil {
			continue // a window that was killed
		}
		text, err := e.ask(ctx, connection, prompt)
		if err == nil {
			return Reply{Text: text, Model: e.model}, nil
		}
		problem = err
	}
	return Reply{}, problem
}

func (e editor) ask(ctx context.Context, connection net.Conn, prompt Prompt) (string, error) {
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	var answer editorAnswer
	err := json.NewEncoder(connection).Encode(editorQuestion{e.model, prompt})
	if err == nil {
		err = json.NewDecoder(io.LimitReader(connection, MaxReplyBytes)).Decode(&answer)
	}
	if err != nil {
		return "", fmt.Errorf("the editor gave no answer: %w", err)
	} else if answer.Problem != "" {
		return "", errors.New(oneLine(answer.Problem))
	}
	return answer.Text, nil
}

// Lender answers with one of an editor's models.
type Lender func(ctx context.Context, model string, prompt Prompt) (string, error)

// Lend answers the provider "editor" for all of the user's processes, until stop is called.
func Lend(ctx context.Context, home string, lender Lender) (stop func(), err error) {
	socket := filepath.Join(editorSockets(home), fmt.Sprint(os.Getpid()))
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		return nil, err
	}
	_ = os.Remove(socket) // a killed window may have had our process id
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go lend(ctx, connection, lender)
		}
	}()
	return func() { listener.Close() }, nil
}

func lend(ctx context.Context, connection net.Conn, lender Lender) {
	defer connection.Close()
	var question editorQuestion
	if json.NewDecoder(connection).Decode(&question) != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, connection) // until the asker hangs up
		cancel()
	}()
	text, err := lender(ctx, question.Model, question.Prompt)
	answer := editorAnswer{Text: text}
	if err != nil {
		answer.Problem = err.Error()
	}
	_ = json.NewEncoder(connection).Encode(answer) // the asker may have gone
}
