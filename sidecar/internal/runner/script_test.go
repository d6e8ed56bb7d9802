package runner

import (
	"os/exec"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestSeveralLinesStopAtAFailure(t *testing.T) {
	testkit.Need(t, "sh")
	for script, passes := range map[string]bool{
		"false\ntrue":                         false,
		"false && true # note\ntrue":          false,
		"true &&\n  false && true;\ntrue":     false,
		"! true >/dev/null\ntrue":             false,
		"! echo a | grep a\ntrue":             false,
		"if true; then false; true; fi\ntrue": false,
		"false\ntrue\necho $?":                false,
		"false || false\ntrue\necho $?":       false,
		"true && true\n! false\ntrue":         true,
		"false || true\ntrue":                 true,
		"[ -f absent ] && . absent\ntrue":     true,
		"false\ncode=$?\n[ $code = 1 ]":       true,
		"set +e\nfalse\ntrue":                 true,
		"false &\ntrue":                       true,
		"true && cat <<END\ntext\nEND\ntrue":  true,
		">/dev/null\nfalse; true\n":           false,
		"false; true\n":                       true,
	} {
		if out, err := exec.Command("sh", "-c", stopAtFailure(script, false)).CombinedOutput(); (err == nil) != passes {
			t.Errorf("%q: %v\n%s", script, err, out)
		}
	}
}

func TestSeveralLinesAreJoinedForCmd(t *testing.T) {
	for script, want := range map[string]string{
		"lint\r\n\r\ntypes\n": "lint && types", "lint &&\ntypes": "lint && types", "# note\nlint \\\n --all": "lint --all",
	} {
		if got := stopAtFailure(script, true); got != want {
			t.Errorf("%q: got %q", script, got)
		}
	}
}
