package secret_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/secret"
)

func TestIsFile(t *testing.T) {
	for want, paths := range map[bool]string{
		true:  `.env api/.env.production prod.env certs/Server.PEM id_ed25519 .aws/credentials config\secrets.yml .npmrc .kube/config terraform.tfstate client_secret_1.json`,
		false: `.env.example id_rsa.pub secrets.py credentials.go src/env.ts docs/secrets.md keyboard.json config.json .env.test.js`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if secret.IsFile(path) != want {
				t.Errorf("%s: want %t", path, want)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	// The values are put together here, so that secret scanners find none in this file.
	body := strings.Repeat("a1b2", 9)
	for around, value := range map[string]string{
		"use § here": "ghp_" + body, "-§": "sk-ant-" + body, `"a\n§"`: "xoxb-" + body, "id §.": "AKIA" + strings.Repeat("A7", 8),
		"jwt §": "eyJ" + body + ".eyJ" + body + ".c2ln", "Authorization: Bearer §": body, "postgres://app:§@db/x": "p@ss",
		`password = "§"`: "correct horse", `{"apiKey": "§"}`: "abcdefghij", `{\"secret\": \"§\"}`: "abcdefghij", "+DB_PASSWORD=§\n": "letmein",
		"  password: §\n": "letmein", "get?access_token=§&a=1": body, "tool --token § x": body, `const secret string = "§"`: "abcdefghij",
	} {
		if got, want := secret.Redact(strings.Replace(around, "§", value, 1)), strings.Replace(around, "§", secret.Mark, 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCodeIsKept(t *testing.T) {
	for _, text := range []string{
		`password = read_password()`, `token := lexer.Next()`, `password: string`, `if password == "letmein" {`, `max_tokens = 100000`, `API_KEY=${API_KEY}`,
		`token: "}"`, "http://localhost:8080/a@b", "Basic authentication", "commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"TestParsesUTF16FilesWithAByteOrderMarkAndCRLF", "+++ b/src/Components/V2/UserProfile/Settings", "sk-learn-compatible-estimators",
		"# -----BEGIN PRIVATE KEY-----\nif n == 7:\n    return 13\n# -----END PRIVATE KEY-----\n",
	} {
		if got := secret.Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoLineOfAPrivateKeySurvives(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for size := 100; size < 400; size++ {
		raw := make([]byte, size)
		_, _ = random.Read(raw)
		var lines []string
		for rest := base64.StdEncoding.EncodeToString(raw); rest != ""; rest = rest[min(64, len(rest)):] {
			lines = append(lines, rest[:min(64, len(rest))])
		}
		for _, lineEnd := range []string{"\n", "\r\n", "\n+", "\n-  ", `\n`} {
			text := "-----BEGIN RSA PRIVATE KEY-----" + lineEnd + strings.Join(lines, lineEnd) + lineEnd + "-----END RSA PRIVATE KEY-----\nafter"
			got := secret.Redact(text)
			for _, line := range lines {
				if len(line) > 4 && strings.Contains(got, line) {
					t.Fatalf("%q is left in %q", line, got)
				}
			}
			if strings.Count(got, "\n") != strings.Count(text, "\n") || !strings.HasSuffix(got, "after") {
				t.Fatalf("the lines changed: %q", got)
			}
		}
	}
}

func TestAnyTextKeepsItsLines(t *testing.T) {
	pieces := strings.Split("password|token|=|:|\"|'|\\|\n| |://|@|-|--|Bearer|abc12345|SG|.|eyJ|b|\xff|+|-----BEGIN PRIVATE KEY", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if got := secret.Redact(text.String()); strings.Count(got, "\n") != strings.Count(text.String(), "\n") {
			t.Fatalf("%q became %q", &text, got)
		}
	}
}

func TestLongTextsTakeLinearTime(t *testing.T) {
	for _, piece := range []string{"token=(", "a://", "a", "SG.", "password:\"", "-----BEGIN PRIVATE KEY-----"} {
		started := time.Now()
		secret.Redact(strings.Repeat(piece, 1<<20/len(piece)))
		if took := time.Since(started); took > 5*time.Second {
			t.Errorf("%q took %s", piece, took)
		}
	}
}
