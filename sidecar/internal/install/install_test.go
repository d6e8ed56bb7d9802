//go:build unix

package install

import (
	"os"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/testkit"
)

const (
	cursorServers = ".cursor/mcp.json"
	codexConfig   = ".codex/config.toml"
	sharedHooks   = ".copilot/hooks/loopllm.json"
)

func (u user) edit(name, old, replacement string) {
	u.t.Helper()
	wantText(u.t, u.Read(name), old)
	u.Write(testkit.Files{name: strings.Replace(u.Read(name), old, replacement, 1)})
}

func TestAnEntryFollowsTheFilesLayout(t *testing.T) {
	u := newUser(t, testkit.Files{
		cursorServers:  "{\n\t\"mcpServers\": {\n\t\t\"a\": {} // mine\n\t}\n}",
		".claude.json": `{"n":1}`,
		codexConfig:    "mcp_servers = { a = {} }\n",
	})
	u.install(All, Options{Model: "m"})
	u.wantFile(cursorServers, "{\n\t\"mcpServers\": {\n\t\t\"a\": {}, // mine\n\t\t\"loopllm\": {\n\t\t\t\"command\": \"/opt/tools/loopllm\",\n"+
		"\t\t\t\"args\": [\n\t\t\t\t\"mcp-server\",\n\t\t\t\t\"--model\",\n\t\t\t\t\"m\"\n\t\t\t]\n\t\t}\n\t}\n}")
	u.wantFile(".claude.json", `{"n":1,"mcpServers":{"loopllm":{"type":"stdio","command":"/opt/tools/loopllm","args":["mcp-server","--model","m"]}}}`)
	wantText(t, u.Read(codexConfig), `mcp_servers = { loopllm = { command = "/opt/tools/loopllm"`, `"approve"`, "}, a = {} }")
	wantText(t, u.Read(".cursor/hooks.json"), `"version": 1`, `--host cursor --event response"`, `--event stop --timeout 600s --model m"`)
}

func TestNamingClaudeCodeWritesWhatCanBeCommitted(t *testing.T) {
	u := newUser(t, testkit.Files{"repo/AGENTS.md": "# Ours\n"})
	before := u.tree()
	u.install("claude-code", Options{Rules: true})
	wantText(t, u.tree()["repo/.mcp.json"], "-rw-r--r--", `"command": "loopllm"`)
	wantText(t, u.tree()[".claude/settings.json"], "-rw-------", binary+" hook --host claude-code")
	wantText(t, u.Read("repo/AGENTS.md"), "loopllm_verify")
	if exists(u.Path("repo/CLAUDE.md")) || exists(u.Path(".claude.json")) {
		t.Error("it hid AGENTS.md, or wrote the user's server too")
	}
	u.uninstall(All)
	u.wantTree("after uninstall", before)
}

func TestVariablesMoveTheHostsFolders(t *testing.T) {
	u := newUser(t, nil)
	files := map[string]string{
		"CLAUDE_CONFIG_DIR": ".claude.json", "CODEX_HOME": "config.toml", "COPILOT_HOME": "mcp-config.json",
		"GEMINI_CLI_HOME": ".gemini/settings.json", "XDG_CONFIG_HOME": "Code/User/mcp.json",
	}
	for variable := range files {
		t.Setenv(variable, u.Path(variable))
	}
	report := u.install("claude-code,codex,copilot,gemini,vscode", Options{UserScope: true})
	for variable, file := range files {
		u.wantAction(report, variable+"/"+file, schema.FileCreated)
	}
}

func TestFilesThatCannotBeEditedAreNamedAndLeftAlone(t *testing.T) {
	for _, each := range [][3]string{
		{cursorServers, `{"token": s3cret}`, "line 1, column 11: invalid value"},
		{cursorServers, `{"mcpServers": []}`, "mcpServers is not an object"},
		{cursorServers, `[]`, "the top level is not an object"},
		{cursorServers, "{\x00}\x00", "not UTF-8"},
		{".cursor/hooks.json", `{"hooks": {"stop": {}}}`, "hooks.stop is not a list"},
		{codexConfig, "a = 1\na = 2\n", "not valid TOML"},
		{codexConfig, "[[mcp_servers]]\n", "mcp_servers is not a table"},
		{".codex/AGENTS.md", "<!-- loopllm:begin -->\nMine\n", "loopllm:end"},
	} {
		u := newUser(t, testkit.Files{each[0]: each[1], ".gemini/x": ""})
		report := u.install(All, Options{Rules: true, Force: true})
		wantText(t, u.wantAction(report, each[0], schema.FileFailed).Reason, each[2])
		u.wantAction(report, ".gemini/settings.json", schema.FileCreated)
		u.wantFile(each[0], each[1])
	}
}

func TestModesAndLinksSurvive(t *testing.T) {
	u := newUser(t, testkit.Files{"dotfiles/mcp.json": "{}\n", codexConfig: "", ".cursor/x": "", ".gemini/x": ""})
	testkit.Must(0, os.Chmod(u.Path("dotfiles/mcp.json"), 0o640))
	testkit.Must(0, os.Chmod(u.Path(codexConfig), 0o444))
	testkit.Must(0, os.Symlink("../dotfiles/mcp.json", u.Path(cursorServers)))
	testkit.Must(0, os.Symlink("dotfiles/mcp.json", u.Path(".claude.json")))
	testkit.Must(0, os.Symlink("../dotfiles/absent.json", u.Path(".gemini/settings.json")))
	before := u.tree()
	wantText(t, u.wantAction(u.install(All, Options{}), codexConfig, schema.FileFailed).Reason, "read-only")
	wantText(t, u.tree()["dotfiles/mcp.json"], "-rw-r-----", binary)
	wantText(t, u.Read("dotfiles/absent.json"), binary)
	u.wantAction(u.install(All, Options{}), cursorServers, schema.FileUnchanged)
	u.uninstall(All)
	u.wantTree("after uninstall", before)
}

