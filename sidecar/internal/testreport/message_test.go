package testreport

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMessage(t *testing.T) {
	for text, want := range map[string]string{
		" \x1b[1;31mred\x1b[0m\r\n\tnext\x00\n": "red\n\tnext",
		"\x1b]8;;file:///a\x1b\\link\x1b]8;;\a": "link",
		"cut\x1b[3":                             "cut",
		"bad \xff":                              "bad \ufffd",
	} {
		if got := Message(text); got != want {
			t.Errorf("Message(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Message(strings.Repeat("é", 5000)); len(got) > maxMessageBytes || !utf8.ValidString(got) || !strings.HasSuffix(got, "é…") {
		t.Errorf("a long message became %d bytes: %q", len(got), got)
	}
}
