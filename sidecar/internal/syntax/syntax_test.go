package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// wholeTokens are texts that each language must read as one token, whatever stands around them.
func wholeTokens() map[Language][]string {
	return map[Language][]string{
		Go:         {"`a\\`", `"a\"//b"`, `'\''`, "/* \" */", "// it's", "1e-9", "0x1F", ":=", "größe"},
		Python:     {`f"{a["k"]:#x} {{"`, `rb'\''`, "'''a\n'b'\n'''", `f'{x!r:>{w}}'`, `# "`, `""`, "1_000.5"},
		JavaScript: {"`a${`b${c}}`}`", "`${s.replace(/'/g, '')}`", `/[/"]\//gi`, "// `", "===", "$el", "10n"},
		Rust:       {`r#"a"b"#`, `br"\"`, "'a", "'a'", `'"'`, `b'\''`, "/* /* */ */", "\"a\nb\"", "..=", "1u8"},
		CLike:      {`@"a\""b"`, "\"\"\"\n\"a\"\n\"\"\"", `R"x(a)")x"`, "1'000"},
		Shell:      {`'a\'`, "\"a\n#b\"", "# it's", "||"},
	}
}

func textsOf(tokens []Token) []string {
	var texts []string
	for _, token := range tokens {
		texts = append(texts, token.Text)
	}
	return texts
}

func TestTokensSurviveAnyOrderAndLineEnd(t *testing.T) {
	for language, pieces := range wholeTokens() {
		random := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			var want []string
			for range 6 {
				want = append(want, pieces[random.IntN(len(pieces))], ";")
			}
			source := []string{"", "\uFEFF"}[random.IntN(2)] + strings.Join(want, []string{"\n", "\r\n", "\n\t "}[random.IntN(3)])
			if got := textsOf(Tokens(language, []byte(source))); !slices.Equal(got, want) {
				t.Fatalf("%s: got %q, want %q", language, got, want)
			}
		}
	}
}

func TestTokensCoverAnyInput(t *testing.T) {
	pieces := append(strings.Split("\"'`\\/*#{}$@()[]<>.:=-\n\r rbfR1e\x00é", ""), "\xff", `"""`, "${", "#[test]", "#[cfg(test)]")
	for language := range wholeTokens() {
		random := rand.New(rand.NewPCG(3, 4))
		for range 5000 {
			source := ""
			for range random.IntN(25) {
				source += pieces[random.IntN(len(pieces))]
			}
			end := 0
			for _, token := range Tokens(language, []byte(source)) {
				if token.Text == "" || token.Offset < end || strings.TrimSpace(source[end:token.Offset]) != "" ||
					!strings.HasPrefix(source[token.Offset:], token.Text) || token.Line != 1+strings.Count(source[:token.Offset], "\n") {
					t.Fatalf("%s %q: misplaced %+v", language, source, token)
				}
				end = token.Offset + len(token.Text)
			}
			if strings.TrimSpace(source[end:]) != "" {
				t.Fatalf("%s %q: lost the end", language, source)
			}
			for _, span := range InlineTests(language, []byte(source)) {
				if span.Start >= span.End || span.End > len(source) {
					t.Fatalf("%s %q: span %v", language, source, span)
				}
			}
		}
	}
}

func TestDivisionAndMarkupOpenNoLiteral(t *testing.T) {
	for _, token := range Tokens(JavaScript, []byte("a = b / c / (d) / 2\nx = <p>it's</p>\ny = <br a={b} /> / 1")) {
		if token.Kind == String {
			t.Errorf("%q is no literal", token.Text)
		}
	}
}

func TestRoleOf(t *testing.T) {
	for role, paths := range map[Role]string{
		Code:         "a.go src/latest.py src/Contest.java src/snapshots/store.ts app/pytest.py",
		Test:         "a_test.go test_a.py src/a.test.tsx tests/a.rs src/test/java/ATest.java test/a.js __tests__/a.js",
		TestSupport:  "conftest.py tests/helpers.py tests/common/mod.rs src/__mocks__/fs.js jest.setup.js test/support/a.js",
		Fixture:      "testdata/a.go tests/fixtures/a.py __snapshots__/a.snap out.golden tests/cases.json",
		RunnerConfig: "pytest.ini web/vitest.config.mts .mocharc.yml .cargo/config.toml pytest.py sitecustomize.py .npmrc",
		Other:        "README.md tests/README.md package.json Makefile",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := RoleOf(path); got != role {
				t.Errorf("%s: role %d, want %d", path, got, role)
			}
		}
	}
}

func TestInlineTests(t *testing.T) {
	for _, c := range []struct {
		language            Language
		before, test, after string
	}{
		{Rust, "fn a() {}\n", "#[cfg(test)]\nmod tests { #[test] fn b() { \"}\"; } }", "\nfn c() {}"},
		{Rust, "#[cfg(not(test))] fn a() {}\n", "#[ignore]\n#[tokio::test]\nasync fn b() -> Result<(), E> {}", "\n// #[test]"},
		{Rust, "", "#[cfg(all(unix, test))] use a::{b, c};", "#[cfg(any(unix, test))] fn d() {}"},
		{JavaScript, "a()\n", "if (import.meta.vitest) { it('a', () => {}) }", "\nb()"},
	} {
		want := []Span{{len(c.before), len(c.before + c.test)}}
		if got := InlineTests(c.language, []byte(c.before+c.test+c.after)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", c.test, got, want)
		}
	}
}
