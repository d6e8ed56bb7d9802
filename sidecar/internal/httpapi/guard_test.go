package httpapi_test

import (
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/httpapi"
	"loopllm/sidecar/internal/testkit"
)

func TestTheDocumentIsValidAndSaysWhichRoutesWantTheToken(t *testing.T) {
	for host, open := range map[string][]string{"127.0.0.1": {"/health", "/openapi.json", "/rewrite", "/score"}, "0.0.0.0": nil} {
		t.Run(host, func(t *testing.T) {
			c := serve(t, host, httpapi.Options{})
			if err := c.document.Validate(t.Context()); err != nil || c.document.Paths.Len() != 13 {
				t.Fatalf("%d paths: %v", c.document.Paths.Len(), err)
			}
			for path, item := range c.document.Paths.Map() {
				for method, operation := range item.Operations() {
					c.wantGuard(method+" "+strings.ReplaceAll(path, "{plan_id}", "0"), operation, slices.Contains(open, path), open != nil)
				}
			}
			if open == nil {
				call[schema.ServerHealth](c.with("Host", "box.example.invalid"), 200, "GET /health", nil)
			}
			if stores := c.finder.Home().Stores(); len(stores) > 0 {
				t.Errorf("calls without the token made %v", stores)
			}
		})
	}
}

func (c client) wantGuard(line string, described *openapi3.Operation, isOpen, onLoopback bool) {
	response, _ := c.with("Authorization", "Bearer wrong").send(line, nil)
	if isOpen != (response.StatusCode != http.StatusUnauthorized) || isOpen != (len(*described.Security) == 0) {
		c.t.Errorf("%s: got %d, with security %v", line, response.StatusCode, described.Security)
	}
	c.with("Origin", "https://example.invalid").refuses(403, line, nil, "origin")
	if onLoopback {
		c.with("Host", "example.invalid").refuses(403, line, nil, "Host")
	}
}

func TestBadRequests(t *testing.T) {
	c, text := serve(t, "127.0.0.1", httpapi.Options{}), strings.NewReader
	long := `{"prompt": "` + strings.Repeat("a", 4<<20) + `"}`
	c.with("Authorization", "").refuses(401, "POST /loop/start", object{"goal": "g"}, "Bearer")
	c.refuses(400, "POST /score", nil, "not JSON")
	c.refuses(400, "POST /score", text(`{"prompt": "a", "output": "b"} and more`), "not JSON")
	c.refuses(422, "POST /score", text(`[]`), "object")
	c.refuses(422, "POST /score", text(`null`), "prompt")
	c.refuses(422, "POST /score", object{"prompt": "a"}, "output")
	c.refuses(422, "POST /score", object{"prompt": " ", "output": "b"}, "empty")
	c.refuses(422, "POST /score", object{"prompt": "a", "output": "b", "min_word": 1}, "min_word")
	c.refuses(422, "POST /score", object{"prompt": "a", "output": "b", "evaluator_type": "vibes"}, "vibes")
	c.refuses(422, "POST /score", object{"prompt": "a", "output": "b", "required_patterns": []string{"("}}, "required_patterns")
	c.refuses(422, "POST /rewrite", object{"prompt": "a", "output": "b", "iteration": -1}, "iteration")
	c.refuses(422, "POST /loop/start", object{"goal": "g", "quality_threshold": 80}, "quality_threshold")
	c.refuses(422, "POST /loop/start", object{"goal": "g", "workspace": "absent"}, "absent")
	c.refuses(422, "GET /plan?offset=many", nil, "offset")
	c.refuses(404, "POST /loop/step", object{"session_id": "absent"}, "no such loop")
	c.refuses(404, "POST /plan/next", object{"plan_id": "absent"}, "no such plan")
	c.refuses(404, "GET /plan/absent", nil, "no such plan")
	c.refuses(404, "GET /absent", nil, "no such route")
	c.refuses(405, "GET /plan/register", nil, "POST")
	c.refuses(405, "DELETE /health", nil, "GET")
	c.refuses(413, "POST /score", io.MultiReader(text(long)), "over")
	call[schema.Scored](c, 200, "POST /score", text("\ufeff{\r\n\"prompt\": \"a\", \"output\": \"b\", \"min_words\": null}\r\n"))
}

func TestAFaultOfTheStoreIsNotTheCallers(t *testing.T) {
	root := t.TempDir()
	c := serve(t, "127.0.0.1", httpapi.Options{Root: root})

	db := testkit.Must(sql.Open("sqlite", testkit.Must(c.finder.Open(t.Context(), root)).DB))
	defer db.Close()
	testkit.Must(db.Exec(`DROP TABLE loops`))
	c.refuses(500, "POST /loop/start", object{"goal": "g"}, "loops")
}

func TestASlowClientIsCutOff(t *testing.T) {
	c := serve(t, "127.0.0.1", httpapi.Options{Transfer: 500 * time.Millisecond})
	for path, want := range map[string]string{"/score": "HTTP/1.1 408", "/loop/start": ""} {
		connection := testkit.Must(new(net.Dialer).DialContext(t.Context(), "tcp", c.address))
		defer connection.Close()
		testkit.Must(fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{", path))
		testkit.Must(0, connection.SetReadDeadline(time.Now().Add(20*time.Second)))
		if answer, err := io.ReadAll(connection); err != nil || !strings.HasPrefix(string(answer), want) {
			t.Errorf("%s: got %q, %v", path, answer, err)
		}
	}
}

func TestLimits(t *testing.T) {
	c := serve(t, "127.0.0.1", httpapi.Options{})
	for size, want := range map[int]int{63 << 10: 200, 64 << 10: 431} {
		if response, _ := c.with("Padding", strings.Repeat("a", size)).send("GET /health", nil); response.StatusCode != want {
			t.Errorf("a header of %d bytes: got %d, want %d", size, response.StatusCode, want)
		}
	}
	const body = `{"prompt": "a", "output": "b"}`
	call[schema.Scored](c, 200, "POST /score", strings.NewReader(body+strings.Repeat(" ", 4<<20-len(body))))
	for tasks, cause := range map[int]string{10_000: "at most 5000 nodes", 10_001: "over 10,000 items", 500_001: "over 1,000,000 values"} {
		c.refuses(422, "POST /plan/register", object{"goal": "g", "tasks": make([]struct{}, tasks)}, cause)
	}
	c.refuses(422, "POST /score", object{"prompt": "a", "output": strings.Repeat("b", 1<<20+1)}, "over 1 MiB")
}
