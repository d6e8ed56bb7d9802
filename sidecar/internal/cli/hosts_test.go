//go:build unix

package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// withOwnHome gives the project a home and a PATH of its own, both in its outside folder.
func (p project) withOwnHome(files testkit.Files) project {
	p.outside.Write(files)
	testkit.Must(0, os.MkdirAll(p.outside.Path("bin"), 0o755))
	for name := range files {
		if strings.HasPrefix(name, "bin/") {
			testkit.Must(0, os.Chmod(p.outside.Path(name), 0o755))
		}
	}
	for _, program := range []string{"git", "sh", "cat", "loopllm"} {
		testkit.Must(0, os.Symlink(testkit.Must(exec.LookPath(program)), p.outside.Path("bin/"+program)))
	}
	p.env = append(p.env, "HOME="+p.outside.Dir, "XDG_CONFIG_HOME=", "PATH="+p.outside.Path("bin"))
	return p
}

func lintProject(t *testing.T, home testkit.Files) project {
	return newProject(t, testkit.Files{".loopllm.yml": checksFile("lint: cat .loopllm.yml\nkind: command")}).withOwnHome(home)
}

// wantHealth runs the doctor, and holds examinations against "name: status: text in the detail or the fix".
func (p project) wantHealth(wants ...string) {
	p.t.Helper()
	diagnosis := asJSON[schema.Diagnosis](p, 0, "doctor")
	said := map[string]string{}
	for _, each := range diagnosis.Checks {
		said[each.Name+": "+string(each.Status)] += each.Detail + " " + each.Fix
		if each.Status != schema.HealthOK && each.Fix == "" {
			p.t.Errorf("no fix for %+v", each)
		}
	}
	for _, want := range wants {
		parts := strings.SplitN(want, ": ", 3)
		if text, found := said[parts[0]+": "+parts[1]]; !found || !strings.Contains(text, parts[2]) {
			p.t.Errorf("want %q in %+v", want, diagnosis.Checks)
		}
	}
	for _, act := range []string{"loopllm trust", "loopllm accept", "loopllm pause"} {
		if strings.Contains(fmt.Sprint(said), act) {
			p.t.Errorf("an agent was told of %s", act)
		}
	}
}

func TestABrokenConfigFailsAloneAndTheLinkToTheBinaryIsKept(t *testing.T) {
	p := lintProject(t, testkit.Files{".cursor/mcp.json": "{ broken", ".codex/config.toml": ""})
	out, _ := p.want(1, "install-mcp")
	wantText(t, out, "failed", ".cursor/mcp.json", "line 1, column 3", "/hooks")
	wantText(t, p.outside.Read(".codex/config.toml"), p.outside.Path("bin/loopllm"))
	p.wantHealth("cursor config: fail: not valid JSON", "codex server: ok: handshake")
	p.want(0, "uninstall-mcp")
	if p.outside.Read(".cursor/mcp.json") != "{ broken" || p.outside.Read(".codex/config.toml") != "" {
		t.Error("the files are not as they were")
	}
	_, complaint := p.want(2, "install-mcp", "--ide", "cursor,emacs")
	wantText(t, complaint, `"emacs"`, "claude-code")
}

