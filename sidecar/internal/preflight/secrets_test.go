package preflight_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/testkit"
)

func TestSecretsAreFoundInCommitsAndNeverEchoed(t *testing.T) {
	const password = "q7Vx2Lp9Zr4Tn8" + "Wk3Jd6Hs1Bf5"
	b := newBranch(t, testkit.Files{".gitattributes": "* -diff\n", ".loopllm.yml": "checks:\n  - {name: show, kind: command, run: 'cut -d= -f2 settings.ini; false'}\n"})
	b.commit("Call the service", testkit.Files{"a.js": "call('" + token + "');\n"})
	b.commit("Read the token from outside", testkit.Files{"a.js": "call(process.env.TOKEN);\n"})
	want(t, b.section("secrets"), schema.ReviewFail, "github-pat")

	b.Write(testkit.Files{"settings.ini": "[db]\npassword=" + password + "\n"})
	args := schema.ReviewArgs{Title: "wip " + password, Body: new(strings.Repeat("so ", 30) + "all checks pass " + token)}
	review := b.review(args)
	wantText(t, asJSON(review), true, "a push would publish it", `"path":"settings.ini","line":2`, "[REDACTED]")
	args.Only = "verification,text"
	draft, err := preflight.Draft(t.Context(), b.ws, schema.DraftArgs{Title: args.Title})
	wantText(t, asJSON([]any{review, b.review(args), draft}), false, token[:12], password[:8])
	if err != nil || review.Fixes[0].Section != "secrets" {
		t.Errorf("got %v and %s", err, asJSON(review.Fixes))
	}
}

func TestAPlainPasswordWarnsOutsideTests(t *testing.T) {
	const password = "Summer" + "2024!"
	b := newBranch(t, testkit.Files{"a.txt": "a\n"})
	b.Write(testkit.Files{"tests/test_db.py": "password = '" + password + "'\n"})
	want(t, b.section("secrets"), schema.ReviewPass)
	b.Write(testkit.Files{"db.py": "password = '" + password + "'\n"})
	section := b.section("secrets")
	want(t, section, schema.ReviewWarn, "plain-password")
	wantText(t, asJSON(section), false, password)
}

func TestMadeUpSecretsDoNotFail(t *testing.T) {
	b := newBranch(t, testkit.Files{"old.js": "call('" + token + "');\n"})
	b.commit("Test the login", testkit.Files{"old.js": "await call('" + token + "');\n", "login.test.js": "const cacheKey = 'q7Vx2Lp9Zr4Tn8" + "Wk3Jd6Hs1Bf5';\n"})
	want(t, b.section("secrets"), schema.ReviewPass, "generic-api-key")
}

func TestASecretHasNowhereToHide(t *testing.T) {
	b := newBranch(t, testkit.Files{"a.js": "one();\n"})
	b.Git("checkout", "-q", "main")
	b.commit("Call the service", testkit.Files{"theirs.js": "call('" + token + "');\n"})
	b.Git("checkout", "-qB", "work-"+token, "work")
	b.commit("Say two", testkit.Files{"a.js": "two();\n"})
	b.Git("merge", "-q", "--no-commit", "main")
	b.commit("Merge main", testkit.Files{"a.js": "two();\n++n;\ncall('" + token + "');\n"})
	b.commit("Pin the client", testkit.Files{"a.js": "two();\n", "package-lock.json": `{"resolved": "git+https://` + token + `@example.com/a.git"}`})
	review := b.review(schema.ReviewArgs{Only: "branch,secrets"})
	wantText(t, asJSON(review), true, `"severity":"fail","path":"a.js","line":3`, `"severity":"fail","path":"package-lock.json"`)
	wantText(t, asJSON(review), false, token[:12], "theirs.js")
}
