package install

import (
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/document"
)

// stopSeconds is how long a host lets the stop hook run.
const stopSeconds = 600

// hookFile lists a host's hooks by event, under a key.
type hookFile struct {
	config
	// host is what the hook is told, so that it knows how to answer.
	host  string
	shell shell
	key   string
	// grouped means that an event lists groups, each with hooks of its own.
	grouped, versioned bool
	// prompt, response and stop are the host's names for our events.
	prompt, response, stop string
	// limit holds the stop hook's time-out, in the host's field and unit.
	limit handler
	// offSwitch is a setting in the file that stops every hook, when it has the value off.
	offSwitch []string
	off       document.Value
}

// handler has the fields of every host's hook.
type handler struct {
	Type       string `json:"type"`
	Command    string `json:"command"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

func (f hookFile) value(event string, l launch) document.Value {
	var hook handler
	words := []string{l.binary, "hook", "--host", f.host, "--event", event}
	if event == "stop" {
		hook, words = f.limit, slices.Concat(words, []string{"--timeout", fmt.Sprint(stopSeconds, "s")}, l.criticFlags())
	}
	hook.Type, hook.Command = "command", f.shell.join(words)
	return document.ValueOf(hook)
}

func (f hookFile) words(value document.Value) []string {
	var hook handler
	value.Into(&hook)
	return f.shell.split(hook.Command)
}

func (f *hookFile) entries(l launch) []entry {
	if f == nil {
		return nil
	}
	// A hook that the user has wrapped or given other flags is still this one, and gets no twin.
	match := func(value document.Value) bool {
		words := f.words(value)
		at := slices.Index(words, "hook")
		return at > 0 && (l.isOurs(words[at-1]) || strings.HasPrefix(programName(words[at-1]), program))
	}
	var entries []entry
	for _, names := range [][2]string{{"prompt", f.prompt}, {"response", f.response}, {"stop", f.stop}} {
		event, theirs := names[0], names[1]
		if theirs == "" {
			continue
		}
		path := []string{f.key, theirs, document.Item}
		if f.grouped {
			path = append(path, "hooks", document.Item)
		}
		entries = append(entries, entry{
			config: f.config, holds: holdsHooks, label: "the " + theirs + " hook", event: event, versioned: f.versioned,
			slot: document.Slot{Path: path, Match: match}, value: f.value(event, l),
			shaped: func(value document.Value) bool {
				written := launchOf(f.words(value))
				return hasFolder(written.binary) && value.Equal(f.value(event, written))
			},
		})
	}
	return entries
}
