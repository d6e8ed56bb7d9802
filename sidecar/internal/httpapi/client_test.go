package httpapi_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"loopllm/sidecar/internal/httpapi"
	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const token = "a-token-for-these-tests"

type object = map[string]any

// client holds every answer against the server's own OpenAPI document.
type client struct {
	t        *testing.T
	address  string
	document *openapi3.T
	finder   *workspace.Finder
	header   map[string]string
}

func serve(t *testing.T, host string, options httpapi.Options) client {
	t.Parallel()
	if options.Root == "" {
		options.Root = t.TempDir()
	}
	if options.Transfer == 0 {
		options.Transfer = time.Minute
	}
	if options.Wait == 0 {
		options.Wait = time.Minute
	}
	options.Finder, options.Token = workspace.NewFinderAt(t.TempDir()), token
	ctx, stop := context.WithCancel(context.Background())
	listener, served := testkit.Must(loopback.ListenOn(ctx, host, 0)), make(chan error)
	go func() { served <- httpapi.Serve(ctx, listener, options) }()
	t.Cleanup(func() {
		stop()
		testkit.Must(0, <-served)
		options.Finder.Close()
	})
	address := listener.Addr().String()
	c := client{t: t, address: "127.0.0.1" + address[strings.LastIndex(address, ":"):], finder: options.Finder}
	_, text := c.send("GET /openapi.json", nil)
	c.document = testkit.Must(openapi3.NewLoader().LoadFromData(text))
	return c
}

func (c client) with(name, value string) client {
	c.header = map[string]string{name: value}
	return c
}

// send takes a line such as "POST /score", and a body that is a reader or a value to encode.
func (c client) send(line string, body any) (*http.Response, []byte) {
	content, isReader := body.(io.Reader)
	if !isReader && body != nil {
		content = bytes.NewReader(testkit.Must(json.Marshal(body)))
	}
	method, path, _ := strings.Cut(line, " ")
	request := testkit.Must(http.NewRequestWithContext(c.t.Context(), method, "http://"+c.address+path, content))
	request.Header.Set("Authorization", "Bearer "+token)
	for name, value := range c.header {
		request.Header.Set(name, value)
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response := testkit.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response, testkit.Must(io.ReadAll(response.Body))
}

func call[T any](c client, status int, line string, body any) (answer T) {
	c.t.Helper()
	response, text := c.send(line, body)
	if response.StatusCode != status || response.Header.Get("Content-Type") != "application/json" {
		c.t.Fatalf("%s %.100v: got %d, want %d: %.500s", line, body, response.StatusCode, status, text)
	}
	path := c.document.Paths.Find(response.Request.URL.Path)
	if path == nil && strings.HasPrefix(line, "GET /plan/") {
		path = c.document.Paths.Find("/plan/{plan_id}")
	}
	described := c.document.Components.Schemas["ErrorReport"]
	if path != nil && status != http.StatusMethodNotAllowed {
		listed := path.GetOperation(response.Request.Method).Responses.Value(strconv.Itoa(status))
		if listed == nil {
			c.t.Fatalf("%s: the document lacks the status %d", line, status)
		}
		described = listed.Value.Content.Get("application/json").Schema
	}
	var value any
	testkit.Must(0, json.Unmarshal(text, &value))
	if err := described.Value.VisitJSON(value); err != nil {
		c.t.Fatalf("%s: %v", line, err)
	}
	testkit.Must(0, json.Unmarshal(text, &answer))
	return answer
}

func (c client) refuses(status int, line string, body any, cause string) {
	c.t.Helper()
	if message := call[struct{ Error string }](c, status, line, body).Error; !strings.Contains(message, cause) {
		c.t.Errorf("%s: %q does not name %q", line, message, cause)
	}
}
