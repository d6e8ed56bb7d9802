// Package git is the only place that runs the git program. It never writes to
// the user's index, objects or refs, but for the notes that a person moves.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Error is a git command that failed.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s failed (exit %d): %s", e.Command, e.ExitCode, e.Stderr)
}

// IsMissing reports that there is no git to run.
func IsMissing(err error) bool {
	var failure *exec.Error
	return errors.As(err, &failure) && failure.Name == "git"
}

// isAbsent reports git's quiet "no such thing", which look-ups give as exit 1.
func isAbsent(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.ExitCode == 1 && failure.Stderr == ""
}

// Environ is the process's environment without the variables by which a git
// hook points its children at one repository or index.
func Environ() []string {
	local := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}

// client runs git in one folder.
type client struct {
	dir      string
	env      []string
	settings []string
}

func newClient(dir string) client {
	return client{
		dir: dir,
		env: append(Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0",
			// A full disk or a damaged object is known by git's words.
			"LANGUAGE=en",
			// An editor's git may pass these on to its hooks.
			"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_DIFF_OPTS="),
		settings: []string{"core.fsmonitor=false", "log.showSignature=false", "i18n.logOutputEncoding=UTF-8"},
	}
}

func (c client) withEnv(env ...string) client {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c client) withSettings(settings ...string) client {
	c.settings = slices.Concat(c.settings, settings)
	return c
}

// literally takes each path as it is spelled, and not as a pattern.
func (c client) literally() client { return c.withEnv("GIT_LITERAL_PATHSPECS=1") }

func (c client) pipe(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout bytes.Buffer
	if err := c.stream(ctx, stdin, &stdout, args...); err != nil {
		return "", err
	}
	return stdout.String(), nil
}

func (c client) stream(ctx context.Context, stdin string, stdout io.Writer, args ...string) error {
	var argv []string
	for _, setting := range c.settings {
		argv = append(argv, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(argv, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, stdout, &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err := cmd.Run()
	complaint := strings.TrimSpace(stderr.String())
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit):
		return &Error{Command: args[0], ExitCode: exit.ExitCode(), Stderr: complaint}
	case err != nil:
		return fmt.Errorf("cannot run git: %w", err)
	}
	return nil
}

// each runs git and shows each record of its output, with its terminator, as it comes.
func (c client) each(ctx context.Context, stdin string, terminator byte, read func(record []byte), args ...string) error {
	return c.stream(ctx, stdin, &splitter{terminator: terminator, read: read}, args...)
}

type splitter struct {
	terminator byte
	read       func([]byte)
	partial    []byte
}

func (s *splitter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		end := bytes.IndexByte(rest, s.terminator) + 1
		if end == 0 {
			s.partial = append(s.partial, rest...)
			break
		}
		s.partial = append(s.partial, rest[:end]...)
		s.read(s.partial)
		s.partial, rest = s.partial[:0], rest[end:]
	}
	return len(p), nil
}

// line runs git and returns its output without the final newline.
func (c client) line(ctx context.Context, args ...string) (string, error) {
	out, err := c.pipe(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// lookUp is line for commands that may find nothing, which gives "".
func (c client) lookUp(ctx context.Context, args ...string) (string, error) {
	out, err := c.line(ctx, args...)
	if isAbsent(err) {
		return "", nil
	}
	return out, err
}

// records runs git and splits its NUL-terminated output.
func (c client) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.pipe(ctx, "", args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), nil
}

// configValues returns the settings whose names match, in file order, as name and value.
func (c client) configValues(ctx context.Context, pattern string, scope ...string) ([][2]string, error) {
	records, err := c.records(ctx, slices.Concat([]string{"config", "-z"}, scope, []string{"--get-regexp", pattern})...)
	if isAbsent(err) {
		return nil, nil
	}
	values := make([][2]string, len(records))
	for i, record := range records {
		values[i][0], values[i][1], _ = strings.Cut(record, "\n")
	}
	return values, err
}
