package setup

import (
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// What a person must say yes to, in a terminal or the editor.
const (
	ApprovalQuestion = "Let agents run these commands on this machine?"
	EnrolQuestion    = "List your key under signers, so that the CI gate accepts your receipts?"
	PauseQuestion    = "Let agents finish unchecked in this project? The audit will show the gap."
)

// Details is all that a person approves of a check besides its command.
func Details(check schema.Check) string {
	var details []string
	add := func(label, value string) {
		if value != "" {
			details = append(details, label+" "+value)
		}
	}
	add("in", check.Dir)
	if check.Kind == schema.KindCommand {
		add("by", "exit code")
	}
	for _, name := range slices.Sorted(maps.Keys(check.Env)) {
		add("with", name+"="+check.Env[name])
	}
	add("for changes to", strings.Join(check.Paths, ", "))
	add("report", check.Report)
	add("time-out", check.Timeout)
	if check.Exclusive {
		add("one", "at a time")
	}
	return strings.Join(details, "; ")
}
