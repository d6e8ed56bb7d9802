// Package rpcserver serves an editor over JSON-RPC, with the framing of the Language Server Protocol.
package rpcserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/board"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/workspace"
)

const (
	cancelRequest = "$/cancelRequest"
	// The codes of the Language Server Protocol.
	requestCancelled jsonrpc2.Code = -32800
	requestFailed    jsonrpc2.Code = -32803
)

type server struct {
	// ctx ends when the editor has gone.
	ctx      context.Context
	conn     jsonrpc2.Conn
	window   *board.Window
	handlers map[string]method
	// running maps the id of each request under way to what cancels it.
	running sync.Map
}

// Serve answers an editor until it leaves or ctx ends, and then kills the checks that it started.
func Serve(ctx context.Context, in io.Reader, out, log io.Writer, finder *workspace.Finder) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &server{ctx: ctx, handlers: map[string]method{}}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipe{in, out, cancel}), jsonrpc2.WithCodec(codec{}))
	s.window = &board.Window{Finder: finder, Publish: func(changed schema.Board) {
		_ = s.conn.Notify(ctx, projectChanged, changed) // it fails only when the editor has gone
	}}
	defer s.window.CloseAll()
	for _, each := range s.methods() {
		s.handlers[each.Name] = each
	}
	if stop, err := llm.Lend(ctx, string(finder.Home()), s.complete); err != nil {
		fmt.Fprintf(log, "loopllm: this window cannot lend its models to the critic: %v\n", err)
	} else {
		defer stop()
	}
	s.conn.Go(ctx, s.handle)
	select {
	case <-s.conn.Done():
		return s.conn.Err()
	case <-ctx.Done():
		if errors.Is(context.Cause(ctx), errTooLarge) {
			return errTooLarge
		}
		return nil
	}
}

// handle derives nothing from the library's context, which is pooled, and lets no notification fail, which would close the connection.
func (s *server) handle(pooled context.Context, request *jsonrpc2.Request) (result any, err error) {
	each, known := s.handlers[request.Method()]
	switch {
	case !request.IsCall():
		if request.Method() == cancelRequest {
			s.cancel(request.Params())
		} else if known && each.Result == "" {
			_, _ = each.run(s.ctx, request.Params())
		}
		return nil, nil
	case !known:
		return nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, fmt.Sprintf("this sidecar has no method %q", request.Method()))
	}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	id := idKey(request.ID())
	s.running.Store(id, cancel)
	defer s.running.Delete(id)
	jsonrpc2.Async(pooled)

	result, err = each.run(ctx, request.Params())
	var coded *jsonrpc2.Error
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil || errors.Is(err, setup.ErrDeclined):
		return nil, jsonrpc2.NewError(requestCancelled, err.Error())
	case errors.As(err, &coded):
		return nil, err
	}
	return nil, jsonrpc2.NewError(requestFailed, strings.ToValidUTF8(fmt.Sprintf("%.4000s", workspace.Explain(err)), "?"))
}

func idKey(id jsonrpc2.ID) string {
	if number, isNumber := id.Number(); isNumber {
		return fmt.Sprint(number)
	}
	text, _ := id.StringValue()
	return strings.Clone(text)
}

type cancelParams struct {
	ID json.RawMessage `json:"id"`
}

func (s *server) cancel(raw []byte) {
	var params cancelParams
	if json.Unmarshal(raw, &params) != nil {
		return
	}
	if cancel, running := s.running.Load(strings.Trim(string(params.ID), `"`)); running {
		cancel.(context.CancelFunc)()
	}
}

// call asks the editor, and tells it if we stop waiting.
func call[Out any](ctx context.Context, s *server, method string, params any) (result Out, err error) {
	id, err := s.conn.Call(ctx, method, params, &result)
	if err != nil && ctx.Err() != nil {
		_ = s.conn.Notify(s.ctx, cancelRequest, cancelParams{json.RawMessage(idKey(id))}) // it may have gone
	}
	return result, err
}
