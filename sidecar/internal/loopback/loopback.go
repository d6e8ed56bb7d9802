// Package loopback serves HTTP to the user's own programs: not to the network,
// to web pages, or to the machine's other users.
package loopback

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Listen takes a port of 127.0.0.1. Port 0 takes any that is free.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	return ListenOn(ctx, "127.0.0.1", port)
}

// ListenOn is Listen on an address of the user's choosing.
func ListenOn(ctx context.Context, host string, port int) (net.Listener, error) {
	if host = strings.Trim(host, "[]"); host == "" {
		return nil, errors.New("the host is empty") // it would mean every address
	}
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("the port %d is not between 0 and 65535", port)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d of %s; if it is taken, name another with --port: %w", port, host, err)
	}
	return listener, nil
}

// IsExposed reports whether other machines can connect.
func IsExposed(listener net.Listener) bool { return !isLoopback(listener.Addr().String()) }

// Serve answers requests until ctx ends, which also ends their contexts.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const maxHeaderBytes, slack = 64 << 10, 4 << 10 // net/http adds the slack
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: maxHeaderBytes - slack,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// Guard says which requests reach a handler.
type Guard struct {
	// Token must come as a bearer token.
	Token string
	// Open lets requests in without the token.
	Open bool
	// AnyHost is for an exposed server, which is known by names that it cannot list. It leans on the token.
	AnyHost bool
	// MaxBodyBytes is where reading a body fails, with an *http.MaxBytesError.
	MaxBodyBytes int64
	// Refuse writes a refusal. Default: http.Error.
	Refuse func(w http.ResponseWriter, message string, status int)
}

// Wrap puts the guard in front of a handler.
func (g Guard) Wrap(next http.Handler) http.Handler {
	refuse := g.Refuse
	if refuse == nil {
		refuse = http.Error
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case !g.AnyHost && !isLoopback(r.Host):
			refuse(w, "the Host header must be localhost or a loopback address", http.StatusForbidden)
		case !isSameOrigin(r):
			refuse(w, "requests from another origin are refused", http.StatusForbidden)
		case !g.Open && !g.admits(r.Header.Get("Authorization")):
			w.Header().Set("WWW-Authenticate", `Bearer realm="loopllm"`)
			refuse(w, "send this server's token in the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case r.ContentLength > g.MaxBodyBytes:
			refuse(w, fmt.Sprintf("the body is over %d bytes", g.MaxBodyBytes), http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, g.MaxBodyBytes)
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopback looks no name up: a page can make its own name resolve to this machine.
func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// isSameOrigin passes programs, which send no Origin. A page on another local port is foreign.
func isSameOrigin(r *http.Request) bool {
	for _, origin := range r.Header.Values("Origin") {
		parsed, err := url.Parse(origin)
		if err != nil || parsed.Scheme != "http" || !isLoopback(parsed.Host) || parsed.Port() != (&url.URL{Host: r.Host}).Port() {
			return false
		}
	}
	return true
}

// admits compares hashes, so that the time taken tells neither the token's bytes nor its length.
func (g Guard) admits(authorization string) bool {
	scheme, token, _ := strings.Cut(authorization, " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.Token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && g.Token != "" && strings.EqualFold(scheme, "Bearer")
}
