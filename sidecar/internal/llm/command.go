package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/process"
)

// command is a CLI that reads a prompt on stdin and answers on stdout.
type command struct{ line, model string }

func newCommand(settings Settings) (Model, error) {
	if strings.TrimSpace(settings.Command) == "" {
		return nil, errors.New("the provider command needs critic.command or LOOPLLM_CRITIC_COMMAND")
	}
	return command{settings.Command, settings.Model}, nil
}

func (c command) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	// In the repository, an agent CLI would obey its rules files and could edit it.
	dir, err := os.MkdirTemp("", "loopllm-critic-")
	if err != nil {
		return Reply{}, err
	}
	defer os.RemoveAll(dir)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capped{stop: stop}, &tail{}
	code, err := process.Run(ctx, process.Command{
		Line: c.line, Dir: dir, Env: c.environment(),
		Input: strings.TrimLeft(prompt.System+"\n\n"+prompt.User, "\n"), Output: stdout, Errors: stderr,
	})
	switch {
	case stdout.overflowed:
		return Reply{}, fmt.Errorf("%s printed more than %d MiB", c.program(), MaxReplyBytes>>20)
	case err != nil:
		return Reply{}, err
	case code != 0:
		said := cmp.Or(oneLine(string(stderr.last)), oneLine(string(stdout.text)), "it printed nothing")
		return Reply{}, fmt.Errorf("%s exited with code %d: %s", c.program(), code, said)
	}
	return Reply{Text: string(stdout.text), Model: cmp.Or(c.model, c.program())}, nil
}

func (c command) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		leadsToRepository := []string{"PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"}
		return slices.Contains(leadsToRepository, name)
	})
	return append(env, InsideCriticVariable+"=1", "LOOPLLM_MODEL="+c.model)
}

// program names the command without its arguments or variables, which may hold a key.
func (c command) program() string {
	for word := range strings.FieldsSeq(c.line) {
		if !strings.Contains(word, "=") {
			return filepath.Base(strings.Trim(word, `"';`))
		}
	}
	return ProviderCommand
}

// capped stops a command that prints too much.
type capped struct {
	text       []byte
	overflowed bool
	stop       func()
}

func (c *capped) Write(chunk []byte) (int, error) {
	if len(c.text)+len(chunk) > MaxReplyBytes {
		c.overflowed = true
		c.stop()
	} else {
		c.text = append(c.text, chunk...)
	}
	return len(chunk), nil
}

// tail keeps the end of a log, where the reason for a failure is.
type tail struct{ last []byte }

func (t *tail) Write(chunk []byte) (int, error) {
	const kept = 280
	t.last = append(t.last, chunk...)
	t.last = t.last[max(0, len(t.last)-kept):]
	return len(chunk), nil
}
