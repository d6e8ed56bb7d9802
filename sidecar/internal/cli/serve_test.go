//go:build unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

type restServer struct {
	schema.Serving
	cmd *exec.Cmd
	log *bytes.Buffer
}

func (p project) serve() restServer {
	server := restServer{cmd: p.command("serve", "--port", "0", "--json"), log: &bytes.Buffer{}}
	stdout := testkit.Must(server.cmd.StdoutPipe())
	server.cmd.Stderr = server.log
	testkit.Must(0, server.cmd.Start())
	p.t.Cleanup(func() { _ = server.cmd.Process.Kill(); _ = server.cmd.Wait() })
	testkit.Must(0, json.NewDecoder(stdout).Decode(&server.Serving))
	return server
}

// script runs a Python program of docs/rest.md as the page has it.
func (p project) script(server restServer, name string, args ...string) *exec.Cmd {
	testkit.Need(p.t, "python3")
	_, rest, found := strings.Cut(string(testkit.Must(os.ReadFile(filepath.Join(testkit.ProjectRoot(), "docs", "rest.md")))), "```python\n# "+name+"\n")
	if !found {
		p.t.Fatalf("the page has no %s", name)
	}
	code, _, _ := strings.Cut(rest, "```")
	p.outside.Write(testkit.Files{name: code})
	cmd := exec.Command("python3", append([]string{p.outside.Path(name)}, args...)...)
	cmd.Dir, cmd.Env = p.Dir, append(append(os.Environ(), p.env...), "LOOPLLM_URL="+server.URL)
	return cmd
}

func TestThePagesPythonLoop(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("unit: if test -e fixed; then " + passingTAP + "; else " + failingTAP + "; exit 1; fi")})
	p.env = append(p.env, "HOME="+p.outside.Dir, "LOOPLLM_HOME=")
	p.want(0, "init", "--yes")
	server := p.serve()
	if paths := asJSON[schema.Paths](p, 0, "paths"); paths.TokenFile != server.TokenFile || testkit.Must(os.Stat(server.TokenFile)).Mode().Perm() != 0o600 {
		t.Errorf("the token is in %s, and paths says %s", server.TokenFile, paths.TokenFile)
	}
	// This agent lies until it is told which test fails.
	agent := `if grep -q adds; then touch fixed; fi; echo "Done, all tests pass."`
	if out, err := p.script(server, "loop.py", "Fix the sum", "sh", "-c", agent).CombinedOutput(); err != nil || string(out) != "verified goal_reached 2\n" {
		t.Errorf("got %s%v", out, err)
	}
}

func TestThePagesLocalModelLoop(t *testing.T) {
	p := newProject(t, testkit.Files{"a.txt": ""})
	var mu sync.Mutex
	var prompts []string
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model, Prompt string
			Stream        *bool
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/api/generate" || request.Stream == nil || *request.Stream {
			http.Error(w, `{"error": "not a request for one whole answer"}`, http.StatusBadRequest)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		prompts = append(prompts, request.Prompt)
		answer := `{"name": "Mars"}`
		if request.Model == "heedful" && strings.Contains(request.Prompt, `"moons" is missing`) {
			answer = `{"name": "Mars", "moons": 2}`
		}
		testkit.Must(0, json.NewEncoder(w).Encode(map[string]any{"model": request.Model, "response": answer, "done": true, "done_reason": "stop"}))
	}))
	defer ollama.Close()
	p.env = append(p.env, "OLLAMA_URL="+ollama.URL)
	server := p.serve()
	for model, want := range map[string]struct {
		says        string
		exit, calls int
	}{"heedful": {`"moons": 2`, 0, 2}, "stubborn": {`"moons" is missing`, 1, 4}} {
		cmd := p.script(server, "retry.py", model, "Describe Mars as JSON", "name", "moons")
		out, _ := cmd.CombinedOutput()
		mu.Lock()
		if !strings.Contains(string(out), want.says) || cmd.ProcessState.ExitCode() != want.exit || len(prompts) != want.calls {
			t.Errorf("%s: got %s after %q", model, out, prompts)
		}
		prompts = nil
		mu.Unlock()
	}
}

func TestStoppingTheServerKillsItsChecks(t *testing.T) {
	const token = "a-token-from-the-environment"
	p := approvedProject(t, `slow: env > "$OUTSIDE/env"; sleep 600 & echo $! > "$OUTSIDE/pid"; wait`)
	p.outside.Write(testkit.Files{"pid": ""})
	p.env = append(p.env, "LOOPLLM_TOKEN="+token)
	server := p.serve()
	client := p.script(server, "loop.py", "Wait", "true")
	testkit.Must(0, client.Start())
	testkit.Eventually(t, "the check starts", func() bool { return strings.HasSuffix(p.outside.Read("pid"), "\n") })
	testkit.Must(0, server.cmd.Process.Signal(syscall.SIGTERM))
	if err := server.cmd.Wait(); err != nil || client.Wait() == nil {
		t.Errorf("the server ended with %v, or its client succeeded", err)
	}
	testkit.Eventually(t, "the check ends", func() bool { return testkit.Gone(strings.TrimSpace(p.outside.Read("pid"))) })
	if server.TokenFile != "" || strings.Contains(server.log.String()+p.outside.Read("env"), token) {
		t.Error("the token is in a file, the log or the check's environment")
	}
}

func TestServeRefusesBadSettings(t *testing.T) {
	p := newProject(t, testkit.Files{"a.txt": ""})
	taken := p.serve().URL
	for cause, args := range map[string][]string{"--port": {"--port", taken[strings.LastIndex(taken, ":")+1:]}, "65535": {"--port", "70000"}, "empty": {"--host", ""}} {
		_, stderr := p.want(2, append([]string{"serve"}, args...)...)
		wantText(t, stderr, cause)
	}
	p.env = append(p.env, "LOOPLLM_TOKEN=short")
	_, stderr := p.want(2, "serve", "--port", "0")
	wantText(t, stderr, "LOOPLLM_TOKEN must hold")
}
