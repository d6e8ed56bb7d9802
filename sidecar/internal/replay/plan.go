// Package replay plans which files make up a replay: the base's tests around
// the new code, and the new tests around the base's code. It runs nothing.
package replay

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"loopllm/sidecar/internal/syntax"
)

// Overlay is what to lay on one tree to get a replay's tree. No path is both
// removed and supplied. Remove first: a file may have given way to a folder.
type Overlay struct {
	// Copy maps a target path to the path in the other tree whose blob and mode it takes.
	Copy map[string]string
	// Write is applied after Copy, and keeps the mode of a path that exists.
	Write  map[string][]byte
	Remove []string
}

// Empty reports whether the overlay changes nothing.
func (o Overlay) Empty() bool { return len(o.Copy)+len(o.Write)+len(o.Remove) == 0 }

func newOverlay() Overlay { return Overlay{Copy: map[string]string{}, Write: map[string][]byte{}} }

func (o Overlay) settled() Overlay {
	o.Remove = slices.DeleteFunc(sorted(o.Remove), func(file string) bool {
		_, written := o.Write[file]
		return written || o.Copy[file] != ""
	})
	return o
}

// Plan says what to replay for one change.
type Plan struct {
	// Old, laid on the new tree, gives the base's tests, fixtures and runner
	// configuration around the new code. It is empty when no replay is needed.
	Old Overlay
	// OldTests are the test files of that tree that need running; nil means all.
	// A Go test file stands for its package.
	OldTests []string
	// Undone are the changed paths whose edits Old undoes, sorted.
	Undone []string
	// New, laid on the base tree, gives the new tests around the base's code.
	New Overlay
	// NewTests are the files whose tests were added or changed.
	NewTests []string

	inventory func() *inventory
	ran       func() map[*definition]bool
}

// Command is a check's shell line and the folder it runs in. A script or
// Makefile that it goes through is runner configuration.
type Command struct{ Dir, Run string }

// Make plans the replays of a change. Read returns an unchanged file, or nil.
func Make(edits []syntax.Edit, commands []Command, read func(path string) []byte) Plan {
	c := newChange(edits, commands, read)
	var plan Plan
	plan.planOld(c)
	plan.planNew(c)
	plan.inventory = sync.OnceValue(func() *inventory { return newInventory(c) })
	return plan
}

// effect is how many of the base's tests an edit may have swayed.
type effect uint8

const (
	swaysNone effect = iota
	swaysItself
	swaysAll
)

func (p *Plan) planOld(c *change) {
	overlay, widest := newOverlay(), swaysNone
	var undone, tests []string
	for _, f := range c.files {
		sways, undid := c.undo(f, &overlay)
		if undid {
			undone = append(undone, f.name())
		}
		if sways == swaysItself {
			tests = append(tests, f.target)
		}
		widest = max(widest, sways)
	}
	if widest == swaysNone {
		return
	}
	p.Old, p.Undone = overlay.settled(), sorted(undone)
	if widest == swaysItself {
		p.OldTests = sorted(tests)
	}
}

// undo adds to the overlay what takes back the part of an edit that belongs to the tests.
func (c *change) undo(f *file, overlay *Overlay) (sways effect, undid bool) {
	switch {
	case f.splice != nil:
		spliced, sways := f.splice(c, f, f.New, c.rewritten(f))
		if sameButForLineEnds(spliced, f.New) || sways == swaysNone && f.Path == "" {
			return swaysNone, false
		}
		overlay.Write[f.name()] = spliced
		return sways, true
	case !f.servesTests():
		return swaysNone, false
	case f.OldPath == "" && f.role == syntax.Fixture:
		return swaysNone, false
	case f.OldPath == "":
		overlay.Remove = append(overlay.Remove, f.Path)
		return f.effectOfAdding(), true
	case c.keepsMeaning(f):
		return swaysNone, false
	}
	overlay.Copy[f.target] = f.OldPath
	if content := c.rewritten(f); !bytes.Equal(content, f.Old) {
		overlay.Write[f.target] = content
	}
	if f.Path != "" {
		overlay.Remove = append(overlay.Remove, f.Path)
	}
	return f.effectOfEditing(), true
}

// keepsMeaning reports whether an edit only follows the code's renames and moves.
func (c *change) keepsMeaning(f *file) bool {
	switch {
	case f.Opaque || f.OldPath == "" || f.target != f.Path:
		return false
	case f.role == syntax.Fixture:
		// A golden file's line ends may be the very thing that a test compares.
		return bytes.Equal(f.Old, f.New)
	}
	return sameButForLineEnds(c.rewritten(f), f.New)
}

func (p *Plan) planNew(c *change) {
	overlay, codeChanged := newOverlay(), false
	for _, f := range c.files {
		switch {
		case f.role == syntax.Code:
			inline, beyond := c.changedInline(f)
			codeChanged = codeChanged || beyond
			if inline {
				p.NewTests = append(p.NewTests, f.Path)
			}
			if inline && f.OldPath != "" {
				overlay.Write[f.OldPath] = swapInlineTests(f.old(), f.new())
			}
		case f.splice != nil:
			if spliced, _ := f.splice(c, f, f.Old, f.New); f.OldPath != "" && f.Path != "" && !bytes.Equal(spliced, f.Old) {
				overlay.Write[f.OldPath] = spliced
			}
		case f.servesTests() && !c.keepsMeaning(f):
			f.bringForward(&overlay)
			if f.role == syntax.Test && f.Path != "" {
				p.NewTests = append(p.NewTests, f.Path)
			}
		}
	}
	if p.NewTests = sorted(p.NewTests); codeChanged && len(p.NewTests) > 0 {
		p.New = overlay.settled()
	}
}

func (f *file) bringForward(overlay *Overlay) {
	if f.Path != "" {
		overlay.Copy[f.Path] = f.Path
	}
	if f.OldPath != "" {
		overlay.Remove = append(overlay.Remove, f.OldPath)
	}
}

func sorted[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
