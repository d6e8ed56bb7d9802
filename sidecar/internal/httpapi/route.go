package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/arguments"
	"loopllm/sidecar/internal/workspace"
)

// route is one row of the table, from which both the handlers and the OpenAPI document are made.
type route struct {
	method, path, summary string
	// isOpen routes touch neither the store nor the checks, and need no token on loopback.
	isOpen bool
	// takes is zero for a route without a body.
	takes, gives wireType
	parameters   []parameter
	run          func(s *server, r *http.Request, body []byte) (any, error)
}

func post[In, Out any](path, summary string, run func(*server, context.Context, In) (Out, error)) route {
	decode := arguments.Decoder[In]()
	return route{
		method: http.MethodPost, path: path, summary: summary, takes: wireTypeOf[In](), gives: wireTypeOf[Out](),
		run: func(s *server, r *http.Request, body []byte) (any, error) {
			if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
				return nil, refusal{http.StatusBadRequest, "the body is not JSON: " + err.Error()}
			}
			args, err := decode(body)
			if err != nil {
				return nil, fmt.Errorf("invalid arguments: %.500s", err.Error())
			}
			return run(s, r.Context(), args)
		},
	}
}

func get[Out any](path, summary string, run func(*server, *http.Request) (Out, error), parameters ...parameter) route {
	return route{
		method: http.MethodGet, path: path, summary: summary, gives: wireTypeOf[Out](), parameters: parameters,
		run: func(s *server, r *http.Request, _ []byte) (any, error) { return run(s, r) },
	}
}

func (r route) open() route {
	r.isOpen = true
	return r
}

// refusal is an error that knows its status.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func (s *server) serve(each route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != each.method && (r.Method != http.MethodHead || each.method != http.MethodGet) {
			w.Header().Set("Allow", each.method)
			s.refuse(w, each.path+" takes "+each.method, http.StatusMethodNotAllowed)
			return
		}
		var result any
		body, err := readBody(w, r)
		if err == nil {
			result, err = each.run(s, r, body)
		}
		switch known, isRefusal := errors.AsType[refusal](err); {
		case err == nil:
			s.answer(w, result, http.StatusOK)
		case errors.Is(err, os.ErrDeadlineExceeded):
			s.refuse(w, fmt.Sprintf("the body did not arrive within %s", s.Transfer), http.StatusRequestTimeout)
		case r.Context().Err() != nil:
			s.refuse(w, "the server is shutting down", http.StatusServiceUnavailable)
		case isRefusal:
			s.refuse(w, known.message, known.status)
		case workspace.IsUnknown(err):
			s.refuse(w, err.Error(), http.StatusNotFound)
		case workspace.IsFault(err):
			s.refuse(w, workspace.Explain(err).Error(), http.StatusInternalServerError)
		default:
			s.refuse(w, err.Error(), http.StatusUnprocessableEntity)
		}
	}
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over %d bytes", maxBodyBytes)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, err
	case err != nil:
		return nil, refusal{http.StatusBadRequest, "the body cannot be read: " + err.Error()}
	}
	// Left in place, the deadline would cancel a call that waits for its checks.
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	return bytes.TrimPrefix(body, []byte("\ufeff")), nil
}

func (s *server) refuse(w http.ResponseWriter, message string, status int) {
	s.answer(w, schema.ErrorReport{Error: fmt.Sprintf("%.2000s", message)}, status)
}

func (s *server) answer(w http.ResponseWriter, result any, status int) {
	text, err := json.Marshal(result)
	if err != nil {
		s.refuse(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.Transfer)) // every connection has deadlines
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // a client that has gone can be told nothing
}
