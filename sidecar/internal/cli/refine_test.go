//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestRefineAndRunAskOnlyAtATerminal(t *testing.T) {
	p := newProject(t, nil)
	p.outside.Write(testkit.Files{"model": "#!/bin/sh\ncat >> \"$0.log\"\nprintf 'A long enough answer \\033[2J from the model.'\n"})
	p.env = append(p.env, "LOOPLLM_CRITIC_COMMAND="+p.outside.Path("model"))
	for _, command := range []string{"refine", "run"} {
		p.outside.Write(testkit.Files{"model.log": ""})
		screen := p.atTerminal(0, "Only the README Intro\n\n", command, "write something", "--max-questions", "2")
		wantText(t, screen, "Your prompt:", "(Enter skips)", `A long enough answer \x1b[2J from`, "not verified")
		wantText(t, p.outside.Read("model.log"), ": Only the README Intro")

		stdout, stderr := p.want(0, command, "write something")
		if unasked := stderr + p.atTerminal(0, "", command, "write something", "--no-questions"); strings.Contains(unasked, "Enter skips") {
			t.Errorf("%s asked:\n%s", command, unasked)
		}
		if stdout != "A long enough answer \x1b[2J from the model.\n" {
			t.Errorf("a pipe got %q", stdout)
		}
	}
}
