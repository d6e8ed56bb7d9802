package install

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/testkit"
)

func (a *author) home() testkit.Files {
	files := testkit.Files{}
	for _, name := range a.some(
		".claude.json", ".claude/settings.json", ".claude/CLAUDE.md", "repo/.mcp.json", "repo/AGENTS.md",
		".codex/config.toml", ".codex/AGENTS.md", ".gemini/settings.json", ".gemini/GEMINI.md", ".gemini/config/hooks.json",
		".cursor/mcp.json", ".cursor/hooks.json", "repo/.cursor/rules/loopllm.mdc", ".config/Code/User/mcp.json", ".copilot/mcp-config.json",
	) {
		switch filepath.Ext(name) {
		case ".json":
			files[name] = a.jsonFile()
		case ".toml":
			files[name] = a.tomlFile()
		default:
			files[name] = a.markdownFile()
		}
	}
	return files
}

func (a *author) options() Options {
	return Options{
		Binary: pick(a, binary, "/new home/it's/loopllm"), Name: pick(a, "", "", "second"), Provider: pick(a, "", "ollama"), Model: pick(a, "", "a b"),
		Rules: a.IntN(2) == 0, Force: a.IntN(2) == 0, NoHooks: a.IntN(4) == 0,
	}
}

func TestInstallThenUninstallIsTheIdentity(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a := &author{Rand: rand.New(rand.NewPCG(seed, 1))}
			u := newUser(t, a.home())
			original := u.tree()
			for range 1 + a.IntN(3) {
				hosts, options := pick(a, All, All, strings.Join(append(a.some(Names()...), "codex"), ",")), a.options()
				before, dry := u.tree(), options
				dry.DryRun = true
				u.install(hosts, dry)
				u.wantTree("after a dry run", before)

				wantNoFailure(t, u.install(hosts, options))
				installed := u.tree()
				u.install(hosts, options)
				u.wantTree("after a second install", installed)
			}
			for _, host := range append(a.some(Names()...), All) {
				wantNoFailure(t, u.uninstall(host))
			}
			u.wantTree("after uninstall", original)
		})
	}
}

func wantNoFailure(t *testing.T, report schema.InstallReport) {
	t.Helper()
	for _, host := range report.Hosts {
		for _, file := range host.Files {
			if file.Action == schema.FileFailed {
				t.Fatalf("%s: %s\n%q", file.Path, file.Reason, testkit.Must(document.Read(file.Path)).Text)
			}
		}
	}
}

// Without the disk, far more texts can be tried in the same time.
func TestEditsTakeEffectAndAreUndone(t *testing.T) {
	m, l := machine{system: "linux", home: "/home"}, launch{binary: binary}
	entriesOf := func(h host) []entry { return append(h.hooks.entries(l), h.servers[0].entry(program, l)) }
	for seed := range uint64(1500) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 2))}
		for _, each := range []struct {
			text    string
			entries []entry
		}{
			{a.jsonFile(), entriesOf(gemini(m))},
			{a.jsonFile(), entriesOf(cursor(m))[:3]},
			{a.tomlFile(), entriesOf(codex(m))[2:]},
			{a.markdownFile(), []entry{cursor(m).projectRules[0].entry()}},
		} {
			if !strings.Contains(each.text, "\x00") {
				tryEdits(t, a, strings.TrimPrefix(each.text, "\ufeff"), each.entries)
			}
		}
	}
}

func tryEdits(t *testing.T, a *author, text string, entries []entry) {
	d := &edit{text: text, record: &record{}, force: true}
	for _, e := range entries {
		if err := d.install(e); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
	}
	installed := d.text
	if strings.Contains(text, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
		t.Fatalf("mixed line ends in %q", installed)
	}
	if json := (document.JSON{}); entries[0].format == json && json.IsStandard(text) && !json.IsStandard(installed) {
		t.Fatalf("no longer standard JSON:\n%s", installed)
	}
	for _, i := range a.Perm(len(entries)) {
		e := entries[i]
		if got, err := e.format.Get(d.text, e.slot); got == nil || !got.Value.Equal(e.value) {
			t.Fatalf("%s is %v, %v in\n%s", e.id(), got, err, d.text)
		}
		testkit.Must(0, d.uninstall(e))
	}
	if d.text != text {
		t.Fatalf("was\n%q\nthen\n%q\nand is\n%q", text, installed, d.text)
	}
}
