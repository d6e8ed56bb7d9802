package syntax

import (
	"strings"
	"testing"
)

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{
		"func f() { s := `a` + \"b\\\"\" /* c */ // d\n 0x1f }", "def f():\n    return rb'''a''' + f\"{x!r}\" # c\n",
		"if (import.meta.vitest) { it(`a${b}`, () => /[/]x/g.test(<a>it's</a>)) }", "#[cfg(test)]\nmod t { #[test] fn a<'x>() { r#\"a\"#; 'b' } }",
		"cat <<EOF\n$(a 'b')\nEOF\necho $# \"c\" # d", "var s = @\"a\"\"b\"; R\"x(a)x\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range []Language{Go, Python, JavaScript, Rust, CLike, Shell} {
			end := 0
			for _, token := range Tokens(language, []byte(source)) {
				if token.Text == "" || token.Offset < end || !strings.HasPrefix(source[token.Offset:], token.Text) {
					t.Fatalf("%s: %+v is not the source after %d", language, token, end)
				}
				end = token.Offset + len(token.Text)
			}
			end = 0
			for _, span := range InlineTests(language, []byte(source)) {
				if span.Start < end || span.End < span.Start || span.End > len(source) {
					t.Fatalf("%s: %+v is not in the source after %d", language, span, end)
				}
				end = span.End
			}
		}
	})
}
