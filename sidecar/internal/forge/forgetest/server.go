// Package forgetest serves one repository on loopback, as GitHub's REST API is documented to.
package forgetest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The repository, its user and that user's token.
const (
	Repository = "acme/widget"
	Viewer     = "me"
	Token      = "token-of-me"
)

// Request is one that the server got.
type Request struct {
	Method, URI, Token string
	Conditional        bool
}

// Server is a GitHub Enterprise Server, and also answers without the /api/v3 prefix.
type Server struct {
	URL  string
	http *httptest.Server

	mu        sync.Mutex
	items     []Item
	pageSize  int
	intercept Interceptor
	requests  []Request
}

// Interceptor answers a request in the server's place, or returns false.
type Interceptor func(http.ResponseWriter, *http.Request) bool

// New starts a server that ends with the test.
func New(t testing.TB, items ...Item) *Server {
	s := &Server{items: items, pageSize: 100}
	s.http = httptest.NewUnstartedServer(s.routes())
	s.URL = "http://" + s.http.Listener.Addr().String() // before any handler can read it
	s.http.Start()
	t.Cleanup(s.Close)
	return s
}

// Close takes the server off the network.
func (s *Server) Close() { s.http.Close() }

// Host is the server as GH_HOST names it.
func (s *Server) Host() string { return strings.TrimPrefix(s.URL, "http://") }

// Remote is the repository's git URL.
func (s *Server) Remote() string { return s.URL + "/" + Repository + ".git" }

// Set replaces the issues and pull requests.
func (s *Server) Set(items ...Item) { s.locked(func() { s.items = items }) }

// SetPageSize lowers the most that a page holds.
func (s *Server) SetPageSize(size int) { s.locked(func() { s.pageSize = size }) }

// Intercept replaces the interceptor. With nil there is none.
func (s *Server) Intercept(with Interceptor) { s.locked(func() { s.intercept = with }) }

// Fail answers each path that ends in suffix with an error. headers are names and values in turn.
func (s *Server) Fail(suffix string, status int, message string, headers ...string) {
	s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, suffix) {
			return false
		}
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		refuse(w, status, message)
		return true
	})
}

// Requests returns those since it was last called.
func (s *Server) Requests() (requests []Request) {
	s.locked(func() { requests, s.requests = s.requests, nil })
	return requests
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, prefix := range []string{"GET ", "GET /api/v3"} {
		mux.HandleFunc(prefix+"/user", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "" {
				refuse(w, http.StatusUnauthorized, "Requires authentication")
				return
			}
			send(w, r, account(Viewer))
		})
		for path, handler := range s.endpoints() {
			mux.HandleFunc(prefix+"/repos/"+Repository+path, func(w http.ResponseWriter, r *http.Request) { s.locked(func() { handler(w, r) }) })
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		var intercept Interceptor
		s.locked(func() {
			intercept = s.intercept
			s.requests = append(s.requests, Request{r.Method, r.RequestURI, token, r.Header.Get("If-None-Match") != ""})
		})
		switch {
		case intercept != nil && intercept(w, r):
		case token != "" && token != Token:
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// page sends one page of a list, inside an object if it has a key.
func (s *Server) page(w http.ResponseWriter, r *http.Request, key string, all []object) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(cmp.Or(size, 30), s.pageSize), max(number, 1)
	link := func(page int, rel string) string {
		query.Set("page", strconv.Itoa(page))
		return fmt.Sprintf(`<%s%s?%s>; rel="%s"`, s.URL, r.URL.Path, query.Encode(), rel)
	}
	if number*size < len(all) {
		w.Header().Set("Link", link(1, "first")+", "+link(number+1, "next")+", "+link((len(all)+size-1)/size, "last"))
	}
	shown := append([]object{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...)
	if key != "" {
		send(w, r, object{"total_count": len(all), key: shown})
		return
	}
	send(w, r, shown)
}

func send(w http.ResponseWriter, r *http.Request, value any) {
	text, _ := json.Marshal(value)
	etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(text))
	w.Header().Set("ETag", etag)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = w.Write(text)
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"message": message})
}
