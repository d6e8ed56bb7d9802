package document_test

import (
	"testing"
	"unicode/utf8"

	"loopllm/sidecar/internal/document"
)

// fuzzAddAndRemove expects an entry to be readable once added, and its removal to give back every byte.
func fuzzAddAndRemove(f *testing.F, format document.Format, path []string, value any, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	slot, want := document.Slot{Path: path}, document.ValueOf(value)
	f.Fuzz(func(t *testing.T, text string) {
		if entry, err := format.Get(text, slot); err != nil || entry != nil || !utf8.ValidString(text) {
			return
		}
		origins := document.Origins{}
		added, err := format.Add(text, slot, want, origins)
		if err != nil {
			return
		}
		if entry, err := format.Get(added, slot); err != nil || entry == nil || !entry.Value.Equal(want) {
			t.Fatalf("%q became %q, which holds %+v, %v", text, added, entry, err)
		}
		if back, err := format.Remove(added, slot, origins); err != nil || back != text {
			t.Fatalf("%q became %q and then %q, %v", text, added, back, err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzAddAndRemove(f, document.JSON{}, []string{"servers", "loopllm"}, map[string]string{"command": "loopllm"},
		"", "{}", "// mine\n{\r\n\t\"servers\": { /* none */ },\r\n}", `{"a": [1, {"b": null}], "servers": {"x": {}} // end`+"\n}")
}

func FuzzTOML(f *testing.F) {
	fuzzAddAndRemove(f, document.TOML{}, []string{"servers", "loopllm"}, map[string]string{"command": "loopllm"},
		"", "a = '''\n[b]\n''' # c\r\n[servers.x]\r\nd = [1,\n2]", "servers = { x = 1 }\n", "servers.x.y = 1\n[[z]]\n")
}

func FuzzMarkdown(f *testing.F) {
	fuzzAddAndRemove(f, document.Markdown{FrontMatter: "---\na: b\n---\n"}, []string{"loopllm"}, "One\ntwo",
		"", "# Rules\n\nBe brief.", "# Rules\r\n\r\n", "# Rules\rBe brief.\r", "\n")
}
