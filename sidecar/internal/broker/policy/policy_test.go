package policy_test

import (
	"math/rand/v2"
	"path"
	"reflect"
	"strings"
	"testing"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"loopllm/sidecar/internal/broker/policy"
)

func compile(t *testing.T, text string, guarded ...string) *policy.Rules {
	t.Helper()
	file, err := policy.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy.Compile(file, guarded)
}

const coding = `{
  "version": 2,
  "read": {"exclude": ["build/**", "**/*.log", "Café"]},
  "write": {"include": ["src/**", ".loopllm.yml", ".loopllm/**", "NOTES.md"], "exclude": ["src/generated"]},
  "create": {"paths": ["NOTES.md"], "directories": ["src"], "extensions": [".ts"]},
  "dotfiles": [".github/**", ".loopllm.yml", ".loopllm/**", ".env*"],
  "secret_exceptions": [".env.example"],
  "checks": [{"id": "unit", "path": "unit"}, "lint"],
  "limits": {"page_lines": 50, "inventory_paths": 100000}
}
`

func TestAPolicyAsPeopleSaveIt(t *testing.T) {
	want := compile(t, coding).File
	if !reflect.DeepEqual(want.CheckNames(), []string{"unit", "lint"}) || want.Limits.PageLines != 50 || want.Limits.PageBytes != 32<<10 {
		t.Fatalf("%+v", want)
	}
	wide := func(order utf.Endianness) string {
		text, _ := utf.UTF16(order, utf.UseBOM).NewEncoder().String(coding)
		return text
	}
	for name, text := range map[string]string{
		"BOM": "\ufeff" + coding, "CRLF": strings.ReplaceAll(coding, "\n", "\r\n"), "UTF-16LE": wide(utf.LittleEndian), "UTF-16BE": wide(utf.BigEndian),
		"comments": "// ours\n" + coding + "// end", "a last comma": strings.Replace(coding, `"lint"]`, `"lint",]`, 1),
		"capitals": strings.NewReplacer(`"version"`, `"Version"`, `"read"`, `"READ"`).Replace(coding),
	} {
		if got := compile(t, text).File; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestABadPolicyNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		``:                              "not JSON",
		`[]`:                            "object",
		`{}`:                            `"version": 2`,
		`{"version": 3}`:                `"version": 2`,
		`{"version": null}`:             `"version": 2`,
		`{"version": 2} {}`:             "not JSON",
		`{"version": 2, "wirte": {}}`:   `unknown key "wirte"`,
		`{"version": 2, "read": ["a"]}`: "read cannot be a JSON array",
		`{"version": 2, "read": {"excludes": []}}`:                  `unknown key "excludes"`,
		`{"version": 2, "read": {"exclude": ["a"], "Exclude": []}}`: "twice",
		`{"version": 2, "read": {"exclude": ["*.{a,b}"]}}`:          "only *, ? and **",
		`{"version": 2, "read": {"exclude": ["**.log"]}}`:           "whole segment",
		`{"version": 2, "read": {"exclude": ["secrets/"]}}`:         "read.exclude ends in a slash; write secrets/**",
		`{"version": 2, "write": {"include": ["../x"]}}`:            "write.include",
		`{"version": 2, "create": {"extensions": ["ts"]}}`:          "such as .ts",
		`{"version": 2, "secret_exceptions": [".env"]}`:             "must end in",
		`{"version": 2, "checks": [{"id": "a", "run": "rm"}]}`:      `unknown key "run"`,
		`{"version": 2, "checks": [{"path": "a"}]}`:                 "needs an id",
		`{"version": 2, "limits": {"page_bytes": 10}}`:              "limits.page_bytes",
		strings.Repeat(" ", policy.MaxFileBytes+1):                  "1 MiB",
	} {
		if _, err := policy.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s: got %v, want %s", text, err, want)
		}
	}
}

func access(rules *policy.Rules, name string) (letters string) {
	if rules.MayRead(name) {
		letters += "r"
	}
	if rules.MayWrite(name) {
		letters += "w"
	}
	if _, err := rules.MayCreate(name); err == nil {
		letters += "c"
	}
	return letters
}