func TestOnlyForceReplacesAUsersEntry(t *testing.T) {
	const python = `{"mcpServers": {"loopllm": {"command": "/venv/bin/loopllm-mcp"}}}`
	u := newUser(t, testkit.Files{cursorServers: python})
	wantText(t, u.wantAction(u.install(All, Options{}), cursorServers, schema.FileKept).Reason, "Python", "--force")
	u.wantAction(u.uninstall(All), cursorServers, schema.FileKept)
	u.wantAction(u.install(All, Options{Force: true}), cursorServers, schema.FileUpdated)
	u.wantAction(u.install(All, Options{Binary: "/moved/pl"}), cursorServers, schema.FileUpdated)
	if strings.Count(u.Read(".cursor/hooks.json"), "--event stop") != 1 {
		t.Errorf("the hook has a twin:\n%s", u.Read(".cursor/hooks.json"))
	}
	u.uninstall(All)
	u.wantFile(cursorServers, python)
}

func TestUninstallKeepsWhatTheUserEdited(t *testing.T) {
	u := newUser(t, testkit.Files{".cursor/x": "", ".claude/x": "", codexConfig: "a = 1\n"})
	u.install(All, Options{Rules: true})
	u.edit(cursorServers, `"mcp-server"`, `"mcp-server", "--model", "mine"`)
	u.edit(".cursor/hooks.json", `"hooks": {`, "\"hooks\": {\n    \"afterFileEdit\": [],")
	u.edit(".claude/settings.json", "600\n          }", "600\n          },\n          {\"command\": \"mine\"}")
	u.edit(".claude/CLAUDE.md", "Fix the code.", "Fix it.")
	u.edit(".codex/hooks.json", "--timeout 600s", "--timeout 60s")
	u.edit(codexConfig, "= 600\n", "= 600\n\n# Mine\n[projects.x]\n")

	report := u.uninstall(All)
	u.wantAction(report, cursorServers, schema.FileKept)
	u.wantAction(report, ".claude/CLAUDE.md", schema.FileKept)
	wantText(t, u.Read(".codex/hooks.json"), "--timeout 60s")
	u.wantFile(codexConfig, "a = 1\n\n# Mine\n[projects.x]\n")
	u.wantFile(".cursor/hooks.json", "{\n  \"version\": 1,\n  \"hooks\": {\n    \"afterFileEdit\": []\n  }\n}\n")
	if got := document.Value(u.Read(".claude/settings.json")); !got.Equal(`{"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}`) {
		t.Errorf("got %s", got)
	}
}

func TestUninstallWithoutTheRecord(t *testing.T) {
	u := newUser(t, testkit.Files{cursorServers: "{\n  \"a\": 1\n}\n", codexConfig: "# mine", ".claude/CLAUDE.md": "Mine\r\n", ".copilot/x": ""})
	before := u.tree()
	u.install(All, Options{Rules: true, Provider: "ollama", Binary: "/a b/loopllm"})
	u.loseRecord()
	u.uninstall(All)
	u.wantTree("after uninstall", before)
}

func TestASharedFileStaysForTheHostThatNeedsIt(t *testing.T) {
	for _, lost := range []bool{false, true} {
		u := newUser(t, nil)
		u.install("vscode,copilot", Options{})
		if lost {
			u.loseRecord()
		}
		wantText(t, u.wantAction(u.uninstall("copilot"), sharedHooks, schema.FileKept).Reason, "vscode")
		u.wantAction(u.uninstall("vscode"), sharedHooks, schema.FileRemoved)
	}
}

func TestNoSecretIsShownOrCopied(t *testing.T) {
	u := newUser(t, testkit.Files{
		cursorServers:  `{"mcpServers":{"a":{"args":["hunter2"],"env":{"X":"hunter2"}}}}`,
		".claude.json": "{\n  \"a\": \"hunter2\",\n  \"b\": \"hunter2\" // hunter2\n}",
		codexConfig:    "[mcp_servers.a.env]\nX = 'hunter2' # hunter2",
	})
	dry := string(document.ValueOf(u.install(All, Options{DryRun: true})))
	wantText(t, dry, binary, "+[mcp_servers.loopllm]")
	u.install(All, Options{})
	record := string(testkit.Must(os.ReadFile(readLedger(u.place.Home).path)))
	if shown := dry + record + string(document.ValueOf(testkit.Must(Uninstall(u.options(Options{DryRun: true}, All))))); strings.Contains(shown, "hunter2") {
		t.Error(shown)
	}
}

func TestInstallsAtOnceLoseNothing(t *testing.T) {
	u := newUser(t, testkit.Files{cursorServers: "{}"})
	before := u.tree()
	var installs sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		installs.Go(func() { u.install(All, Options{Name: name}) })
	}
	installs.Wait()
	wantText(t, u.Read(cursorServers), `"a"`, `"b"`, `"c"`, `"d"`)
	testkit.Must(Uninstall(u.options(Options{Name: "b"}, All)))
	wantText(t, u.Read(cursorServers)+u.Read(".cursor/hooks.json"), `"a"`, `"c"`, "--event stop")
	u.uninstall(All)
	u.wantTree("after uninstall", before)
}
