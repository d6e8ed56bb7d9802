// Package replay plans which files make up a replay: the base's tests around
// the new code, and the new tests around the base's code. It runs nothing.
package replay

import (
	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// Overlay is what to lay on one tree to get a replay's tree.
type Overlay struct {
	Copy   map[string]string
	Write  map[string][]byte
	Remove []string
}

// Empty reports whether the overlay changes nothing.
func (o Overlay) Empty() bool { return len(o.Copy)+len(o.Write)+len(o.Remove) == 0 }

// Plan says what to replay for one change.
type Plan struct {
	Old      Overlay
	OldTests []string
	Undone   []string
	New      Overlay
	NewTests []string
}

// Command is a check's shell line and the folder it runs in.
type Command struct{ Dir, Run string }

// Make plans the replays of a change.
func Make([]syntax.Edit, []Command, func(path string) []byte) Plan { return Plan{} }

// Regrouped reports whether a base test lives on under another id.
func (p Plan) Regrouped(testreport.Test) bool { return false }

// IsNew reports whether the change defines the test.
func (p Plan) IsNew(testreport.Test) bool { return false }

// Place is where to point a finding about a base test.
func (p Plan) Place(testreport.Test) (path string, line int, digest string, ok bool) { return }
