package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/creack/pty"
	"mvdan.cc/sh/v3/shell"

	schema "loopllm/shared-schema"
)

// session plays steps in a project. A step is a line of one of these kinds:
//
//	loopllm ARGS         a command, with --json
//	terminal ARGS        a command at a terminal, where a person says yes
//	hook PAYLOAD         a host's hook
//	mcp TOOL [JSON]      a tool, or ping
//	broker TOOL [JSON]   one of the broker's tools, or ping
//	editor METHOD [JSON] an editor's request
//	git ARGS, sh LINE    another program
//	edit                 two edits and a new file, with new content
//
// $fresh is a new id. Any other $name is a fact about the project, or else the newest answer's first field of that name.
type session struct {
	ctx     context.Context
	lab     *lab
	project *project
	// server, broker and window start on first use, so that they take no processor from other rows.
	server  *client
	broker  *client
	window  *editor
	answers []string
}

const editTree = "edit"

func (l *lab) newSession(ctx context.Context, p *project) *session {
	return &session{ctx: ctx, lab: l, project: p}
}

func (s *session) close() {
	if s.server != nil {
		s.server.close()
	}
	if s.broker != nil {
		s.broker.close()
	}
	if s.window != nil {
		s.window.close()
	}
}

func (s *session) expand(text string) string {
	p := s.project
	facts := object{
		"root": p.root, "now": p.tree, "tests": p.tests, "failing": p.tests / 100, "episodes": p.episodes, "later": p.commits + 4,
		"check": p.check, "release": schema.Version, "fresh": rand.Text(),
	}
	return os.Expand(text, func(name string) string {
		if name == "$" {
			return "$$"
		} else if fact, known := facts[name]; known {
			return fmt.Sprint(fact)
		}
		field := regexp.MustCompile(`"` + name + `":"?([^",}]+)`)
		for i := len(s.answers) - 1; i >= 0; i-- {
			if found := field.FindStringSubmatch(s.answers[i]); found != nil {
				return found[1]
			}
		}
		return "unknown " + name
	})
}

func (s *session) all(steps []string) error {
	for _, step := range steps {
		if _, err := s.play(step, ""); err != nil {
			return err
		}
	}
	return nil
}

// play times a step, and holds its answer, without JSON's white space, against a pattern.
func (s *session) play(step, want string) (reading, error) {
	kind, rest, _ := strings.Cut(s.expand(step), " ")
	answer, duration, err := s.perform(kind, rest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", step, err)
	}
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(answer)) == nil {
		answer = compact.String()
	}
	want = s.expand(want)
	s.answers = append(s.answers, answer)
	return took(duration), expect(regexp.MustCompile(want).MatchString(answer), want+" from "+step, answer[:min(len(answer), 2000)])
}

func (s *session) perform(kind, rest string) (string, time.Duration, error) {
	root, binary := s.project.root, s.lab.binary
	name, params, _ := strings.Cut(rest, " ")
	var cmd *exec.Cmd
	words, err := shell.Fields(rest, nil)
	switch kind {
	case editTree:
		return "", 0, s.project.change(s.ctx)
	case "mcp":
		return s.callTool(&s.server, "mcp-server --toolsets all", "loopllm_", name, params)
	case "broker":
		return s.callTool(&s.broker, "broker serve --stdio", "", name, params)
	case "editor":
		return s.askSidecar(name, params)
	case "sh":
		cmd = command(s.ctx, root, "sh", "-c", rest)
	case "hook":
		cmd = command(s.ctx, root, binary, "hook")
		cmd.Stdin = strings.NewReader(rest)
	case "terminal":
		return atTerminal(command(s.ctx, root, binary, words...))
	case "loopllm":
		done, err := s.lab.runLoopllm(s.ctx, root, words...)
		return done.stdout, done.took, err
	default:
		if err != nil {
			return "", 0, err
		}
		cmd = command(s.ctx, root, kind, words...)
	}
	done, err := execute(cmd)
	return done.stdout, done.took, err
}

func decodeParams(text string) (params object, err error) {
	if text == "" {
		return object{}, nil
	}
	return params, json.Unmarshal([]byte(text), &params)
}

func (s *session) callTool(server **client, start, prefix, name, text string) (_ string, _ time.Duration, err error) {
	if *server == nil {
		if *server, err = connect(s.ctx, append([]string{s.lab.binary}, strings.Fields(start)...), s.project.root, s.lab.scratch); err != nil {
			return "", 0, err
		}
	}
	params, err := decodeParams(text)
	if err != nil {
		return "", 0, err
	}
	var answer json.RawMessage
	if name == "ping" {
		times, err := (*server).request(name, params, &answer)
		return string(answer), times.answered.Sub(times.sent), err
	}
	got, err := (*server).callExactly(prefix+name, params, &answer)
	return string(answer), time.Duration(got[elapsed]), err
}

func (s *session) askSidecar(method, text string) (_ string, _ time.Duration, err error) {
	if s.window == nil {
		if s.window, err = s.lab.openEditor(s.ctx, s.project.root); err != nil {
			return "", 0, err
		}
	}
	params, err := decodeParams(text)
	if err != nil {
		return "", 0, err
	}
	if params["root"] == nil {
		params["root"] = s.project.root
	}
	var answer any
	began := time.Now()
	_, err = s.window.conn.Call(s.ctx, method, params, &answer)
	duration := time.Since(began)
	encoded, _ := json.Marshal(answer) // it was JSON
	return string(encoded), duration, err
}

func atTerminal(cmd *exec.Cmd) (string, time.Duration, error) {
	began := time.Now()
	terminal, err := pty.Start(cmd)
	if err != nil {
		return "", 0, err
	}
	defer terminal.Close()
	_, _ = terminal.WriteString("y\n") // without it the command fails
	screen, _ := io.ReadAll(terminal)  // a closed terminal is an error on Linux
	if err := cmd.Wait(); err != nil {
		return "", 0, fmt.Errorf("%w\n%s", err, screen)
	}
	return string(screen), time.Since(began), nil
}
