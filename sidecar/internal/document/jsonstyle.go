package document

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// style is how a JSON text is laid out. Without a unit of indentation, it is all on one line.
type style struct{ unit, lineEnd string }

func styleOf(text string, root node) style {
	s := style{"  ", lineEnd(text)}
	children := root.children()
	if len(children) > 0 && !strings.Contains(root.span().of(text), "\n") {
		s.unit = ""
	}
	for _, child := range children {
		// In this order, or each key of a one-line file would be traced back to the file's start.
		if startsLine(text, child.start) && indentAt(text, child.start) != "" {
			return style{indentAt(text, child.start), s.lineEnd}
		}
	}
	return s
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	return strings.HasSuffix(before, "\n")
}

// render lays a value out to go on a line with that indentation.
func (s style) render(value Value, indent string) string {
	var laidOut bytes.Buffer
	if s.unit == "" || json.Indent(&laidOut, []byte(value), indent, s.unit) != nil {
		return string(value)
	}
	return strings.ReplaceAll(laidOut.String(), "\n", s.lineEnd)
}

// addChild puts a child last in a container that has children or comments.
func (s style) addChild(text string, parent node, step string, value Value) string {
	siblings := parent.children()
	closing := parent.EndOffset - 1
	at := len(strings.TrimRight(text[:closing], whitespace))
	indent, ownLine := indentAt(text, parent.start)+s.unit, strings.Contains(text[at:closing], "\n")
	if ownLine {
		at = endOfLine(text, at)
	}
	if len(siblings) > 0 {
		if last := siblings[len(siblings)-1]; startsLine(text, last.start) {
			indent, ownLine = indentAt(text, last.start), true
		}
	}
	lead, colon := s.lineEnd+indent, ": "
	if !ownLine {
		lead, colon, s.unit = "", ":", ""
	}
	if step != Item {
		lead += string(ValueOf(step)) + colon
	}
	child := lead + s.render(value, indent)
	if len(siblings) == 0 {
		return insert(text, at, child)
	}
	last := siblings[len(siblings)-1]
	if last.comma(text) >= 0 {
		return insert(text, at, child+",")
	}
	return insert(insert(text, at, child), last.EndOffset, ",")
}

// followsLineComment is true of a child that comes straight after a // comment.
func followsLineComment(parent node, position int) bool {
	lead := parent.children()[position].BeforeExtra
	if object, ok := parent.Value.Value.(*hujson.Object); ok {
		lead = object.Members[position].Name.BeforeExtra
	}
	return !hujson.Extra(bytes.TrimRight(lead, whitespace)).IsValid()
}
