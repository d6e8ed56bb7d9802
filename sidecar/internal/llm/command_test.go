//go:build unix

package llm

import (
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

func TestACommandReadsThePromptInAnEmptyFolder(t *testing.T) {
	t.Setenv("GIT_DIR", "somewhere")
	reply, err := ask(t, Settings{Provider: "command", Command: `cat; ls -A; echo " $LOOPLLM_CRITIC $LOOPLLM_MODEL$GIT_DIR"; echo noise >&2`}, "q")
	if err != nil || reply != (Reply{Text: "rules\n\nq 1 m\n", Model: "m"}) {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestFailingCommands(t *testing.T) {
	for line, want := range map[string]string{
		"KEY=private sh -c 'echo log in first >&2; exit 3'": "sh exited with code 3: log in first",
		"yes": "yes printed more than 1 MiB",
	} {
		if _, err := ask(t, Settings{Provider: "command", Command: line}, "q"); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestATimeOutKillsTheCommandsChildren(t *testing.T) {
	folder := testkit.NewFolder(t, nil)
	line := "sleep 300 & echo $! > '" + folder.Path("pid") + "'; wait"
	_, err := ask(t, Settings{Provider: "command", Command: line, Timeout: time.Second}, strings.Repeat("unread ", 50_000))
	if err == nil || !strings.Contains(err.Error(), "timed out after 1s") {
		t.Fatalf("got %v", err)
	}
	testkit.Eventually(t, "the child is gone", func() bool { return testkit.Gone(strings.TrimSpace(folder.Read("pid"))) })
}