func TestDecisions(t *testing.T) {
	for rules, cases := range map[*policy.Rules]map[string]string{
		compile(t, coding, "tools/policy.json"): {
			"README.md": "r", "src/a.ts": "rwc", "src/a.TS": "rwc", "src/a.js": "rw", "SRC/a.ts": "r", "NOTES.md": "rwc",
			"src/1/2/3/4/5/6/7/a.ts": "rwc", "src/1/2/3/4/5/6/7/8/a.ts": "rw", "src/Generated/a.ts": "r",
			"build/a": "", "builder/a": "r", "x/y.log": "", "x.log/y": "", "cafe\u0301/a": "", "Tools/Policy.json": "",
			".github/workflows/ci.yml": "r", ".vscode/a": "", "src/.a.ts": "", ".loopllm.yml": "r", ".loopllm/audit.json": "r",
			".env.example": "r", ".env.sample": "", ".env": "", "src/secrets.ts": "rwc", "src/credentials.ts": "rwc",
		},
		compile(t, `{"version": 2}`):                          {"a/b.go": "r", ".gitignore": ""},
		compile(t, `{"version": 2, "read": {"include": []}}`): {"a": ""},
		compile(t, `{"files": ["a", "b", "n"], "editable": ["b", "c", "n"], "creatable": ["n"], "tests": []}`): {"a": "r", "b": "rw", "c": "", "n": "rwc"},
	} {
		for name, want := range cases {
			if got := access(rules, name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

// respell changes the case and Unicode form of some letters, and adds what some file system overlooks.
func respell(random *rand.Rand, name string) string {
	var text strings.Builder
	for _, r := range name {
		if r == '/' && random.IntN(4) == 0 {
			text.WriteString(". "[:1+random.IntN(2)])
		}
		switch random.IntN(6) {
		case 0:
			r = unicode.SimpleFold(r)
		case 1:
			text.WriteRune('\u200d')
		}
		text.WriteRune(r)
	}
	return []norm.Form{norm.NFC, norm.NFD}[random.IntN(2)].String(text.String())
}

func TestNoSpellingLiftsADenial(t *testing.T) {
	rules := compile(t, `{"version": 2, "read": {"exclude": ["**/résumé", "**/straße/*.txt"]}, "write": {"include": ["**"]},
		"create": {"directories": ["."]}, "dotfiles": ["**"]}`)
	denied := strings.Fields(`.git .git/config .hg/a .svn/a .ssh/a .aws/a .gnupg/a .kube/a .docker/a .azure/a .gcloud/a .terraform.d/a
		.env .env.local .env.js .envrc .npmrc .pypirc .netrc .pgpass .s3cfg .boto .vault-token .git-credentials .htpasswd id_rsa id_ed25519.pub
		credentials credentials.json secret.yml secrets.toml secrets.plist service-account-1.json local.settings.json kubeconfig
		a.pem a.key a.p8 a.p12 a.pfx a.ppk a.jks a.keystore a.kdbx a.keychain a.tfstate a.tfstate.backup a.tfvars a.pem.sample
		.loopllm-1.tmp résumé/a straße/a.txt strasse/a.txt`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		folder := []string{"", "src", "a/.b"}[random.IntN(3)]
		if name := respell(random, path.Join(folder, denied[random.IntN(len(denied))])); access(rules, name) != "" {
			t.Fatalf("%+q is admitted", name)
		}
		if name := respell(random, path.Join(folder, "keys/résumés.go")); access(rules, name) != "rwc" {
			t.Fatalf("%+q is denied", name)
		}
	}
}

func TestAnExcludeThatWouldHideNothingIsRefused(t *testing.T) {
	for cause, pattern := range map[string]string{"space": " private/**", "save it as UTF-8": "caf\xe9/**", "leading /": "/private", "or ./": "./private"} {
		if _, err := policy.Parse([]byte(`{"version": 2, "read": {"exclude": ["` + pattern + `"]}}`)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", pattern, err)
		}
	}
}
