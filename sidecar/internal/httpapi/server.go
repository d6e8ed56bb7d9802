// Package httpapi serves loops, plans and prompt scores over HTTP, to programs that do not speak MCP.
package httpapi

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// maxBodyBytes leaves room for the longest prompt and its escapes.
const maxBodyBytes = 4 << 20

// Options set a server up.
type Options struct {
	Finder *workspace.Finder
	Critic verify.Critic
	// Root is the workspace of calls that name none.
	Root  string
	Token string
	// Wait is how long a call waits for the checks before it answers "still running".
	Wait time.Duration
	// Transfer is how long a client may take to send a body, and to read an answer.
	Transfer time.Duration
}

type server struct {
	Options
	background *verify.Background
	plans      *plan.Engine
	// exposed means that other machines can connect.
	exposed bool
}

// Serve answers requests until ctx ends, and then kills the checks it started.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	s := &server{Options: options, background: verify.NewBackground(ctx), plans: plan.New(options.Finder), exposed: loopback.IsExposed(listener)}
	defer s.plans.Close()
	defer s.background.Close()
	return loopback.Serve(ctx, listener, s.handler())
}

func (s *server) handler() http.Handler {
	guard := func(open bool) loopback.Guard {
		return loopback.Guard{Token: s.Token, MaxBodyBytes: maxBodyBytes, Open: open && !s.exposed, AnyHost: s.exposed, Refuse: s.refuse}
	}
	mux := http.NewServeMux()
	for _, each := range routes() {
		mux.Handle(each.path, guard(each.isOpen).Wrap(s.serve(each)))
	}
	mux.Handle("/", guard(true).Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		s.refuse(w, "there is no such route; /openapi.json lists them", http.StatusNotFound)
	})))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Ahead of the guard, since the rest of a refused body is read too.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.Transfer)) // every connection has deadlines
		mux.ServeHTTP(w, r)
	})
}

// workspace opens the folder that a call names, else the server's own.
func (s *server) workspace(ctx context.Context, named string) (*workspace.Workspace, error) {
	if !filepath.IsAbs(named) {
		named = filepath.Join(s.Root, named)
	}
	place, err := s.Finder.Locate(ctx, named)
	if err != nil {
		return nil, refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	ws, err := s.Finder.Enter(ctx, place)
	if err != nil {
		return nil, refusal{http.StatusInternalServerError, err.Error()}
	}
	return ws, nil
}

// verifyRequest gives up waiting before a client does. The waiters are named as over MCP, so either can collect a run.
func (s *server) verifyRequest(waiter string, names ...any) verify.Request {
	return verify.Request{
		Host: "rest", Critic: s.Critic.Current(),
		Patience: &verify.Patience{Limit: s.Wait, Waiter: fmt.Sprintf(waiter, names...), Background: s.background},
	}
}