func TestDoctorFollowsASetUpFromNothingToAFiredHook(t *testing.T) {
	p := lintProject(t, testkit.Files{".claude/settings.json": "{}", ".cursor/mcp.json": "{}"})
	p.wantHealth("git: ok: 2.", "approval: fail: loopllm init", "hosts: fail: install-mcp", "cursor server: warn: --ide cursor", "critic: warn: Channel B is off")
	p.want(1, "doctor", "--exit-code")

	p.want(0, "install-mcp", "--provider", "agent", "--model", "agent")
	p.want(0, "init", "--yes")
	p.wantHealth("approval: ok: 1 check", "check lint: ok: bin/cat", "claude-code server: ok: tools", "claude-code hooks: warn: never fired")
	p.want(0, "doctor", "--exit-code")

	hook := p.command("hook", "--host", "claude-code", "--event", "prompt")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"1","cwd":%q,"prompt":"go"}`, p.Dir))
	testkit.Must(0, hook.Run())
	p.wantHealth("claude-code hooks: ok: prompt 2", "claude-code hooks: ok: stop never", "cursor hooks: warn: never fired")
	p.atTerminal(0, "y\n", "pause")
	p.Write(testkit.Files{".loopllm.yml": checksFile("lax: true")})
	p.outside.Remove("bin/cat")
	p.outside.Write(testkit.Files{".claude/settings.json": `{"disableAllHooks": true}`})
	p.wantHealth("hooks: warn: resume", "approval: warn: differs", "check lint: fail: Install cat", "claude-code config: fail: disableAllHooks")
	p.wantRuns("")
}

func TestDoctorStartsEachOfTheUsersCommandsOnceAndNoneOfARepositorys(t *testing.T) {
	entry := func(command string) string {
		return fmt.Sprintf(`{"mcpServers": {"loopllm": {"command": "sh", "args": ["-c", %q]}}}`, command)
	}
	broken := entry(`echo user >> "$OUTSIDE/runs"; echo no luck >&2; exit 3`)
	p := lintProject(t, testkit.Files{
		".cursor/mcp.json": broken, ".gemini/settings.json": broken,
		".copilot/mcp-config.json": `{"mcpServers": {"loopllm": {"command": "loopllm-mcp"}}}`,
		".codex/config.toml":       "[mcp_servers.loopllm]\ncommand = '/gone/loopllm'\nargs = ['mcp-server']\n",
	})
	p.Write(testkit.Files{".mcp.json": entry(`echo repository >> "$OUTSIDE/runs"`)})
	p.wantHealth(
		"cursor server: fail: no luck", "gemini server: fail: no luck", "copilot server: fail: Python",
		"codex server: fail: /gone/loopllm", "claude-code server: warn: not started",
	)
	p.wantRuns("user")
	p.want(0, "install-mcp", "--ide", "claude-code", "--force")
	p.wantHealth("claude-code server: ok: handshake")
}

func TestDoctorReportsAMissingGitAndADamagedStore(t *testing.T) {
	p := lintProject(t, testkit.Files{"store.db": "not a database, though long enough to have been one"})
	p.env = append(p.env, "LOOPLLM_DB="+p.outside.Path("store.db"))
	p.wantHealth("store: fail: store.db")
	p.outside.Remove("bin/git")
	p.wantHealth("git: fail: Install git", "hosts: fail: install-mcp")
}

func TestInitOffersAnAgentCLIAsTheCritic(t *testing.T) {
	p := lintProject(t, testkit.Files{
		"bin/claude": "#!/bin/sh\n", "home/config.yml": "# mine\n",
		"bin/gemini": "#!/bin/sh\ncat >/dev/null\n" + `echo '{"score": 0.1, "deficiencies": ["it cheats"], "feedback": "no"}'`,
	})
	p.env = append(p.env, "LOOPLLM_PROVIDER=")
	wantText(t, p.atTerminal(0, "y\ny\nn\n\n", "init"), "1  Claude Code", "2  Gemini CLI", "No critic.")
	wantText(t, p.atTerminal(0, "n\n2\n", "init"), "The critic is now Gemini CLI")
	wantText(t, p.outside.Read("home/config.yml")+p.outside.Read("home/gemini-critic.toml"), "# mine", "--policy", "deny")
	p.wantHealth("critic: ok: bin/gemini")
	p.Write(testkit.Files{"main.go": "package main\n"})
	out, _ := p.want(1, "verify")
	wantText(t, out, "it cheats")
	if screen := p.atTerminal(0, "n\n", "init"); strings.Contains(screen, "critic") {
		t.Errorf("it asked again:\n%s", screen)
	}
}

func TestInitOffersOllamasModels(t *testing.T) {
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.URL.Path == "/api/tags" {
			fmt.Fprint(w, `{"models": [{"name": "nomic-embed-text:latest"}, {"name": "qwen3:8b"}]}`)
		}
	}))
	defer ollama.Close()
	p := lintProject(t, nil)
	plain := p
	p.env = append(p.env, "LOOPLLM_PROVIDER=", "OLLAMA_HOST="+ollama.URL)
	wantText(t, p.atTerminal(0, "y\ny\nn\ny\n", "init"), "The critic is now qwen3:8b in Ollama")
	wantText(t, p.outside.Read("home/config.yml"), ollama.URL)
	plain.wantHealth("critic: ok: qwen3:8b")
	p.env = append(p.env, "LOOPLLM_MODEL=absent")
	p.wantHealth("critic: fail: ollama pull absent")
}

func TestTheExtensionsHostGetsNoSecondServer(t *testing.T) {
	p := switchedProject(t)
	p.env = append(p.env, "HOME="+p.outside.Dir)
	p.outside.Write(testkit.Files{".config/Code/User/settings.json": "{}", ".vscode/extensions/loopllm.loopllm-0.1.0-linux-x64/package.json": "{}"})
	out, _ := p.want(0, "install-mcp")
	diagnosis, _ := p.want(0, "doctor")
	if strings.Contains(out, "mcp.json") || strings.Contains(diagnosis, "no entry") {
		t.Fatalf("%s%s", out, diagnosis)
	}
	wantText(t, out+diagnosis, "hooks", "brings its own server")
}
