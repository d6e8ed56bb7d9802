//go:build unix

package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// window is an editor with one project open.
type window struct {
	project
	conn    jsonrpc2.Conn
	sidecar *exec.Cmd
	stdin   io.Closer
	root    schema.RootArgs

	saysYes  atomic.Bool
	question atomic.Pointer[schema.Question]
	mu       sync.Mutex
	board    schema.Board
}

func (p project) openWindow(session string) *window {
	p.t.Helper()
	w := &window{project: p, sidecar: p.command("rpc"), root: schema.RootArgs{Root: p.Dir}}
	stdin := testkit.Must(w.sidecar.StdinPipe())
	w.stdin, w.conn = stdin, jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{testkit.Must(w.sidecar.StdoutPipe()), stdin}))
	testkit.Must(0, w.sidecar.Start())
	p.t.Cleanup(func() { stdin.Close(); _ = w.sidecar.Wait() })
	w.conn.Go(context.Background(), w.answer)
	w.show(ask[schema.Board](w, "project/open", schema.OpenArgs{Folder: p.Dir, Session: session}))
	return w
}

func (w *window) answer(_ context.Context, request *jsonrpc2.Request) (any, error) {
	switch request.Method() {
	case "project/changed":
		var board schema.Board
		testkit.Must(0, json.Unmarshal(request.Params(), &board))
		w.show(board)
	case "person/confirm":
		var question schema.Question
		testkit.Must(0, json.Unmarshal(request.Params(), &question))
		w.question.CompareAndSwap(nil, &question)
		return schema.Answer{Yes: w.saysYes.Load()}, nil
	case "model/complete":
		return schema.Text{Text: `{"score": 0.1, "passed": false, "deficiencies": ["It does nothing."], "feedback": "No."}`}, nil
	}
	return nil, nil
}

func (w *window) show(board schema.Board) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if board.Revision > w.board.Revision {
		w.board = board
	}
}

func (w *window) try(method string, params, result any) error {
	_, err := w.conn.Call(w.t.Context(), method, params, result)
	return err
}

func ask[T any](w *window, method string, params any) (result T) {
	w.t.Helper()
	if err := w.try(method, params, &result); err != nil {
		w.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (w *window) touch(unsaved ...string) {
	testkit.Must(0, w.conn.Notify(w.t.Context(), "project/touch", schema.TouchArgs{Root: w.Dir, Unsaved: unsaved}))
}

func (w *window) await(what string, holds func(schema.Board) bool) (board schema.Board) {
	w.t.Helper()
	testkit.Eventually(w.t, what, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		board = w.board
		return holds(board)
	})
	return board
}

func (w *window) awaitLight(light schema.Light) schema.Board {
	w.t.Helper()
	return w.await(string(light), func(board schema.Board) bool { return board.Light == light })
}

func (w *window) awaitBanner(shown bool) {
	w.t.Helper()
	w.await(fmt.Sprint("banner ", shown), func(board schema.Board) bool { return board.Unconsulted == shown })
}
