package loopback_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"loopllm/sidecar/internal/loopback"
)

func TestTheGuard(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	listener, err := loopback.Listen(ctx, 0)
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() {
		served <- loopback.Serve(ctx, listener, loopback.Guard{Token: "right", MaxBodyBytes: 8}.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, err := io.ReadAll(r.Body); err != nil {
				w.WriteHeader(http.StatusRequestEntityTooLarge)
			}
		})))
	}()
	address := listener.Addr().String()
	_, port, _ := strings.Cut(address, ":")
	for name, each := range map[string]struct {
		host, origin, authorization string
		body                        io.Reader
		want                        int
	}{
		"a program":             {authorization: "Bearer right", want: 200},
		"by name":               {host: "LocalHost:" + port, origin: "http://localhost:" + port, authorization: "bearer right", want: 200},
		"by IPv6 name":          {host: "[::1]:" + port, authorization: "Bearer right", want: 200},
		"no token":              {want: 401},
		"wrong token":           {authorization: "Bearer righ", want: 401},
		"another scheme":        {authorization: "Basic right", want: 401},
		"foreign host":          {host: "localhost.example.com:" + port, authorization: "Bearer right", want: 403},
		"foreign origin":        {origin: "http://example.com:" + port, authorization: "Bearer right", want: 403},
		"another local port":    {origin: "http://localhost:1", authorization: "Bearer right", want: 403},
		"a sandboxed page":      {origin: "null", authorization: "Bearer right", want: 403},
		"a long body":           {authorization: "Bearer right", body: strings.NewReader("123456789"), want: 413},
		"a long body in chunks": {authorization: "Bearer right", body: io.MultiReader(strings.NewReader("123456789")), want: 413},
	} {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address, each.body)
		request.Host = each.host
		request.Header.Set("Authorization", each.authorization)
		if each.origin != "" {
			request.Header.Set("Origin", each.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != each.want {
			t.Errorf("%s: got %d, want %d", name, response.StatusCode, each.want)
		}
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestOneOwnerOnlyTokenIsMade(t *testing.T) {
	file := loopback.TokenFile(t.TempDir()+"/new", "test")
	var tokens [8]string
	var group sync.WaitGroup
	for i := range tokens {
		group.Go(func() { tokens[i], _ = loopback.LoadToken(file) })
	}
	group.Wait()
	for _, token := range tokens {
		if len(token) < 32 || token != tokens[0] {
			t.Fatalf("tokens: %q", tokens)
		}
	}
	if info, _ := os.Stat(file); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	for text, want := range map[string]string{"\ufeffmy-own-long-token\r\n": "my-own-long-token", "": "", "short\n": ""} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if token, err := loopback.LoadToken(file); token != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", text, token, err)
		}
	}
}
