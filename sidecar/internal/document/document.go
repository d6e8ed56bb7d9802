// Package document edits one entry of a JSON, TOML or Markdown file and leaves
// every other byte as it was. Remove undoes Add, and Restore undoes Replace.
package document

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
)

// Format edits text of one syntax. Values come and go as JSON in every format.
type Format interface {
	// Get returns nil if the slot is vacant. It fails on text that cannot be parsed,
	// or that has something else where the slot's containers belong.
	Get(text string, slot Slot) (*Entry, error)
	// Add fills a vacant slot, and notes in origins the containers that it had to make.
	Add(text string, slot Slot, value Value, origins Origins) (string, error)
	// Remove empties a slot. With nil origins, every container that it empties goes too.
	Remove(text string, slot Slot, origins Origins) (string, error)
	Replace(text string, slot Slot, value Value) (string, Former, error)
	Restore(text string, slot Slot, former Former) (string, error)
}

// Item in a path stands for an item of a list.
const Item = "[]"

// Slot is where an entry belongs.
type Slot struct {
	Path []string
	// Match picks the entry out, when its path leads through lists.
	Match func(Value) bool
}

// Entry is what a slot holds.
type Entry struct {
	Value Value
	// Commented means that someone wrote a comment inside it.
	Commented bool
}

// Origins maps a container's path to its text before the first entry went in.
// The text is empty if there was no container.
type Origins map[string]string

// Former is a replaced entry, as it was written.
type Former struct {
	Text string `json:"text"`
	// Cuts hold an entry that was spread over the file. They fit the text whose digest is Rest.
	Cuts []Cut  `json:"cuts,omitempty"`
	Rest string `json:"rest,omitempty"`
}

// Cut is text that was taken out at an offset.
type Cut struct {
	At   int    `json:"at"`
	Text string `json:"text"`
}

// Value is standard JSON.
type Value string

// ValueOf encodes a struct, map, list or scalar. It is empty for what JSON cannot hold.
func ValueOf(value any) Value {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return ""
	}
	return Value(strings.TrimSpace(encoded.String()))
}

// Into decodes as much of the value as fits the target.
func (v Value) Into(target any) { _ = json.Unmarshal([]byte(v), target) }

// Equal ignores layout and the order of keys.
func (v Value) Equal(other Value) bool {
	var a, b any
	v.Into(&a)
	other.Into(&b)
	return reflect.DeepEqual(a, b)
}
