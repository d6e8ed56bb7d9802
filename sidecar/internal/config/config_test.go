package config_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const clean = "checks:\n  - name: unit\n    run: go test ./...\n    dir: api\n    paths: [api]\n    env: {PORT: 80}\n"

func TestFilesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want, err := config.Parse([]byte(clean))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"bom":      "\uFEFF" + clean,
		"crlf":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf-16":   utf16,
		"comments": "# ours\n---\n\n" + clean + "\n# end\n---\n",
		"case":     strings.NewReplacer("checks", "Checks", "run:", "RUN:").Replace(clean) + "    Kind: Test\n",
		"slashes":  strings.NewReplacer("dir: api", "dir: ./api/", "[api]", "[/api/]").Replace(clean),
		"windows":  strings.NewReplacer("dir: api", `dir: .\api\`, "[api]", `[\api\]`).Replace(clean),
		"emptied":  clean + "policy:\n  # size: {max_files: 9}\nrules:\n",
		"quoted":   clean + "    exclusive: 'false'\npolicy: {size: {max_files: \"9\"}}\n",
		"block":    strings.Replace(clean, "run: ", "run: |\n      ", 1),
		"merge":    strings.Replace(clean, "dir: api", "<<: {dir: api}", 1),
	} {
		got, err := config.Parse([]byte(text))
		if err != nil || config.Digest(got.Checks) != config.Digest(want.Checks) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAPathMeansTheSameOnEverySystem(t *testing.T) {
	got := config.Normalise([]schema.Check{{Dir: `api\v1`, Paths: []string{`api\**`, `app/\[id\]/**`, `\[a\].json`, `a\*b/**`, "/"}}})[0]
	want := []string{"api/**", `app/\[id\]/**`, `\[a\].json`, `a\*b/**`, "."}
	if got.Dir != "api/v1" || !cmp.Equal(got.Paths, want) {
		t.Errorf("got %q and %q", got.Dir, got.Paths)
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		clean + "    timout: 1m\n":                 `line 7: unknown key "timout"`,
		clean + "chekcs: []\n":                     `line 7: unknown key "chekcs"`,
		clean + "    timeout: soon\n":              `line 7: timeout "soon"`,
		clean + "    timeout: 0\n":                 `line 7: timeout "0"`,
		clean + "    kind: lint\n":                 "line 7: kind must be test or command",
		clean + "    run: again\n":                 `line 7: mapping key "run" already defined`,
		clean + "  - name: unit\n    run: x\n":     `line 7: two checks are named "unit"`,
		clean + "  - name: b\n":                    `line 7: check "b" needs a command`,
		clean + "  - go test\n":                    "line 7: each of checks must hold keys",
		clean + "  -\n":                            "line 7: each of checks must hold keys",
		clean + "---\nchecks: []\n":                "line 7: a second YAML document",
		"checks:\n- {name: a, run: b, dir: ../x}":  "line 2: dir",
		"checks:\n- {name: a, run: b, paths: src}": "line 2: paths must be a list",
		"checks:\n- name: a\n  paths: ['!docs']":   "line 3: \"!docs\" is not a glob",
		"checks:\n  unit: go test":                 "line 2: checks must be a list",
		"checks:\n\t- name: a":                     "line 2: found character that cannot start any token, such as a tab",
		"checks:\n- {name: é, run: ! grep x y}":    "line 2: run starts with !",
		"checks:\r\n- name: a\r\n  run: !grep x":   "line 3: run starts with !",
		"checks:\n- paths: [**/a]":                 "quote a value that starts with *",
		"checks:\n- env: {A: [1]}":                 "line 2: A must be a single value",
		clean + "    exclusive: ja\n":              "line 7: exclusive must be true or false",
		"policy: {size: {max_lines: 1.000}}":       "line 1: max_lines must be a whole number",
		clean + "# caf\xe9\n":                      "not UTF-8",
		clean + strings.Repeat("#", 1<<20):         "larger than 1 MiB",
		"checks:\n- &a {<<: *a}":                   "contains itself",
	} {
		if _, err := config.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	pieces := []string{"a", "true", "1", ": ", "#", "'", `"`, "\n", " ", "é", "- ", "*", "{", "~", "\\"}
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		var out strings.Builder
		for range random.IntN(5) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	for range 200 {
		want := config.Normalise([]schema.Check{{Name: text() + "n", Run: "r" + text(), Env: map[string]string{"K": text()}}})
		root := t.TempDir()
		if err := config.Create(root, want); err != nil {
			t.Fatal(err)
		}
		got, err := config.Load(root)
		if err != nil {
			t.Fatalf("%+v: %v", want, err)
		}
		if diff := cmp.Diff(want, got.Checks); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestSetKindKeepsCommentsAndLineEnds(t *testing.T) {
	folder := testkit.NewFolder(t, testkit.Files{config.FileName: strings.ReplaceAll("# mine\n"+clean, "\n", "\r\n")})
	if err := config.SetKind(folder.Dir, "unit", schema.KindCommand); err != nil {
		t.Fatal(err)
	}
	got, err := config.Load(folder.Dir)
	if err != nil || got.Checks[0].Kind != schema.KindCommand || !strings.Contains(folder.Read(config.FileName), "# mine\r\nchecks:\r\n") {
		t.Errorf("%v:\n%s", err, folder.Read(config.FileName))
	}
}

func TestLoadRefusesWhatItWouldMisread(t *testing.T) {
	for want, files := range map[string]testkit.Files{
		"rename it": {".loopllm.yaml": clean},
		"1 MiB":     {config.FileName: clean + strings.Repeat("#", 1<<20)},
	} {
		if _, err := config.Load(testkit.NewFolder(t, files).Dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAddSignerLeavesTheRestAsItWas(t *testing.T) {
	crlf := "\uFEFF# mine\r\n\r\n" + strings.ReplaceAll(clean, "\n", "\r\n")
	for text, want := range map[string]string{
		strings.TrimSpace(clean):               clean + "signers:\n  - key\n",
		crlf:                                   crlf + "signers:\r\n  - key\r\n",
		"signers:\n- old # theirs\n\n" + clean: "signers:\n- old # theirs\n- key\n\n" + clean,
		"signers: [old]\n" + clean:             "signers: [old, key]\n" + clean,
		"signers:\n" + clean:                   "signers:\n  - key\n" + clean,
	} {
		folder := testkit.NewFolder(t, testkit.Files{config.FileName: text})
		if err := config.AddSigner(folder.Dir, "key"); err != nil || folder.Read(config.FileName) != want {
			t.Errorf("%q became %q: %v", text, folder.Read(config.FileName), err)
		}
	}
}
