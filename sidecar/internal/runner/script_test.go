package runner

import "testing"

func TestSeveralLinesStopAtAFailure(t *testing.T) {
	for command, want := range map[string][2]string{
		"lint\n":                        {"lint\n", "lint\n"},
		"lint\r\n\r\ntypes\n":           {"set -e; lint\r\n\r\ntypes\n", "lint && types"},
		"lint &&\ntypes":                {"lint &&\ntypes", "lint && types"},
		"# note\nlint \\\n --all":       {"# note\nlint \\\n --all", "lint --all"},
		"lint\ncode=$?\nexit \"$code\"": {"lint\ncode=$?\nexit \"$code\"", "lint && code=$? && exit \"$code\""},
	} {
		if got := [2]string{stopAtFailure(command, false), stopAtFailure(command, true)}; got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
