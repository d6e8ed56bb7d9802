package install

import (
	"path"
	"strings"

	"loopllm/sidecar/internal/document"
)

// What of ours a file can hold.
const (
	holdsServer = "server"
	holdsHooks  = "hooks"
	holdsRules  = "rules"
)

// entry is one thing of ours in a host's file.
type entry struct {
	config
	holds string
	// label names it to the user.
	label string
	slot  document.Slot
	value document.Value
	// shaped is true of a value that some install could have written. It stands in for a lost record.
	shaped func(document.Value) bool
	// event is our name for a hook's event.
	event string
	// versioned means that the file is void without "version": 1.
	versioned bool
	// sharedWith stands in for a lost record too: the other hosts that seem to need it.
	sharedWith []string
	// refusal is why the host would not take it.
	refusal error
}

func (e entry) id() string { return strings.Join(e.slot.Path, ".") }

// launch is how a host starts us.
type launch struct{ binary, provider, model string }

const program = "loopllm"

func (l launch) criticFlags() []string {
	var flags []string
	if l.provider != "" {
		flags = append(flags, "--provider", l.provider)
	}
	if l.model != "" {
		flags = append(flags, "--model", l.model)
	}
	return flags
}

// launchOf reads the binary and the critic's flags back from a command's words.
func launchOf(words []string) launch {
	var l launch
	for i, word := range words {
		switch {
		case i == 0:
			l.binary = word
		case words[i-1] == "--provider":
			l.provider = word
		case words[i-1] == "--model":
			l.model = word
		}
	}
	return l
}

// isOurs is true of the path of this binary, or of one with our name.
func (l launch) isOurs(binary string) bool {
	return binary == l.binary || programName(binary) == program || programName(binary) == programName(l.binary)
}

func programName(binary string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(binary, `\`, "/"))), ".exe")
}

func hasFolder(binary string) bool { return strings.ContainsAny(binary, `/\`) }
